use codegen::{
    attribute::{Attribute, Type},
    base_code::Part,
    column::Column,
    conventions::Conventions,
    inverse,
    migration_file::plan_migration,
    model_config, model_file, names, new_attributes, reserved_words,
    template::cfml_string,
};
use minijinja::{context, value::Serde};
use project::{inflect::uncapitalize, plan::Plan};
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::Model;

use crate::{Changes, Code, Context, Effect, Error, Result, Verb};

const AUTOMATIC_COLUMNS: &[&str] = &["id", "createdAt", "updatedAt", "deletedAt"];

/// Write a model and its table's migration.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateModel {
    /// The name of what to generate, such as Comment.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    name: String,
    #[serde(flatten)]
    options: ModelOptions,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct ModelOptions {
    /// Columns, each as name[:type][:required][:unique][:index][:default=VALUE]. Types: string, string{40}, text,
    /// integer, biginteger, decimal{10,2}, float, boolean, date, time, datetime, binary, uuid, email, url, enum:a,b,
    /// references.
    ///
    /// Without a type, a column is a string.
    #[serde(default)]
    pub(super) attributes: Vec<String>,
    /// Parent models. Each gets a key column.
    #[serde(default)]
    pub(super) belongs_to: Vec<String>,
    /// hasMany associations, in the plural.
    #[serde(default)]
    pub(super) has_many: Vec<String>,
    /// hasOne associations, in the singular.
    #[serde(default)]
    pub(super) has_one: Vec<String>,
    /// Also add hasMany to each parent.
    ///
    /// A unique reference adds hasOne instead.
    #[serde(default)]
    pub(super) inverse: bool,
    /// Write the migration (the default if there are attributes).
    ///
    /// Pass --no-migration if the table exists.
    pub(super) migration: Option<bool>,
    /// Replace existing files.
    #[serde(default)]
    pub(super) force: bool,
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
        context.change_app(|plan| self.options.plan(plan, &names::model(&self.name)?, &Conventions::of(app)))
    }
}

impl ModelOptions {
    fn plan(&self, plan: &mut Plan, name: &str, conventions: &Conventions) -> Result<()> {
        let attributes = self.plan_file(plan, name, conventions)?;
        let table = conventions.table_name(name);
        if let Some(existing) = conventions.table(&table) {
            plan.skip(&existing.place.path, format!("already has the table {table}; `generate property` adds columns"));
        } else if self.migration.unwrap_or(!attributes.is_empty()) {
            plan_table(plan, &table, &attributes, conventions)?;
        } else if self.migration.is_none() {
            plan.note(format!("No migration creates the table {table}. To get one, list the columns as attributes, or pass --migration."));
        }
        Ok(())
    }

    /// Plans what `model` lacks of its file and its table. Also returns a plan in which the table exists for certain.
    pub fn plan_for_resource(&self, plan: &mut Plan, model: &Model, conventions: &Conventions) -> Result<Plan> {
        let name = &model.name;
        let is_described = !(self.attributes.is_empty() && self.belongs_to.is_empty());
        let is_new = model.path.is_none() && (is_described || model.properties.is_empty());
        let (attributes, table) = match &model.path {
            _ if is_new || (self.force && is_described) => {
                (self.plan_file(plan, name, conventions)?, Some(conventions.table_name(name)))
            }
            path => {
                path.iter().for_each(|path| plan.skip(path, "exists"));
                (self.attributes_and_calls(name, conventions)?.0, model.table.clone())
            }
        };
        let Some(table) = table else {
            let message = format!("The source does not say which table {name} reads.");
            return Err(Error::bad_input(message, "Use `generate controller`, and write its actions by hand."));
        };
        if let Some(existing) = conventions.table(&table) {
            let mut columns = attributes.iter().map(|attribute| conventions.column_name(attribute));
            let Some(missing) = columns.find(|column| existing.column(column).is_none()) else {
                return Ok(plan.clone());
            };
            let message = format!("The table {table} exists, from {}, and has no `{missing}`.", existing.place.path);
            return Err(Error::new(Code::Conflict, message, format!("Add it with `generate property {name}` first.")));
        }
        if !is_new && !is_described {
            let hint = "Scaffold it with its columns as attributes, and --no-migration if the table exists.";
            return Err(Error::bad_input(format!("No migration shows the columns of {name}'s table {table}."), hint));
        }
        let mut assumed = plan.clone();
        plan_table(&mut assumed, &table, &attributes, conventions)?;
        if self.migration != Some(false) {
            *plan = assumed.clone();
        }
        Ok(assumed)
    }

    /// Returns the attributes that need columns.
    fn plan_file(&self, plan: &mut Plan, name: &str, conventions: &Conventions) -> Result<Vec<Attribute>> {
        let (attributes, calls) = self.attributes_and_calls(name, conventions)?;
        let path = format!("{}/{name}.cfc", conventions.config.models[0]);
        model_file::plan(plan, &path, name, &calls, self.force, conventions)?;
        if attributes.iter().any(Attribute::is_password) {
            Part::Models.plan(plan, conventions)?;
        }

        let parents = names::list_items(&self.belongs_to);
        let keys = attributes.iter().filter_map(|key| match key.kind {
            Type::References => Some((&*key.name, key)),
            _ => parents.iter().find(|parent| model_config::is_key_of(&key.name, parent)).map(|parent| (*parent, key)),
        });
        inverse::plan(plan, name, keys, self.inverse, conventions)?;
        Ok(attributes)
    }

    fn attributes_and_calls(&self, name: &str, conventions: &Conventions) -> Result<(Vec<Attribute>, Vec<String>)> {
        let mut attributes = new_attributes::checked(&self.attributes, conventions)?;
        for attribute in &attributes {
            names::not_among("an attribute", &attribute.name, AUTOMATIC_COLUMNS, "a column that every new table gets")?;
        }

        let mut calls = Vec::new();
        if !conventions.config.settings.knows_inflection() {
            // The app computes its own plurals, so the model is told which table was made for it.
            calls.push(format!("table({})", cfml_string(&conventions.config.inflector.table_name(name))));
        }
        calls.extend(self.association_calls(name, &mut attributes, conventions)?);
        calls.extend(model_config::calls_for(&attributes, conventions));
        Ok((attributes, calls))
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

pub fn plan_table(plan: &mut Plan, table: &str, attributes: &[Attribute], conventions: &Conventions) -> Result<()> {
    let columns: Vec<_> = attributes.iter().map(|attribute| Column::of(attribute, conventions)).collect();
    reserved_words::note(plan, columns.iter().map(|column| &*column.name));
    reserved_words::note_table(plan, table);
    let (template, values) =
        (include_str!("templates/create_table.cfc"), context! { table, columns => Serde(columns) });
    plan_migration(plan, &conventions.snapshot, &format!("create_{table}_table"), template, values)
}
