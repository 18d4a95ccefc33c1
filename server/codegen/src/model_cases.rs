//! The cases of a model's spec. Each is written only where the source shows that it will hold.

use syntax::Call;
use wheels::{AssociationKind, Column, Model, Property, Snapshot, Validation};

use crate::{
    conventions::Conventions,
    declarations::{column_kind, with_call},
    secrets,
    spec_file::SpecWriter,
    template::cfml_string,
};

const FILLED_BY_WHEELS: &[&str] = &["id", "createdAt", "updatedAt", "deletedAt"];

pub fn write(spec: &mut SpecWriter, model: &Model, conventions: &Conventions) {
    let class = format!("{}({})", spec.global("model"), cfml_string(&model.name));
    match &model.table {
        Some(table) => {
            spec.case("reads its table");
            spec.expect(&format!("{class}.tableName()"), &cfml_string(table));
            spec.expect(&format!("IsNumeric({class}.count())"), "true");
        }
        None => {
            spec.case("builds an object");
            spec.expect(&format!("IsObject({class}.new())"), "true");
        }
    }
    if let Some(samples) = valid_record(model, conventions) {
        saving(spec, &class, &samples);
    }
    for name in required_properties(model, &conventions.snapshot) {
        let property = cfml_string(name);
        spec.case(format!("requires {name}"));
        spec.statement(format!("var record = {class}.new(properties={{{property}: \"\"}})"));
        spec.expect("record.valid()", "false");
        spec.expect(&format!("record.hasErrors({property})"), "true");
    }
    for association in &model.associations {
        let other = conventions.snapshot.model(&association.model);
        let holder = if association.kind == AssociationKind::BelongsTo { model } else { &other };
        let has_key = association.foreign_key.iter().all(|key| holder.property(key).is_some());
        if has_key && other.complete && !association.polymorphic && association.through.is_empty() {
            spec.case(format!("joins {}", association.name.text));
            spec.expect(
                &format!("IsQuery({class}.findAll(include={}, maxRows=1))", cfml_string(&association.name.text)),
                "true",
            );
        }
    }
}

pub struct Sample {
    pub property: String,
    /// CFML.
    pub value: String,
    /// Databases hand back dates and fractions in forms of their own.
    pub reads_back_alike: bool,
}

/// The properties that can never be blank.
pub fn required_properties<'a>(model: &'a Model, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a str> {
    let demands = model.validations.iter().filter(|validation| always_requires(validation, model, snapshot));
    demands.map(|validation| &*validation.property.text)
}

/// The samples as a CFML struct.
pub fn literal(samples: &[Sample]) -> String {
    let entries: Vec<_> =
        samples.iter().map(|sample| format!("\n\t{}: {}", cfml_string(&sample.property), sample.value)).collect();
    format!("{{{}\n}}", entries.join(","))
}

fn saving(spec: &mut SpecWriter, class: &str, samples: &[Sample]) {
    spec.case("saves a record and finds it again");
    spec.statement(format!("var record = {class}.create(properties={})", literal(samples)));
    spec.expect("SerializeJSON(record.allErrors())", "\"[]\"");
    spec.statement(format!("var found = {class}.findByKey(key=record.key(), reload=true)"));
    spec.statement("record.delete(softDelete=false)");
    spec.expect("found.key()", "record.key()");
    for sample in samples.iter().filter(|sample| sample.reads_back_alike) {
        spec.expect(&format!("found.{}", sample.property), &sample.value);
    }
}

