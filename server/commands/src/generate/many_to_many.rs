use std::sync::Arc;

use codegen::{
    attribute::{Attribute, Type},
    column::Column,
    conventions::Conventions,
    inverse,
    migration_file::plan_migration,
    model_config, model_file, names,
};
use minijinja::{context, value::Serde};
use project::{inflect::uncapitalize, plan::Plan};
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::Model;

use super::resource::new_fields;
use crate::{Changes, Code, Context, Effect, Error, Result, Verb};

/// Link two models through a join model. It writes that model, its migration and both associations, and adds check
/// boxes to the first model's form.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateManyToMany {
    /// The first model, whose form gets the check boxes.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    name: String,
    /// The second model.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    other: String,
}

impl Verb for GenerateManyToMany {
    const NAME: &'static str = "many-to-many";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name", "other"];
    const EXAMPLE: &'static [&'static str] = &["Post", "Label"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

impl GenerateManyToMany {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let sides = [side(&self.name, conventions)?, side(&self.other, conventions)?];
        let [first, second] = &sides;
        if first.name == second.name {
            let hint = "Generate a model with two keys, and give each belongsTo its modelName.";
            return Err(Error::bad_input(
                format!("{} cannot be joined to itself by this generator.", first.name),
                hint,
            ));
        }
        let join = format!("{}{}", first.name, second.name);
        for name in [&join, &format!("{}{}", second.name, first.name)] {
            if conventions.snapshot.model(name).path.is_some()
                || conventions.table(&conventions.table_name(name)).is_some()
            {
                let message = format!("The app already has the model or the table of {name}.");
                return Err(Error::new(Code::Conflict, message, "Use that one, with hasMany(name=…, shortcut=…)."));
            }
        }

        let keys = sides
            .each_ref()
            .map(|side| Attribute { required: true, ..Attribute::new(&uncapitalize(&side.name), Type::References) });
        let path = format!("{}/{join}.cfc", conventions.config.models[0]);
        model_file::plan(plan, &path, &join, &model_config::calls_for(&keys, conventions), false, conventions)?;
        let columns = keys.each_ref().map(|key| Column::of(key, conventions));
        let table = conventions.table_name(&join);
        let (name, values) = (format!("create_{table}_table"), context! { table, columns => Serde(&columns) });
        plan_migration(plan, &conventions.snapshot, &name, include_str!("templates/create_join_table.cfc"), values)?;
        for (own, other) in [(0, 1), (1, 0)] {
            let call = inverse::through(&join, &sides[own].name, &columns[own].name, &keys[other].name, conventions);
            model_config::add_calls(plan, &sides[own], &[call], conventions)?;
        }
        new_fields::plan(plan, first, &[&format!("{}Ids", keys[1].name)], true, conventions)?;
        plan.note("Next: run `wheels-lsp migrate`.");
        Ok(())
    }
}

fn side(name: &str, conventions: &Conventions) -> Result<Arc<Model>> {
    let model = conventions.model_meant(&names::model(name)?);
    if model.path.is_none() {
        return Err(Error::unknown("model", &model.name, conventions.snapshot.model_names()));
    }
    let kind = |key: &String| model.property(key).and_then(|key| Some(key.column.as_ref()?.kind.clone()));
    if model.primary_key.len() > 1 || model.primary_key.iter().filter_map(kind).any(|kind| !kind.ends_with("integer")) {
        let message = format!("The primary key of {} is not a single integer column.", model.name);
        return Err(Error::bad_input(message, "Use `generate model` for the join model, with keys of its type."));
    }
    Ok(model)
}
