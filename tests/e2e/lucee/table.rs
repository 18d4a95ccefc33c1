//! Generates the embedded table from real Lucee, and compares what we serve with what Lucee says.

use engine::{EngineConfig, Job, JobScope, Monitor, PrivateEngine};
use lucee::{Descriptions, Reference};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_fresh, java};

#[derive(serde::Serialize)]
struct DumpReference {}

impl Job for DumpReference {
    const SOURCE: &'static str = include_str!("DumpReference.cfc");
    type Event = ();
    type Output = Value;

    fn scope(&self) -> JobScope {
        JobScope::Plain
    }
}

/// Applies `change` to every object in `value`.
fn edit(value: &mut Value, change: &impl Fn(&mut serde_json::Map<String, Value>)) {
    match value {
        Value::Object(entries) => {
            change(entries);
            entries.values_mut().for_each(|value| edit(value, change));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| edit(item, change)),
        _ => {}
    }
}

/// Lucee's prose is not ours to embed. An attribute that is named `description` is an object, and stays.
fn without_prose(mut row: Value) -> Value {
    edit(&mut row, &|entries| entries.retain(|key, value| key != "description" || value.is_object()));
    row.sort_all_objects();
    row
}

/// Every description in a row, by its place, with white space evened out.
fn prose(row: &Value) -> Vec<(String, String)> {
    let arguments = row["arguments"].as_array().into_iter().flatten().map(|each| (each["name"].to_string(), each));
    let attributes = row["attributes"].as_object().into_iter().flatten().map(|(key, each)| (key.clone(), each));
    let words =
        |each: &Value| each["description"].as_str().unwrap_or("").split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = [(String::new(), row)].into_iter().chain(arguments).chain(attributes);
    let mut prose: Vec<_> = parts.map(|(place, each)| (format!("{} {place}", row["name"]), words(each))).collect();
    prose.sort();
    prose
}

#[apply(test!)]
fn the_table_is_fresh_and_the_jar_describes_it_as_lucee_does() {
    java();
    let sandbox = Sandbox::empty();
    let home = sandbox.home().join("engine");
    let mut dump =
        PrivateEngine::open(&EngineConfig::new(&home), Monitor::NONE).unwrap().run(&DumpReference {}, |()| {}).unwrap();
    let [functions, tags] = ["functions", "tags"].map(|kind| {
        let mut rows = dump[kind].take().as_array().cloned().unwrap();
        // The path of a built-in that is written in CFML, on this machine.
        rows.iter_mut().for_each(|row| _ = row.as_object_mut().unwrap().remove("source"));
        rows.sort_by_key(|row| row["name"].as_str().map(String::from));
        let lines: String = rows.iter().map(|row| format!("{}\n", without_prose(row.clone()))).collect();
        assert_fresh(&format!("server/lucee/data/{kind}.jsonl"), &lines);
        rows
    });
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        crate::support::ignore("needs a build with the table that it has just written");
    }

    let described = Reference::described(&Descriptions::read(&engine::lucee_jar(&home).unwrap()).unwrap());
    let ours = described.functions().iter().map(|row| json!(row)).chain(described.tags().iter().map(|row| json!(row)));
    let mut differences = Vec::new();
    for (real, ours) in functions.into_iter().chain(tags).zip(ours) {
        // Lucee gives the further lines of this one's `@type` comment to the function, and not to the argument.
        if real["name"] != "throw" {
            differences.extend(prose(&real).into_iter().zip(prose(&ours)).filter(|(real, ours)| real != ours));
        }
        assert_eq!(without_prose(ours), without_prose(real));
    }
    assert!(differences.is_empty(), "{differences:#?}");
}
