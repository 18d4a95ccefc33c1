//! Reads and checks attributes.

use registry::{Error, Result};

use super::{Attribute, TYPE_NAMES, Type, split::attributes_in};
use crate::names;

const MODIFIERS: [&str; 5] = ["required", "optional", "unique", "index", "default="];

pub fn parse_all(tokens: &[String]) -> Result<Vec<Attribute>> {
    let parsed = attributes_in(tokens).into_iter().map(|text| {
        parse(&text).map_err(|error| Error::bad_input(format!("In `{text}`: {}", error.message), error.hint))
    });
    parsed.collect()
}

fn parse(text: &str) -> Result<Attribute> {
    // The official CLI writes a default straight after the type, as in rank:integer=0.
    let (head, default) = text.split_once('=').map_or((text, None), |(head, default)| (head, Some(default)));
    let is_spelt_out = default.is_some() && head.to_ascii_lowercase().ends_with(":default");
    let head = if is_spelt_out { &head[..head.len() - ":default".len()] } else { head };
    if !is_spelt_out && default.is_some_and(|default| default.to_ascii_lowercase().contains(":default=")) {
        return Err(Error::bad_input("The attribute has two default values.", "Give one, as in rank:integer=0."));
    }
    let mut segments = head.split(':').peekable();
    let name = names::identifier("an attribute", segments.next().unwrap_or_default())?;
    let kind = segments.next_if(|segment| !is_modifier(segment)).unwrap_or("string");
    let (kind, size) = kind.split_once('{').map_or((kind, None), |(kind, size)| (kind, Some(size)));
    let kind =
        Type::named(kind).ok_or_else(|| Error::unknown("type", kind, TYPE_NAMES.iter().map(|(name, _)| name)))?;

    let mut attribute = Attribute::new(name, kind);
    attribute.size = size.map(|size| parse_size(kind, size)).transpose()?.unwrap_or_default();
    if kind == Type::Enum {
        attribute.values = parse_values(segments.next().unwrap_or_default())?;
    }
    let mut modifiers: Vec<_> = segments.collect();
    if let Some(mut default) = default {
        // A default may hold colons, so only known modifiers are taken off its end.
        while let Some((rest, modifier)) = default.rsplit_once(':').filter(|(_, last)| is_modifier(last)) {
            modifiers.push(modifier);
            default = rest;
        }
        attribute.default = Some(checked_default(&attribute, default)?);
    }
    modifiers.iter().try_for_each(|modifier| apply_modifier(&mut attribute, modifier))?;
    if attribute.required && modifiers.iter().any(|modifier| modifier.eq_ignore_ascii_case("optional")) {
        return Err(Error::bad_input("A column cannot be both required and optional.", "Keep one of the two."));
    }
    Ok(attribute)
}

fn is_modifier(text: &str) -> bool {
    MODIFIERS.iter().any(|modifier| modifier.eq_ignore_ascii_case(text))
}

fn apply_modifier(attribute: &mut Attribute, modifier: &str) -> Result<()> {
    match modifier.to_ascii_lowercase().as_str() {
        "required" => attribute.required = true,
        // Columns are optional here anyway.
        "optional" => {}
        "unique" => attribute.unique = true,
        "index" => attribute.index = true,
        _ => return Err(Error::unknown("modifier", modifier, MODIFIERS)),
    }
    Ok(())
}

fn parse_size(kind: Type, text: &str) -> Result<Vec<u32>> {
    let numbers = text
        .strip_suffix('}')
        .and_then(|text| text.split([',', '.']).map(|number| number.trim().parse().ok()).collect());
    let numbers: Vec<u32> = numbers.unwrap_or_default();
    match (kind, numbers.as_slice()) {
        (Type::String | Type::Email | Type::Url | Type::Enum, [(1..)]) => Ok(numbers),
        (Type::Decimal, &[precision @ (1..)]) => Ok(vec![precision, 0]),
        (Type::Decimal, &[precision @ (1..), scale]) if scale <= precision => Ok(numbers),
        _ => Err(Error::bad_input(
            "That size does not fit the type.",
            "Strings take a length, as in string{40}, and decimals a precision and a scale, as in decimal{10,2}.",
        )),
    }
}

fn parse_values(list: &str) -> Result<Vec<String>> {
    if list.is_empty() {
        return Err(Error::bad_input("An enum needs its values.", "List them, as in status:enum:draft,published."));
    }
    let checked = |value: &str| {
        if let Some((last, next)) = value.split_once(char::is_whitespace) {
            let message = format!("`{value}` could be one value, or the value `{last}` and a column `{next}`.");
            let hint = format!("Write the value as {last}_{next}, or give the column its type, as in {next}:string.");
            return Err(Error::bad_input(message, hint));
        }
        let is_word = value.chars().all(|letter| letter.is_alphanumeric() || "_-.+".contains(letter));
        let hint = "Use letters, digits, `_`, `-`, `.` or `+`.";
        let refusal = || Error::bad_input(format!("`{value}` cannot be an enum value."), hint);
        (is_word && !value.is_empty()).then(|| value.to_owned()).ok_or_else(refusal)
    };
    list.split(',').map(str::trim).map(checked).collect()
}

/// Wheels puts a default that is no text into its SQL unquoted, so each is held to its type.
fn checked_default(attribute: &Attribute, text: &str) -> Result<String> {
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    let (is_valid, wanted) = match attribute.kind {
        Type::Boolean => {
            let is_one_of = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
            if is_one_of(["true", "yes", "1"]) || is_one_of(["false", "no", "0"]) {
                return Ok(is_one_of(["true", "yes", "1"]).to_string());
            }
            (false, "true or false")
        }
        Type::Integer | Type::BigInteger | Type::References => (text.parse::<i64>().is_ok(), "a whole number"),
        Type::Decimal | Type::Float => (is_number(text), "a number"),
        Type::Date => (text.parse::<jiff::civil::Date>().is_ok(), "a date such as 2030-01-31"),
        Type::Time => (text.parse::<jiff::civil::Time>().is_ok(), "a time such as 09:30:00"),
        Type::DateTime => (text.parse::<jiff::civil::DateTime>().is_ok(), "a moment such as 2030-01-31 09:30:00"),
        Type::Enum => (attribute.values.iter().any(|value| value == text), "one of the enum's values"),
        Type::Binary => (false, "no default"),
        Type::String | Type::Email | Type::Url | Type::Uuid | Type::Text => {
            let is_sql = ["", "NULL", "CURRENT_TIMESTAMP"].iter().any(|word| word.eq_ignore_ascii_case(text));
            (!is_sql, "some other text; Wheels does not take this one literally")
        }
    };
    match is_valid {
        true => Ok(text.into()),
        false => Err(Error::bad_input(format!("`{text}` cannot be the default."), format!("Give it {wanted}."))),
    }
}
