use rules::Limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{Association, Model};

use super::parts::{Placed, heading, list, texts};
use crate::{Context, Effect, Error, Output, Result, Style, Text, Verb, counted, limits::LimitRows};

/// Show a model's table, properties, associations, scopes, validations and callbacks.
#[derive(Deserialize, JsonSchema)]
pub struct InspectModel {
    /// The model, table, controller or file to show. Leave it out to see all.
    name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Models {
    models: Vec<ModelRow>,
    limits: LimitRows,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ModelRow {
    name: String,
    path: Option<String>,
    table: Option<String>,
    complete: bool,
    primary_key: Vec<String>,
    properties: Vec<String>,
    associations: Vec<AssociationRow>,
    scopes: Vec<Placed>,
    enums: Vec<EnumRow>,
    validations: Vec<Declaration>,
    callbacks: Vec<Declaration>,
    functions: Vec<Placed>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AssociationRow {
    kind: &'static str,
    #[serde(flatten)]
    placed: Placed,
    model: String,
    foreign_key: String,
}

#[derive(Serialize, JsonSchema)]
struct EnumRow {
    property: String,
    values: Vec<String>,
}

/// The name is a validation's property, or a callback's method.
#[derive(Serialize, JsonSchema)]
struct Declaration {
    kind: &'static str,
    #[serde(flatten)]
    placed: Placed,
}

impl From<&Model> for ModelRow {
    fn from(model: &Model) -> Self {
        let association = |association: &Association| AssociationRow {
            kind: association.kind.name(),
            placed: (&association.name).into(),
            model: association.model.clone(),
            foreign_key: association.foreign_key.join(","),
        };
        Self {
            name: model.name.clone(),
            path: model.path.clone(),
            table: model.table.clone(),
            complete: model.complete,
            primary_key: model.primary_key.clone(),
            properties: model.properties.iter().map(|property| property.name.clone()).collect(),
            associations: model.associations.iter().map(association).collect(),
            scopes: model.scopes.iter().map(|scope| (&scope.name).into()).collect(),
            enums: model
                .enums
                .iter()
                .map(|own| EnumRow { property: own.property.text.clone(), values: texts(&own.names) })
                .collect(),
            validations: model
                .validations
                .iter()
                .map(|own| Declaration { kind: own.kind, placed: (&own.property).into() })
                .collect(),
            callbacks: model
                .callbacks
                .iter()
                .map(|own| Declaration { kind: own.event, placed: (&own.method).into() })
                .collect(),
            functions: model
                .class
                .functions()
                .filter(|own| !own.function().is_named("config"))
                .map(Placed::from)
                .collect(),
        }
    }
}

impl Verb for InspectModel {
    const NAME: &'static str = "model";
    const ALIASES: &'static [&'static str] = &["models"];
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["Post"];
    type Output = Models;

    fn run(self, context: &Context) -> Result<Models> {
        let snapshot = context.snapshot()?;
        let exists = |model: &Model| {
            model.path.is_some() || model.table.as_ref().is_some_and(|table| snapshot.schema().table(table).is_some())
        };
        let names = match self.name {
            Some(name) if exists(&snapshot.model(&name)) => vec![name],
            Some(name) => return Err(Error::unknown("model", &name, snapshot.model_names())),
            None => snapshot.model_names(),
        };
        let (mut models, mut limits) = (Vec::new(), Limits::new(&snapshot));
        for model in names.iter().map(|name| snapshot.model(name)) {
            limits.add_model(&model);
            models.push(model.as_ref().into());
        }
        Ok(Models { models, limits: limits.finish().into() })
    }
}

impl Output for Models {
    const HOW_TO_NARROW: &'static str = "Pass `name` for one model.";

    fn summary(&self) -> String {
        format!("{}.", counted(self.models.len(), "model"))
    }

    fn write(&self, text: &mut Text) {
        let declared = |declaration: &Declaration| format!("{}({})", declaration.kind, declaration.placed.name);
        for model in &self.models {
            heading(text, &model.name, model.path.as_deref().unwrap_or("no file"), model.complete);
            list(text, "table", &model.table);
            list(text, "key", &model.primary_key);
            list(text, "properties", &model.properties);
            for AssociationRow { kind, placed, model, foreign_key } in &model.associations {
                let target = if model.is_empty() { "any model" } else { model };
                let key = if foreign_key.is_empty() {
                    "through another association".into()
                } else {
                    format!("by {foreign_key}")
                };
                text.line(Style::Plain, format!("  {kind} {}: {target}, {key}", placed.name));
            }
            list(text, "scopes", model.scopes.iter().map(|scope| &scope.name));
            model.enums.iter().for_each(|own| list(text, &format!("enum {}", own.property), &own.values));
            list(text, "validations", model.validations.iter().map(declared));
            list(text, "callbacks", model.callbacks.iter().map(declared));
            list(text, "functions", model.functions.iter().map(|function| &function.name));
        }
        self.limits.write(text);
        text.line(Style::Plain, self.summary());
    }
}
