use codegen::{conventions::Conventions, names};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    model::ModelOptions,
    resource::{Resource, ResourceKind},
};
use crate::{Changes, Context, Effect, Result, Verb};

/// Write pages to list, show, create, edit and delete records. It also writes the routes, the specs and, unless it
/// exists, the model with its migration.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateScaffold {
    /// The model, such as Product. With staff/Product, the pages are under /staff.
    #[schemars(regex(pattern = names::COMPONENT_PATTERN))]
    name: String,
    #[serde(flatten)]
    options: ModelOptions,
}

impl Verb for GenerateScaffold {
    const NAME: &'static str = "scaffold";
    const ALIASES: &'static [&'static str] = &["s"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name", "attributes"];
    const EXAMPLE: &'static [&'static str] = &["Product", "name:required", "price:decimal"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| {
            Resource::start(plan, ResourceKind::Pages, &self.name, &self.options, &Conventions::of(app))?.finish(plan)
        })
    }
}
