use minijinja::{context, value::Serde};
use project::{inflect::uncapitalize, plan::Plan};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    attribute::{Attribute, Type},
    parts::{
        column::Column, conventions::Conventions, migration_file::plan_migration, model_config, names, new_attributes,
    },
};
use crate::{
    Changes, Context, Effect, Result, Verb,
    template::{cfml_string, render},
};

const AUTOMATIC_COLUMNS: &[&str] = &["id", "createdAt", "updatedAt", "deletedAt"];

/// A model, and the migration that creates its table.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateModel {
    /// What to generate or change, such as Comment for a model.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    name: String,
    /// Each name[:type][:required][:unique][:index][:default=VALUE]. Types: string or string{40}, text, integer,
    /// biginteger, decimal{10,2}, float, boolean, date, time, datetime, binary, uuid, email, url, enum:a,b, references.
    #[serde(default)]
    attributes: Vec<String>,
    /// Parent models. Each gets its key column.
    #[serde(default)]
    belongs_to: Vec<String>,
    /// Associations, in the plural.
    #[serde(default)]
    has_many: Vec<String>,
    /// Associations, in the singular.
    #[serde(default)]
    has_one: Vec<String>,
    /// Whether to write the migration. By default, only if there are attributes.
    migration: Option<bool>,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

impl Verb for GenerateModel {
    const NAME: &'static str = "model";
    const ALIASES: &'static [&'static str] = &["m"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name", "attributes"];
    const EXAMPLE: &'static [&'static str] = &["Comment", "post:references:required", "author", "body:text"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

impl GenerateModel {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let name = names::model(&self.name)?;
        let mut attributes = new_attributes::checked(&self.attributes, conventions)?;
        for attribute in &attributes {
            names::not_among("an attribute", &attribute.name, AUTOMATIC_COLUMNS, "a column that every new table gets")?;
        }

        let mut calls = Vec::new();
        if !conventions.config.settings.knows_inflection() {
            // The app computes its own plurals, so the model is told which table was made for it.
            calls.push(format!("table({})", cfml_string(&conventions.config.inflector.table_name(&name))));
        }
        calls.extend(self.association_calls(&name, &mut attributes, conventions)?);
        calls.extend(model_config::calls_for(&attributes, conventions));
        let values = context! { calls, constructor => conventions.config.constructor() };
        let path = format!("{}/{name}.cfc", conventions.config.models[0]);
        plan.create(&path, render(include_str!("templates/model.cfc"), values), self.force)?;

        let table = conventions.table_name(&name);
        if let Some(existing) = conventions.table(&table) {
            plan.skip(&existing.place.path, format!("already has the table {table}; `generate property` adds columns"));
        } else if self.migration.unwrap_or(!attributes.is_empty()) {
            let columns: Vec<_> = attributes.iter().map(|attribute| Column::of(attribute, conventions)).collect();
            let values = context! { table => &table, columns => Serde(columns) };
            let template = include_str!("templates/create_table.cfc");
            plan_migration(plan, conventions.app(), &format!("create_{table}_table"), template, values)?;
        } else if self.migration.is_none() {
            plan.note(format!("No migration creates the table {table}. Attributes, or --migration, write one."));
        }
        Ok(())
    }

    /// A parent whose key column is not among `attributes` joins them as a reference.
    fn association_calls(
        &self,
        model: &str,
        attributes: &mut Vec<Attribute>,
        conventions: &Conventions,
    ) -> Result<Vec<String>> {
        let association = |name| names::identifier("an association", name).map(uncapitalize);
        let mut calls = Vec::new();
        for parent in names::list_items(&self.belongs_to) {
            let parent = association(parent)?;
            match attributes.iter().find(|key| model_config::is_key_of(&conventions.column_name(key), &parent)) {
                Some(key) if key.kind == Type::References => {}
                Some(key) => calls.push(model_config::belongs_to(&parent, &key.name, key.required, conventions)),
                None => attributes.push(Attribute::new(&parent, Type::References)),
            }
        }
        for (function, children) in [("hasMany", &self.has_many), ("hasOne", &self.has_one)] {
            for child in names::list_items(children) {
                calls.push(model_config::has(function, &association(child)?, model, conventions));
            }
        }
        Ok(calls)
    }
}
