//! The CFML by which a controller takes a field from a request, and puts it into JSON.

use codegen::{attribute::Type, template::cfml_string};

use super::{
    field::{Field, Links},
    markup::formatting,
};

/// The comma list of what a request may set.
pub fn permitted(fields: &[Field]) -> String {
    fields.iter().filter(|field| field.is_editable()).map(|field| &*field.name).collect::<Vec<_>>().join(",")
}

/// Statements that prepare the struct `values` for the model, without their semicolons. A controller that does not
/// call `saveChecked()` needs one for each boolean in JSON.
pub fn conversions(fields: &[Field], has_unchecked_json: bool) -> Vec<String> {
    let conversion = |Field { name, kind, is_secret, .. }: &Field| match kind {
        _ if *is_secret => Some(format!("if (!Len(values.{name} ?: \"\")) StructDelete(values, \"{name}\")")),
        // On SQLite the column is an integer, and Wheels validates it as one.
        Type::Boolean if has_unchecked_json => {
            Some(format!("if (IsBoolean(values.{name} ?: \"\")) values.{name} = values.{name} ? 1 : 0"))
        }
        _ => None,
    };
    fields.iter().filter(|field| field.is_editable()).filter_map(conversion).collect()
}

/// Entries of a struct that is made from `row`. Databases differ in the types that they hand back.
/// With `is_exact`, the controller answers through `exactJson()`.
pub fn presented(fields: &[Field], is_exact: bool) -> Vec<String> {
    let entry = |field: &Field| {
        let value = format!("row.{}", field.name);
        let (test, typed) = match (field.kind, formatting(field, &value, "T")) {
            (Type::BigInteger | Type::Float | Type::Decimal, None) if is_exact => {
                ("Len".into(), format!("jsonNumber({value})"))
            }
            (Type::Decimal, Some((test, formatted))) if is_exact => (test, format!("jsonNumber({formatted})")),
            (Type::Decimal, Some((test, formatted))) => (test, format!("Val({formatted})")),
            (_, Some(formatting)) => formatting,
            (Type::Boolean, _) => ("IsBoolean".into(), format!("{value} == true")),
            _ => ("Len".into(), value.clone()),
        };
        format!("\"{}\": {test}({value}) ? {typed} : JavaCast(\"null\", \"\")", field.name)
    };
    fields.iter().filter(|field| field.is_visible()).map(entry).collect()
}

/// Entries of the struct that tells `saveChecked()` and the list about each field.
pub fn described(fields: &[Field]) -> Vec<String> {
    let entry = |field: &Field| {
        let kind = match field.kind {
            _ if field.links.is_some() => "links",
            _ if field.is_secret => "password",
            Type::String | Type::Email | Type::Url | Type::Uuid | Type::Binary => "string",
            Type::Integer | Type::References => "integer",
            Type::Enum => "enum",
            Type::Text => "text",
            Type::BigInteger => "biginteger",
            Type::Decimal => "decimal",
            Type::Float => "float",
            Type::Boolean => "boolean",
            Type::Date => "date",
            Type::Time => "time",
            Type::DateTime => "datetime",
        };
        let mut facts = vec![format!("label: {}", cfml_string(&field.label)), format!("type: \"{kind}\"")];
        match kind {
            "decimal" => {
                facts.extend(field.precision.map(|digits| format!("precision: {digits}")));
                facts.push(format!("scale: {}", field.scale));
            }
            "enum" => facts.push(format!("choices: {}", cfml_string(&field.choices.join(",")))),
            "string" | "text" if field.is_required => facts.push("required: true".into()),
            _ => {}
        }
        facts.extend(field.parent.iter().map(|parent| format!("parent: model({})", cfml_string(&parent.model))));
        facts.extend(field.links.iter().map(|Links { model, own, other, .. }| {
            format!("through: model({}), own: \"{own}\", other: \"{other}\"", cfml_string(model))
        }));
        format!("\"{}\": {{{}}}", field.name, facts.join(", "))
    };
    fields
        .iter()
        .filter(|field| field.is_stored)
        .filter(|field| field.is_editable() || (field.is_visible() && !field.is_automatic))
        .map(entry)
        .collect()
}

/// An ordered struct.
pub fn ordered(entries: &[String]) -> String {
    if entries.is_empty() { "[:]".into() } else { format!("[\n\t{}\n]", entries.join(",\n\t")) }
}
