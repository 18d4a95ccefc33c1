//! What each driver is given.

use super::*;
use crate::support::listeners::Listener;

const LOCAL: &str = "encrypt=false;trustServerCertificate=true";
const REMOTE: &str = "encrypt=true;trustServerCertificate=true";

fn urls_are_translated(app: &Sandbox) {
    let at_h = |mut keys: Value| {
        keys.as_object_mut().unwrap().extend([("host".into(), "h".into()), ("database".into(), "d".into())]);
        keys
    };
    let adobe = "jdbc:macromedia:sqlserver://{host}:{port};databaseName={database};querytimeout={queryTimeout}";
    let cases = [
        (at_h(json!({"dsn": "jdbc:sqlserver://{host}:{port}"})), format!("sqlserver://h:1433;databaseName=d;{REMOTE}")),
        (at_h(json!({"dsn": adobe})), format!("sqlserver://h:1433;databaseName=d;{REMOTE}")),
        (
            at_h(json!({"type": "mssql", "custom": {"encrypt": "strict"}})),
            "sqlserver://h:1433;databaseName=d;encrypt=strict".into(),
        ),
        (
            at_h(json!({"dsn": "jdbc:sqlserver://{host};DatabaseName=own"})),
            format!("sqlserver://h;DatabaseName=own;{REMOTE}"),
        ),
        (
            json!({"driver": "MSSQLServer", "host": "localhost\\SQLEXPRESS", "database": "d"}),
            format!("sqlserver://localhost\\SQLEXPRESS;databaseName=d;{LOCAL}"),
        ),
        (
            json!({"connectionString": "jdbc:jtds:sqlserver://h/d;instance=A;ssl=authenticate;useCursors=true"}),
            "sqlserver://h;databaseName=d;instanceName=A;encrypt=true;trustServerCertificate=false".into(),
        ),
        (at_h(json!({"dsn": "jdbc:mysql://{host}:{port}/?a=1", "port": 3307})), "mysql://h:3307/d?a=1".into()),
        (at_h(json!({"dsn": "jdbc:mysql://{host}/{database}?a=1&", "custom": "b=2"})), "mysql://h/d?a=1&b=2".into()),
        (at_h(json!({"driver": "MySQL5", "args": "a=1;b=2"})), "mysql://h:3306/d?a=1&b=2".into()),
        (json!({"url": "jdbc:mariadb://h/d?sslMode=trust"}), "mysql://h/d?sslMode=REQUIRED".into()),
        (at_h(json!({"dbdriver": "PostgreSql"})), "postgresql://h:5432/d".into()),
        (at_h(json!({"dsn": "jdbc:postgresql://{host}/own"})), "postgresql://h/own".into()),
        (at_h(json!({"dsn": "jdbc:oracle:{drivertype}:@{host}:{port}:{database}"})), "oracle:thin:@h:1521:d".into()),
        (at_h(json!({"dbdriver": "Oracle", "serviceName": "s"})), "oracle:thin:@//h:1521/s".into()),
        (
            at_h(
                json!({"dsn": "jdbc:macromedia:oracle://{host}:{port};SID={SID};ServiceName={serviceName}", "SID": "x"}),
            ),
            "oracle:thin:@h:1521:x".into(),
        ),
        (at_h(json!({"dbdriver": "H2", "custom": "mode=MySQL&path=./db/"})), "h2:./db/d;MODE=MySQL".into()),
        (at_h(json!({"dbdriver": "H2"})), "h2:d".into()),
    ];
    let declared: Value = cases.iter().enumerate().map(|(at, (keys, _))| (format!("case{at}"), keys.clone())).collect();
    app.write("cases.json", declared.to_string());
    app.write(".cfconfig.json", json!({"datasources": declared}).to_string());
    let url_of = "getPageContext().getDataSource('case' & at).getConnectionStringTranslated()";
    let code = format!("urls = []; for (at = 0; at < {}; at++) {{ urls.append({url_of}); }} urls", cases.len());
    let expected: Value = cases.iter().map(|(_, url)| format!("jdbc:{url}")).collect();
    assert_eq!(app.json(&["eval", &code], 0)["value"], expected);

    std::fs::remove_file(app.root.join(".cfconfig.json")).unwrap();
    let in_code = "<cfset this.datasources.append(deserializeJSON(fileRead(expandPath('../cases.json'))))>";
    app.write("config/app.cfm", app.read("config/app.cfm") + in_code);
    assert_eq!(app.json(&["eval", &code], 0)["value"], expected);
    let inline = "{class: 'org.sqlite.JDBC', bundleName: 'org.xerial.sqlite-jdbc', bundleVersion: '3.6', \
                  connectionString: 'jdbc:sqlite::memory:'}";
    assert_eq!(
        app.json(&["eval", &format!("queryExecute('SELECT 7 AS n', [], {{datasource: {inline}}}).n[1]")], 0)["value"],
        7
    );
}

