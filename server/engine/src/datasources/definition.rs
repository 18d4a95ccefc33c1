//! Fills in a datasource of a server file. `agent/Drivers.java` then reads it, as it does those of the app's code.

use serde_json::{Map, Value};

use super::{reading::member, variables::Variables};

/// The other keys tune a server's pool, and a variable that only they lack should not matter.
const KEYS: [&str; 23] = [
    "connectionString",
    "dsn",
    "url",
    "dbdriver",
    "driver",
    "type",
    "class",
    "host",
    "port",
    "database",
    "path",
    "mode",
    "SID",
    "serviceName",
    "drivertype",
    "custom",
    "args",
    "username",
    "password",
    "blob",
    "clob",
    "timezone",
    "bundleVersion",
];

pub fn for_lucee(declared: &Value, variables: &Variables) -> Result<Value, String> {
    let mut definition = Map::new();
    for key in KEYS {
        let text = member(declared, key).map_or(Ok(String::new()), |value| text_of(value, variables))?;
        if !text.is_empty() {
            definition.insert(key.into(), text.into());
        }
    }
    Ok(definition.into())
}

fn text_of(value: &Value, variables: &Variables) -> Result<String, String> {
    match value {
        Value::String(text) => variables.expand(text),
        Value::Object(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| Ok(format!("{key}={}", text_of(value, variables)?)));
            pairs.collect::<Result<Vec<_>, _>>().map(|pairs| pairs.join("&"))
        }
        Value::Null => Ok(String::new()),
        other => Ok(other.to_string()),
    }
}
