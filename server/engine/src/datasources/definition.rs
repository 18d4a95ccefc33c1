//! Turns a datasource as server files write it into one that `this.datasources` takes.

use serde_json::{Map, Value};

use super::member;
use super::variables::Variables;

struct Driver {
    /// What CFConfig's `dbdriver` calls it.
    names: &'static [&'static str],
    class: &'static str,
    url: &'static str,
    port: &'static str,
}

const DRIVERS: [Driver; 5] = [
    Driver { names: &["h2"], class: "org.h2.Driver", url: "jdbc:h2:{path}{database}", port: "" },
    Driver { names: &["sqlite"], class: "org.sqlite.JDBC", url: "jdbc:sqlite:{database}", port: "" },
    Driver {
        names: &["postgresql", "postgres"],
        class: "org.postgresql.Driver",
        url: "jdbc:postgresql://{host}:{port}/{database}",
        port: "5432",
    },
    Driver {
        names: &["mysql", "mysql5"],
        class: "com.mysql.cj.jdbc.Driver",
        url: "jdbc:mysql://{host}:{port}/{database}",
        port: "3306",
    },
    Driver {
        names: &["mssql", "mssqlserver"],
        class: "com.microsoft.sqlserver.jdbc.SQLServerDriver",
        url: "jdbc:sqlserver://{host}:{port};databaseName={database}",
        port: "1433",
    },
];

impl Driver {
    fn speaks(&self, url: &str) -> bool {
        self.url.split(':').take(2).eq(url.split(':').take(2))
    }

    /// CFConfig leaves the database out of some drivers' URLs, and has it in a key beside them. The login would then
    /// reach its default database.
    fn with_database(&self, url: &str) -> String {
        let Some((scheme, address)) = url.split_once("://") else { return url.into() };
        let (server, options) = address.split_at(address.find(['?', ';']).unwrap_or(address.len()));
        let names_database = |option: &str| {
            let key = option.split('=').next().unwrap_or_default().trim();
            key.eq_ignore_ascii_case("database") || key.eq_ignore_ascii_case("databaseName")
        };
        let server = server.trim_end_matches('/');
        if server.contains('/') || options.split(['?', ';', '&']).any(names_database) {
            return url.into();
        }
        let database = self.url.split_once("{port}").map_or("", |(_, database)| database);
        format!("{scheme}://{server}{database}{options}")
    }
}

pub fn for_lucee(declared: &Value, variables: &Variables) -> Result<Value, String> {
    let field = |name: &str| -> Result<Option<String>, String> {
        let text = match member(declared, name) {
            Some(Value::String(text)) => variables.expand(text)?,
            Some(Value::Object(pairs)) => {
                let pair = |(key, value): (&String, &Value)| match value {
                    Value::String(text) => format!("{key}={text}"),
                    other => format!("{key}={other}"),
                };
                variables.expand(&pairs.iter().map(pair).collect::<Vec<_>>().join("&"))?
            }
            Some(Value::Null) | None => String::new(),
            Some(other) => other.to_string(),
        };
        Ok(Some(text).filter(|text| !text.is_empty()))
    };

    let written_url = field("connectionString")?.or(field("dsn")?).or(field("url")?);
    let driver_name = field("dbdriver")?.or(field("type")?).unwrap_or_default().to_lowercase();
    let driver = DRIVERS.iter().find(|driver| match &written_url {
        Some(url) => driver.speaks(url),
        None => driver.names.contains(&driver_name.as_str()),
    });
    let mut url = written_url
        .or(driver.map(|driver| driver.url.to_owned()))
        .ok_or("it has neither a `dsn` nor a `dbdriver` for SQLite, H2, PostgreSQL, MySQL or SQL Server.")?;
    if let Some(driver) = driver.filter(|_| field("database").is_ok_and(|name| name.is_some())) {
        url = driver.with_database(&url);
    }
    for (name, default) in
        [("host", "localhost"), ("port", driver.map_or("", |driver| driver.port)), ("database", ""), ("path", "")]
    {
        url = url.replace(&format!("{{{name}}}"), field(name)?.as_deref().unwrap_or(default));
    }
    if let Some(custom) = field("custom")? {
        url += &match (url.starts_with("jdbc:sqlserver:") || url.starts_with("jdbc:h2:"), url.contains('?')) {
            (true, _) => format!(";{}", custom.replace('&', ";")),
            (false, true) => format!("&{custom}"),
            (false, false) => format!("?{custom}"),
        };
    }
    // The file may name the class of another engine's driver.
    let class = driver.map(|driver| driver.class.to_owned()).or(field("class")?).ok_or("it has no `class`.")?;

    let mut definition = Map::from_iter([("class".into(), class.into()), ("connectionString".into(), url.into())]);
    for name in ["username", "password", "blob", "clob", "timezone"] {
        definition.extend(field(name)?.map(|value| (name.to_owned(), value.into())));
    }
    Ok(definition.into())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::json;

    use super::*;

    fn url(declared: Value) -> Result<Value, String> {
        let variables = Variables::read(Path::new("/no such app"), std::iter::empty());
        for_lucee(&declared, &variables).map(|definition| definition["connectionString"].clone())
    }

    #[test]
    fn builds_the_url_from_its_parts() {
        let mysql =
            json!({"dsn": "jdbc:mysql://{host}:{port}/{database}", "port": 3307, "database": "d", "custom": "a=1"});
        assert_eq!(url(mysql).unwrap(), "jdbc:mysql://localhost:3307/d?a=1");
        let sql_server = json!({"dbdriver": "MSSQL", "host": "h", "database": "d", "custom": {"a": true, "b": "2"}});
        assert_eq!(url(sql_server).unwrap(), "jdbc:sqlserver://h:1433;databaseName=d;a=true;b=2");
        assert_eq!(url(json!({"dsn": "jdbc:sqlite:{project}/a.db"})).unwrap(), "jdbc:sqlite:/no such app/a.db");
    }

    #[test]
    fn a_database_beside_the_url_is_the_one_that_is_reached() {
        for (dsn, expected) in [
            ("jdbc:sqlserver://{host}:{port}", "jdbc:sqlserver://h:1433;databaseName=d"),
            (
                "jdbc:sqlserver://h\\SQLEXPRESS;encrypt=false",
                "jdbc:sqlserver://h\\SQLEXPRESS;databaseName=d;encrypt=false",
            ),
            ("jdbc:sqlserver://{host};DatabaseName=own", "jdbc:sqlserver://h;DatabaseName=own"),
            ("jdbc:mysql://{host}:{port}/?a=1", "jdbc:mysql://h:3306/d?a=1"),
            ("jdbc:postgresql://{host}", "jdbc:postgresql://h/d"),
            ("jdbc:postgresql://{host}/own", "jdbc:postgresql://h/own"),
        ] {
            assert_eq!(url(json!({"dsn": dsn, "host": "h", "database": "d"})).unwrap(), expected);
        }
    }

    #[test]
    fn says_what_is_missing() {
        assert!(url(json!({"dbdriver": "Other"})).unwrap_err().contains("`dsn`"));
        assert!(url(json!({"dsn": "jdbc:other:x"})).unwrap_err().contains("`class`"));
    }
}
