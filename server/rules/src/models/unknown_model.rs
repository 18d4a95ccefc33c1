use project::inflect::capitalize;
use semantic::{Target, Use};

use super::file::own;
use crate::{prelude::*, spelling::is_one_slip, words::files_with};

pub const RULE: Rule = Rule {
    name: "unknown-model",
    doc: "A model has neither a file nor a table, so using it throws `Wheels.TableNotFound`. Where the migrations do \
          not show every table, and for the name of an association, only a slip from a known model is reported, \
          and not if other code has that name or that table.",
    example: Example {
        within: "action",
        wrong: r#"total = model("Psot").count();"#,
        right: r#"total = model("Post").count();"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for mention in check.certain_mentions().filter(|mention| mention.target == Target::Model) {
        let Some((table, meant)) = missing(check, &mention.name) else { continue };
        // Specs may bring tables of their own.
        let is_sure = check.migrations_make_all_tables() && check.kind != FileKind::Test;
        if is_sure || is_misspelt(check, &mention.name, &table, meant.as_deref()) {
            let generate = Intent::GenerateModel { name: capitalize(&mention.name), attributes: Vec::new() };
            found
                .add(
                    mention.span,
                    format!("There is no model `{}`, and the schema has no table `{table}`.", mention.name),
                )
                .lower_unless(is_sure, Severity::Warning)
                .suggest(&mention.name, meant)
                .offer(project::is_identifier(&mention.name).then_some(generate));
        }
    }
    for mention in check.certain_mentions().filter(|_| check.kind != FileKind::Test) {
        let (Target::Association { model }, Some((_, parameter))) = (&mention.target, &mention.argument) else {
            continue;
        };
        // An association may be declared before its model is written, but it cannot be joined.
        let other = check.other_end(model, &mention.name).filter(|_| parameter == "include");
        let is_direct =
            || check.snapshot.model(model).association(&mention.name).is_some_and(|it| !it.foreign_key.is_empty());
        if let Some((other, (table, None))) = other.and_then(|other| Some((other.clone(), missing(check, &other)?)))
            && is_direct()
            && check.migrations_make_all_tables()
        {
            let generate = Intent::GenerateModel { name: capitalize(&other), attributes: Vec::new() };
            found
                .add(mention.span, format!("This joins the model `{other}`, but the schema has no table `{table}`."))
                .lower_unless(false, Severity::Warning)
                .offer(project::is_identifier(&other).then_some(generate));
        }
    }
    let Some(model) = own(check) else { return };
    for association in model.associations.iter().filter(|it| check.owns(&it.name.place) && it.model_place.is_none()) {
        let is_direct = association.keys_known && !association.foreign_key.is_empty();
        let Some((table, meant)) = missing(check, &association.model).filter(|_| is_direct) else { continue };
        let is_slip = |meant: &&str| match check.migrations_make_all_tables() {
            true => one_slip_from(&association.model, [*meant]).is_some(),
            // The association's own name is often that of the table.
            false => near_miss(&association.model, [*meant]).is_some() && files_with(check.snapshot, &table) <= 1,
        };
        if let Some(meant) = meant.as_deref().filter(is_slip) {
            let message = format!(
                "This looks for a model `{}`, which does not exist. Did you mean `{meant}`?",
                association.model
            );
            found.add(association.name.place.span, message).lower_unless(false, Severity::Warning);
        }
    }
}

/// A model needs no file, so its name must be near another's, and nothing else in the app may show that it exists.
fn is_misspelt(check: &Check, name: &str, table: &str, meant: Option<&str>) -> bool {
    let is_named_elsewhere = || semantic::anywhere(check.snapshot, name, &[Use::Quoted], |kind| *kind != check.kind);
    let is_table_named = || files_with(check.snapshot, table) > usize::from(name.eq_ignore_ascii_case(table));
    // An underscore is no slip of the keyboard: it is how older databases name their tables.
    let is_slip = |meant: &&str| is_one_slip(name, meant) && name.matches('_').count() == meant.matches('_').count();
    meant.filter(is_slip).is_some() && !is_named_elsewhere() && !is_table_named()
}

/// The tables that the models with a file have by convention.
struct Tables(std::collections::HashSet<String>);

/// The table that a model without a file lacks, and the nearest model.
fn missing(check: &Check, name: &str) -> Option<(String, Option<String>)> {
    let model = check.snapshot.model(name);
    let table = model.table.clone().filter(|table| check.snapshot.schema().table(table).is_none())?;
    let is_conventional =
        check.config.knows(&["modelPath", "tableNamePrefix"]) && model.gaps.iter().all(|gap| gap.is_about_table());
    let tables = check.snapshot.derive("", |snapshot| {
        let config = snapshot.config();
        Tables(snapshot.model_names().iter().map(|name| config.inflector.table_name(name)).collect())
    });
    let meant = Dictionary::of_models(check.snapshot).nearest(name).map(String::from);
    // Without its file, the plural still reads the model's table.
    let is_plural = tables.0.contains(&check.config.inflector.table_name(name));
    (model.path.is_none() && !name.is_empty() && is_conventional && !is_plural).then_some((table, meant))
}
