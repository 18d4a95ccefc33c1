//! Variables, and an app that usually runs in a container.

use super::*;
use crate::support::postgres::{PASSWORD, Postgres, USER};

#[apply(test!)]
fn an_app_from_docker_compose_runs_beside_its_containers() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog", "other"]));
    let compose = |ports: &str| {
        let web = "web:\n    build: .\n    env_file: .env\n    environment:\n      DB_HOST: db";
        app.write("docker-compose.yml", format!("services:\n  {web}\n  db:\n    image: postgres\n    {ports}\n"));
    };
    let address = "'jdbc:postgresql://#server.system.environment.DB_HOST#/#server.system.environment.DB_NAME#'";
    let login = "username: server.system.properties.DB_USER, password: server.system.environment.DB_PASSWORD";
    app_cfm(
        &app,
        &format!("this.datasources.blog = {{class: 'org.postgresql.Driver', connectionString: {address}, {login}}};"),
    );
    // Java then asks no name server for `db`.
    let hosts = app.home().with_file_name("hosts");
    std::fs::write(&hosts, "127.0.0.1 localhost\n").unwrap();
    let migrate = |shell: &[(&str, &str)], exit| {
        let mut command = app.command(&["migrate", "--json"]);
        command.env("JDK_JAVA_OPTIONS", format!("-Djdk.net.hosts.file={}", hosts.display()));
        Run::of(command.envs(shell.iter().copied())).expect(exit).json()
    };

    compose("");
    app.write(".env.example", "DB_NAME=");
    assert_says(&complaint(&migrate(&[], 1)), &["config/app.cfm:2", "DB_NAME is not set", "Copy .env.example to .env"]);
    app.write(".env", format!("DB_NAME=blog\nDB_USER={USER}\nDB_PASSWORD={PASSWORD}\nPUBLISHED={}", server.port));
    assert_says(&complaint(&migrate(&[], 3)), &["service `db` of docker-compose.yml", "Publish its port"]);

    compose("ports: ['${PUBLISHED}:5432']");
    let advice = complaint(&migrate(&[], 3));
    let (setting, variable) =
        (advice.split('`').find(|part| part.starts_with("hosts =")), format!("db:5432=localhost:{}", server.port));
    assert_says(&advice, &["only inside Docker Compose's network", &format!("WHEELS_LSP_HOSTS={variable}")]);
    assert_eq!(migrate(&[("WHEELS_LSP_HOSTS", &variable)], 0)["database"]["name"], "blog");
    assert_eq!(migrate(&[("WHEELS_LSP_HOSTS", "db")], 2)["error"]["code"], "bad_input");
    app.write("wheels-lsp.toml", setting.unwrap());
    assert_eq!(migrate(&[], 0)["database"]["host"], format!("localhost:{}", server.port));

    let in_shell = migrate(&[("DB_NAME", "other")], 0);
    assert_eq!(in_shell["database"]["name"], "other");
    assert_says(
        &in_shell["warnings"].to_string(),
        &["disagree on DB_NAME", "the shell's in `server.system.environment`"],
    );

    app_cfm(&app, "");
    let in_json = json!({"dbdriver": "PostgreSql", "host": "db", "database": "${DB_NAME}", "username": USER, "password": "${DB_PASSWORD}"});
    app.write(".cfconfig-server.json", json!({"datasources": {"blog": in_json}}).to_string());
    let in_file = migrate(&[("DB_NAME", "other")], 0);
    assert_eq!(in_file["database"]["name"], "blog");
    assert_says(&in_file["warnings"].to_string(), &["disagree on DB_NAME. The value of .env won"]);

    drop(server);
    assert_says(&complaint(&migrate(&[], 3)), &["nothing answers", "docker compose up -d db"]);
}

#[apply(test!)]
fn codex_is_told_to_pass_on_java_and_the_apps_variables() {
    let app = Sandbox::blog();
    app_cfm(&app, "a = server.system.environment['DB_HOST'] & env('DB_PORT', 1);");
    app.write(".cfconfig.json", r#"{"datasources": {"blog": {"password": "${DB_PASSWORD}"}}}"#);
    app.json(&["setup", "codex"], 0);
    let written = app.read(".codex/config.toml");
    assert_says(&written, &["env_vars = [\"JAVA_HOME\"", "\"DB_HOST\", \"DB_PASSWORD\", \"DB_PORT\""]);

    app.write(".env.example", "DB_USER=");
    assert_says(&app.run(&["setup", "codex"]).expect(0).stdout, &["`env_vars`", "[\"DB_USER\"]"]);
    assert_eq!(app.read(".codex/config.toml"), written);
}
