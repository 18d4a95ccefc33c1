//! Checks that attributes can become columns of one model.

use project::inflect::uncapitalize;
use registry::{Error, Result};
use wheels::ApiScope;

use crate::{
    attribute::{Attribute, Type, parse_all},
    conventions::Conventions,
    names,
};

const OF_QUERIES: &[&str] = &["recordCount", "currentRow", "columnList"];

pub fn checked(tokens: &[String], conventions: &Conventions) -> Result<Vec<Attribute>> {
    let mut attributes = parse_all(tokens)?;
    let mut columns: Vec<String> = Vec::new();
    for attribute in &mut attributes {
        if attribute.kind == Type::References {
            attribute.name = uncapitalize(&attribute.name);
        }
        let column = conventions.column_name(attribute);
        if columns.iter().any(|earlier| earlier.eq_ignore_ascii_case(&column)) {
            return Err(Error::bad_input(format!("The column `{column}` is given twice."), "Give it once."));
        }
        if conventions.is_wheels_function(&attribute.name, ApiScope::Model) {
            return Err(names::taken(
                "an attribute",
                &attribute.name,
                "a method of every model, and one would hide the other",
            ));
        }
        names::not_among("an attribute", &attribute.name, OF_QUERIES, "a property of every query")?;
        if attribute.is_password() && (attribute.default.is_some() || attribute.size.iter().any(|limit| *limit < 100)) {
            let message = format!("`{column}` will hold a hash, which takes 100 characters and has no default.");
            return Err(Error::bad_input(message, "Leave its size and its default out."));
        }
        columns.push(column);
    }
    Ok(attributes)
}
