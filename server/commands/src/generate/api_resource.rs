use codegen::{conventions::Conventions, names};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    model::ModelOptions,
    resource::{Resource, ResourceKind},
};
use crate::{Changes, Context, Effect, Result, Verb};

/// Write a JSON API under /api. It also writes the routes, the specs and, unless it exists, the model with its
/// migration.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateApiResource {
    /// The model, such as Product. With v1/Product, the API is under /api/v1.
    #[schemars(regex(pattern = names::COMPONENT_PATTERN))]
    name: String,
    #[serde(flatten)]
    options: ModelOptions,
}

impl Verb for GenerateApiResource {
    const NAME: &'static str = "api-resource";
    const ALIASES: &'static [&'static str] = &["api"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name", "attributes"];
    const EXAMPLE: &'static [&'static str] = &["Post"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| {
            Resource::start(plan, ResourceKind::Api, &self.name, &self.options, &Conventions::of(app))?.finish(plan)
        })
    }
}
