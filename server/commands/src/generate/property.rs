use codegen::{
    attribute::{Attribute, Type},
    base_code::Part,
    column::Column,
    conventions::Conventions,
    inverse,
    migration_file::plan_migration,
    model_config, names, new_attributes, reserved_words, secrets,
};
use minijinja::{context, value::Serde};
use project::{inflect::capitalize, plan::Plan};
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::Model;

use super::resource::new_fields;
use crate::{Changes, Code, Context, Effect, Error, Result, Verb};

/// Add columns to an existing model. It writes the migration, gives the model the associations and validations that the
/// columns need, and shows them in its generated pages and API.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateProperty {
    /// The model that gets the columns.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    name: String,
    /// The new columns, each as name[:type][:required][:unique][:index][:default=VALUE]. `generate model --help` lists
    /// the types.
    attributes: Vec<String>,
    /// For a `references` column, also add hasMany to the parent model. A unique one adds hasOne instead.
    #[serde(default)]
    inverse: bool,
    /// Let forms and APIs set the new columns.
    #[serde(default)]
    editable: bool,
}

impl Verb for GenerateProperty {
    const NAME: &'static str = "property";
    const ALIASES: &'static [&'static str] = &["prop"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name", "attributes"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("model", "name")];
    const EXAMPLE: &'static [&'static str] = &["Post", "slug:string{80}:unique"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

impl GenerateProperty {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let model = conventions.snapshot.model(&names::model(&self.name)?);
        let table = table_of(&model, conventions)?;
        let attributes = new_attributes::checked(&self.attributes, conventions)?;
        if attributes.is_empty() {
            return Err(Error::bad_input("There is no attribute to add.", "Name one, as in slug:string."));
        }

        let mut columns = Vec::new();
        for attribute in &attributes {
            // The rows that exist would break the constraint.
            let must_allow_null = attribute.required && attribute.default.is_none();
            let column = Column::of(
                &Attribute { required: attribute.required && !must_allow_null, ..attribute.clone() },
                conventions,
            );
            if let Some(existing) = conventions.table(&table).as_ref().and_then(|table| table.column(&column.name)) {
                let message =
                    format!("The table {table} already has `{}`, from {}.", existing.name, existing.place.path);
                return Err(Error::new(Code::Conflict, message, "To alter it, use changeColumn in a new migration."));
            }
            if must_allow_null {
                plan.note(format!(
                    "`{}` has no default, so the model requires it but the column allows NULL.",
                    column.name
                ));
            }
            columns.push(column);
        }

        let added: Vec<_> = attributes.iter().map(|attribute| attribute.name.as_str()).collect();
        let first_few: Vec<_> = added.iter().take(3).map(|name| capitalize(name)).collect();
        let table_word: String =
            capitalize(&table).chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_').collect();
        let values =
            context! { hint => format!("Add {} to {table}", added.join(", ")), table, columns => Serde(&columns) };
        let name = format!("Add{}To{table_word}", first_few.join("And"));
        plan_migration(plan, &conventions.snapshot, &name, include_str!("templates/add_columns.cfc"), values)?;
        let mut calls = model_config::calls_for(&attributes, conventions);
        let hashes_already = model.callbacks.iter().any(|callback| callback.method.is("hashPasswords"));
        calls.retain(|call| !(hashes_already && call == secrets::HASHING_CALL));
        model_config::add_calls(plan, &model, &calls, conventions)?;
        if attributes.iter().any(Attribute::is_password) {
            Part::Models.plan(plan, conventions)?;
        }

        let references = attributes.iter().filter(|attribute| attribute.kind == Type::References);
        inverse::plan(plan, &model.name, references.map(|key| (&*key.name, key)), self.inverse, conventions)?;
        let columns: Vec<_> = columns.iter().map(|column| &*column.name).collect();
        reserved_words::note(plan, columns.iter().copied());
        new_fields::plan(plan, &model, &columns, self.editable, conventions)
    }
}

fn table_of(model: &Model, conventions: &Conventions) -> Result<String> {
    let Some(table) = model.table.clone() else {
        let message = format!("The source does not say which table {} reads.", model.name);
        return Err(Error::bad_input(message, "Use `generate migration`, and add the column there."));
    };
    if model.path.is_none() && conventions.table(&table).is_none() {
        return Err(Error::unknown("model", &model.name, conventions.snapshot.model_names()));
    }
    Ok(table)
}
