//! The CFML by which a controller takes a field from a request, and puts it into JSON.

use codegen::attribute::Type;

use super::{field::Field, markup::formatting};

/// The comma list of what a request may set.
pub fn permitted(fields: &[Field]) -> String {
    fields.iter().filter(|field| field.is_editable()).map(|field| &*field.name).collect::<Vec<_>>().join(",")
}

/// Statements that prepare the struct `values` for the model, without their semicolons.
pub fn conversions(fields: &[Field], is_json: bool) -> Vec<String> {
    let conversion = |Field { name, kind, is_secret, .. }: &Field| match kind {
        _ if *is_secret => Some(format!("if (!Len(values.{name} ?: \"\")) StructDelete(values, \"{name}\")")),
        // On SQLite the column is an integer, and Wheels validates it as one.
        Type::Boolean if is_json => {
            Some(format!("if (IsBoolean(values.{name} ?: \"\")) values.{name} = values.{name} ? 1 : 0"))
        }
        _ => None,
    };
    fields.iter().filter_map(conversion).collect()
}

/// Entries of a struct that is made from `row`. Databases differ in the types that they hand back.
pub fn presented(fields: &[Field]) -> Vec<String> {
    let entry = |field: &Field| {
        let value = format!("row.{}", field.name);
        let (test, typed) = match (field.kind, formatting(field, &value, "T")) {
            (Type::Decimal, Some((test, formatted))) => (test, format!("Val({formatted})")),
            (_, Some(formatting)) => formatting,
            (Type::Boolean, _) => ("IsBoolean".into(), format!("{value} == true")),
            _ => ("Len".into(), value.clone()),
        };
        format!("\"{}\": {test}({value}) ? {typed} : JavaCast(\"null\", \"\")", field.name)
    };
    fields.iter().filter(|field| field.is_visible()).map(entry).collect()
}