/// `None` when the model has rules that only its author can satisfy.
pub fn valid_record(model: &Model, conventions: &Conventions) -> Option<Vec<Sample>> {
    let is_plain = |validation: &Validation| {
        let is_known = ["validatesPresenceOf", "validatesUniquenessOf"].contains(&validation.kind)
            || demanded_text(validation, &conventions.snapshot).is_some();
        is_known && model.property(&validation.property.text).is_some()
    };
    let only_hashes = model.callbacks.iter().all(|callback| callback.method.is("hashPasswords"));
    let has_plain_key = matches!(model.primary_key.as_slice(), [key] if key.eq_ignore_ascii_case("id"));
    if !(model.complete && has_plain_key && only_hashes && model.validations.iter().all(is_plain)) {
        return None;
    }
    let may_have_constraints = conventions.any_migration_mentions(&["reference", "foreignkey"]);
    let mut samples = Vec::new();
    for property in model
        .properties
        .iter()
        .filter(|property| !FILLED_BY_WHEELS.iter().any(|name| property.name.eq_ignore_ascii_case(name)))
    {
        let Some(column) = &property.column else { continue };
        let is_key = column.kind == "integer" && column.name.to_lowercase().ends_with("id");
        let is_needed =
            !column.nullable || model.validations.iter().any(|validation| validation.property.is(&property.name));
        match sample(model, property, column, &conventions.snapshot).filter(|_| !(is_key && may_have_constraints)) {
            Some(sample) => samples.push(sample),
            None if is_needed => return None,
            None => {}
        }
    }
    Some(samples)
}

fn sample(model: &Model, property: &Property, column: &Column, snapshot: &Snapshot) -> Option<Sample> {
    let text = || {
        let of_enum = model.enums.iter().find(|values| values.property.is(&property.name));
        let mut validations = model.validations.iter().filter(|validation| validation.property.is(&property.name));
        let limit = column.limit.as_ref().and_then(|limit| limit.parse().ok()).unwrap_or(usize::MAX);
        match (of_enum, validations.find_map(|validation| demanded_text(validation, snapshot))) {
            (Some(values), _) => with_call(&values.property.place, snapshot, |call| first_item(call, "values", 1)),
            (None, Some(demanded)) => Some(demanded).filter(|text| text.len() <= limit),
            (None, None) => {
                Some(format!("Sample {}", property.name).chars().take(limit).collect::<String>().trim().into())
            }
        }
    };
    // On SQLite, Wheels demands a date of every text column with one of these names.
    let is_taken_for_date =
        ["date", "time", "dob", "birthday", "birthtime", "created", "updated"].contains(&&*column.name.to_lowercase());
    let (value, reads_back_alike) = match column_kind(column, snapshot) {
        "date" => (cfml_string("2030-01-31"), false),
        "time" => (cfml_string("09:30:00"), false),
        "datetime" | "timestamp" => (cfml_string("2030-01-31 09:30:00"), false),
        "string" | "text" | "char" if !is_taken_for_date => {
            (cfml_string(&text()?), !secrets::is_password(&property.name))
        }
        "integer" | "biginteger" => ("1".into(), true),
        "decimal" | "float" => ("0".into(), false),
        "boolean" => ("1".into(), false),
        _ => return None,
    };
    project::is_identifier(&property.name).then(|| Sample { property: property.name.clone(), value, reads_back_alike })
}

/// Text that satisfies a validation of format or inclusion.
fn demanded_text(validation: &Validation, snapshot: &Snapshot) -> Option<String> {
    with_call(&validation.property.place, snapshot, |call| match validation.kind {
        "validatesInclusionOf" => first_item(call, "list", 1),
        "validatesFormatOf" => match call.named("type")?.constant()?.to_lowercase().as_str() {
            "email" => Some("sample@example.com".into()),
            "url" => Some("https://example.com".into()),
            _ => None,
        },
        _ => None,
    })
}

// Wheels lets a column's default stand in for a blank value, and a callback may fill it.
fn always_requires(validation: &Validation, model: &Model, snapshot: &Snapshot) -> bool {
    let is_unconditional = |call: Call| {
        Some(
            call.arguments().count() == 1
                || call
                    .arguments()
                    .all(|argument| ["property", "properties", "message"].iter().any(|name| argument.is(name))),
        )
    };
    let column = model.property(&validation.property.text).and_then(|property| property.column.as_ref());
    validation.kind == "validatesPresenceOf"
        && project::is_identifier(&validation.property.text)
        && model
            .callbacks
            .iter()
            .all(|callback| !callback.event.starts_with("beforeValidation") && !callback.event.starts_with("after"))
        && column.is_none_or(|column| column.default.as_deref().unwrap_or_default().is_empty())
        && with_call(&validation.property.place, snapshot, is_unconditional) == Some(true)
}

fn first_item(call: Call, argument: &str, position: usize) -> Option<String> {
    call.argument(argument, position)?.constant()?.split(',').next().map(String::from)
}
