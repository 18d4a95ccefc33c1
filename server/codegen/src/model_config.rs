//! The calls in a model's `config()`.

use project::{
    inflect::{capitalize, uncapitalize},
    plan::Plan,
    text::{TextEdit, indentation, line_start},
};
use registry::Result;
use syntax::File;
use wheels::{ApiScope, Model};

use crate::{
    attribute::{Attribute, Type},
    conventions::Conventions,
    secrets,
    template::cfml_string,
};

/// Associations first, then validations.
pub fn calls_for(attributes: &[Attribute], conventions: &Conventions) -> Vec<String> {
    let references = attributes.iter().filter(|attribute| attribute.kind == Type::References);
    let mut calls: Vec<_> = references
        .map(|reference| {
            belongs_to(&reference.name, &conventions.column_name(reference), reference.required, conventions)
        })
        .collect();

    let required = attributes.iter().filter(|attribute| attribute.required && attribute.default.is_none());
    let required: Vec<_> = required.map(|attribute| conventions.column_name(attribute)).collect();
    if !required.is_empty() {
        calls.push(format!("validatesPresenceOf(properties={})", cfml_string(&required.join(","))));
    }
    for attribute in attributes {
        let property = cfml_string(&conventions.column_name(attribute));
        let blank = if attribute.required && attribute.default.is_none() { "" } else { ", allowBlank=true" };
        let values = cfml_string(&attribute.values.join(","));
        calls.extend(match attribute.kind {
            Type::Email => Some(format!("validatesFormatOf(properties={property}, type=\"email\"{blank})")),
            Type::Url => Some(format!("validatesFormatOf(properties={property}, type=\"URL\"{blank})")),
            Type::Enum if can_be_enum(attribute, conventions) => {
                Some(format!("enum(property={property}, values={values})"))
            }
            Type::Enum => Some(format!("validatesInclusionOf(properties={property}, list={values}{blank})")),
            _ => None,
        });
        calls.extend(attribute.unique.then(|| format!("validatesUniquenessOf(properties={property}{blank})")));
    }
    calls.extend(attributes.iter().any(Attribute::is_password).then(|| secrets::HASHING_CALL.into()));
    calls
}

// `enum()` came with Wheels 4. It makes a scope of each value, which must be a name that no method hides.
fn can_be_enum(attribute: &Attribute, conventions: &Conventions) -> bool {
    let is_free =
        |value: &String| project::is_identifier(value) && !conventions.is_wheels_function(value, ApiScope::Model);
    conventions.config.at_least(4, 0, 0) && attribute.values.iter().all(is_free)
}

pub fn belongs_to(name: &str, column: &str, is_required: bool, conventions: &Conventions) -> String {
    let parent = conventions.snapshot.model(&capitalize(name));
    let default_key = format!("{name}{}", parent.primary_key.first().map_or("id", String::as_str));
    // The default join would drop the records that have no parent.
    let join = if is_required { "" } else { ", joinType=\"outer\"" };
    format!("belongsTo(name={}{}{join})", cfml_string(name), foreign_key(column, &default_key))
}

/// `function` is `hasMany` or `hasOne`.
pub fn has(function: &str, name: &str, owner: &str, conventions: &Conventions) -> String {
    let child = if function == "hasMany" { conventions.config.inflector.singularize(name) } else { name.into() };
    let (child, owner) = (conventions.snapshot.model(&capitalize(&child)), uncapitalize(owner));
    let existing = child.properties.iter().map(|property| &property.name).find(|column| is_key_of(column, &owner));
    let column = existing.cloned().unwrap_or_else(|| conventions.reference_column(&owner));
    format!("{function}(name={}{})", cfml_string(name), foreign_key(&column, &format!("{owner}id")))
}

/// Whether `column` is `postId` or `post_id` for the association `post`.
pub fn is_key_of(column: &str, association: &str) -> bool {
    column.replace('_', "").eq_ignore_ascii_case(&format!("{}id", association.replace('_', "")))
}

// Before 4.1, Wheels finds no key with an underscore by itself.
pub fn foreign_key(column: &str, default: &str) -> String {
    if column.eq_ignore_ascii_case(default) { String::new() } else { format!(", foreignKey={}", cfml_string(column)) }
}

/// Plans to add `calls` to the model's `config()`, or else says what to add.
pub fn add_calls(plan: &mut Plan, model: &Model, calls: &[String], conventions: &Conventions) -> Result<()> {
    if calls.is_empty() {
        return Ok(());
    }
    let constructor = conventions.config.constructor();
    if let Some(path) = &model.path {
        let file = plan.read(path)?;
        if let Some(edit) = appended(&syntax::parse(file.text(), syntax::Dialect::Component), constructor, calls) {
            return Ok(plan.edit(path, &file, &[edit])?);
        }
    }
    plan.note(format!(
        "{} has no {constructor}() that could be edited. Add this by hand: {};",
        model.name,
        calls.join("; ")
    ));
    Ok(())
}

/// The edit that adds `calls` at the end of the function `constructor`, if the file has one and parses.
pub fn appended(file: &File, constructor: &str, calls: &[String]) -> Option<TextEdit> {
    let function = file.function(constructor).filter(|_| !file.has_errors())?;
    let (text, body) = (file.text(), function.body()?);
    let is_script = body.text().starts_with('{');
    let closing = body.span().end as usize - usize::from(is_script);
    let end = body
        .children()
        .find(|statement| statement.kind() == syntax::Kind::Return)
        .map_or(closing, |exit| exit.span().start as usize);
    let statement = |call: &String| if is_script { format!("{call};") } else { format!("<cfset {call}>") };

    let own = indentation(text, function.span().start as usize);
    let first = body.children().next().map(|first| indentation(text, first.span().start as usize));
    let indent = first.filter(|first| first.len() > own.len()).map_or_else(|| own.repeat(2), String::from);
    let start = line_start(text, end);
    Some(match text[start..end].trim().is_empty() {
        true => TextEdit::insert(
            start,
            calls.iter().map(|call| format!("{indent}{}\n", statement(call))).collect::<String>(),
        ),
        false => TextEdit::insert(end, calls.iter().map(|call| statement(call) + " ").collect::<String>()),
    })
}

#[cfg(test)]
mod tests {
    use project::text::TextFile;

    use super::*;

    #[test]
    fn calls_go_last_in_script_and_in_tags() {
        for (added, expected) in [
            ("    add();\r\n", "component {\r\n  function Config() {\r\n    old();\r\n    add();\r\n  }\r\n}"),
            ("\t\tadd();\n", "component {\n\tfunction config() {\n\t\tadd();\n\t\treturn this;\n\t}\n}"),
            ("add(); ", "component { function config() { old(); add(); } }"),
            (
                "\t\t<cfset add()>\n",
                "<cfcomponent>\n\t<cffunction name=\"config\">\n\t\t<cfset add()>\n\t</cffunction>\n</cfcomponent>",
            ),
        ] {
            let file = TextFile::new(expected.replace(added, "").into());
            let edit =
                appended(&syntax::parse(file.text(), syntax::Dialect::Component), "config", &["add()".into()]).unwrap();
            assert_eq!(String::from_utf8(file.edited(&[edit])).unwrap(), expected);
        }
    }
}
