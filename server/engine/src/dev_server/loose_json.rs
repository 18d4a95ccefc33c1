//! Reads the loose JSON that Wheels and its test runner answer with.

use serde_json::Value;

/// CFML engines write text that looks like a number as one.
pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        _ => String::new(),
    }
}

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn number(value: &Value) -> u32 {
    text(value).parse::<f64>().map_or(0, |number| number as u32)
}