fn declare(app: &Sandbox, development: &Value, test: &Value) {
    app.write(".cfconfig.json", json!({"datasources": {"blog": development, "blog_test": test}}).to_string());
}

fn sql_server_gets_the_login_and_the_database(app: &Sandbox) {
    let server = Listener::sql_server();
    let source = |dsn: &str, database: &str| {
        json!({
            "class": "macromedia.jdbc.MacromediaDriver", "dsn": dsn, "host": "127.0.0.1", "port": server.port,
            "database": database, "username": "sa", "password": "p;ä{ss}=word",
        })
    };
    for dsn in [
        "jdbc:sqlserver://{host}:{port}",
        "jdbc:jtds:sqlserver://{host}:{port}/{database}",
        "jdbc:macromedia:sqlserver://{host}:{port};databaseName={database};SelectMethod=direct",
    ] {
        declare(app, &source(dsn, "shop"), &source(dsn, "shop_test"));
        assert_says(&complaint(&app.json(&["migrate"], 3)), &["SQL Server database `shop`", "refuses the login"]);
        assert_eq!(server.heard(), ["sa:p;ä{ss}=word@shop"]);
    }
    app.json(&["test"], 3);
    assert_eq!(server.heard(), ["sa:p;ä{ss}=word@shop_test"]);

    declare(app, &source("jdbc:sqlserver://{host}:{port};connectRetryCount=0", "missing"), &Value::Null);
    assert_says(&complaint(&app.json(&["db", "create"], 3)), &["`missing`", "could not be created"]);
    assert_eq!(server.heard(), ["sa:p;ä{ss}=word@missing", "sa:p;ä{ss}=word@master"]);
}

fn oracle_gets_the_service_and_a_twin_is_another_user(app: &Sandbox) {
    let server = Listener::oracle();
    let source = |key: &str, user: &str| json!({"dbdriver": "Oracle", "host": "127.0.0.1", "port": server.port, key: "XE", "username": user, "password": "secret-word"});
    declare(app, &source("serviceName", "shop"), &source("SID", "tester"));
    for (command, database, descriptor) in
        [("migrate", "`shop@XE`", "(SERVICE_NAME=XE)"), ("test", "`tester@XE`", "(SID=XE)")]
    {
        assert_says(&complaint(&app.json(&[command], 3)), &["Oracle database", database, "ORA-"]);
        assert_says(&server.heard().concat(), &[descriptor]);
    }
    declare(app, &source("serviceName", "shop"), &source("SID", "SHOP"));
    assert_says(&complaint(&app.json(&["test"], 3)), &["is the same database"]);
    assert_eq!(server.heard(), [""; 0]);
}

fn another_database_is_named_as_such(app: &Sandbox) {
    let address = format!("jdbc:db2://127.0.0.1:{}/shop", closed_port());
    declare(app, &json!({"class": "com.ibm.db2.jcc.DB2Driver", "dsn": address}), &json!({"dbdriver": "Informix"}));
    assert_says(&complaint(&app.json(&["migrate"], 3)), &["com.ibm.db2.jcc.DB2Driver", "--backend=server"]);
    assert_says(&complaint(&app.json(&["test"], 3)), &["no driver for `Informix`"]);
}

#[apply(test!)]
fn datasources_of_each_engine_reach_the_drivers_at_hand() {
    let app = Sandbox::blog_on_wheels();
    urls_are_translated(&app);
    app_cfm(&app, "");
    sql_server_gets_the_login_and_the_database(&app);
    oracle_gets_the_service_and_a_twin_is_another_user(&app);
    another_database_is_named_as_such(&app);
}
