//! Converts a given value to the type of its field.

use serde_json::{Map, Value};

use crate::{
    Error, Field, Kind, Result,
    field::{same_word, token},
};

/// A list grows with each mention. Any other field may be repeated only with the same value.
pub(super) fn assign(input: &mut Map<String, Value>, field: &Field, value: Value) -> Result<()> {
    if is_blank(&value) && !value.is_boolean() {
        return Ok(());
    }
    match (input.get_mut(&field.name), convert(field, value)?) {
        (None, value) => _ = input.insert(field.name.clone(), value),
        (Some(Value::Array(items)), Value::Array(more)) => items.extend(more),
        (Some(earlier), value) if *earlier == value => {}
        (Some(earlier), value) => {
            let message = format!("`{}` is given twice, as {earlier} and as {value}.", field.name);
            return Err(Error::bad_input(message, "Give it once."));
        }
    }
    Ok(())
}

pub(super) fn is_blank(value: &Value) -> bool {
    *value == false || *value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn convert(field: &Field, value: Value) -> Result<Value> {
    let mismatch =
        |wanted: &str| Error::bad_input(format!("`{}` cannot be {value}.", field.name), format!("Give it {wanted}."));
    let as_text = |value: &Value| match value {
        Value::String(text) => choose(field, text),
        Value::Number(number) => choose(field, &number.to_string()),
        _ => Err(mismatch("text")),
    };
    let word = token(&value).trim().to_ascii_lowercase();
    match (field.kind, &value) {
        (Kind::Flag, _) => match word.as_str() {
            "true" | "yes" | "1" => Ok(true.into()),
            "false" | "no" | "0" => Ok(false.into()),
            _ => Err(mismatch("true or false")),
        },
        (Kind::Integer, _) => word.parse::<i64>().map(Value::from).map_err(|_| mismatch("a whole number")),
        // Models often send a request's body or form as an object, whatever the schema says.
        (Kind::Text, Value::Object(_)) => choose(field, &value.to_string()),
        (Kind::List, Value::Object(entries)) => {
            entries.iter().flat_map(|(key, it)| pairs(key, it)).map(|pair| choose(field, &pair)).collect()
        }
        (Kind::Text, _) => as_text(&value),
        (Kind::List, Value::Array(items)) => items.iter().map(as_text).collect(),
        (Kind::List, _) => Ok(Value::Array(vec![as_text(&value)?])),
    }
}

/// As a form names them: `post[title]=Hi`.
fn pairs(name: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(entries) => entries.iter().flat_map(|(key, it)| pairs(&format!("{name}[{key}]"), it)).collect(),
        Value::Array(items) => items.iter().flat_map(|item| pairs(name, item)).collect(),
        Value::Null => vec![format!("{name}=")],
        _ => vec![format!("{name}={}", token(value))],
    }
}

fn choose(field: &Field, text: &str) -> Result<Value> {
    if field.choices.is_empty() {
        return Ok(text.into());
    }
    let choice = field.choices.iter().find(|choice| same_word(choice, text));
    choice.map(|choice| choice.as_str().into()).ok_or_else(|| Error::unknown(&field.name, text, &field.choices))
}
