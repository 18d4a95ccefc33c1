use codegen::{
    conventions::Conventions,
    names::{self, ComponentName},
};
use project::plan::Plan;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    access::plan_gate,
    model::ModelOptions,
    resource::{Resource, ResourceKind},
};
use crate::{Changes, Context, Effect, Error, Result, Verb};

/// Write pages under /admin for an existing model. They refuse everyone until the app says who may enter, for example
/// through `generate auth`.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateAdmin {
    /// The model whose records the pages manage.
    #[schemars(regex(pattern = names::COMPONENT_PATTERN))]
    name: String,
    /// Add the admin routes (the default).
    ///
    /// Pass --no-routes to leave them out.
    routes: Option<bool>,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

impl Verb for GenerateAdmin {
    const NAME: &'static str = "admin";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("model", "name")];
    const EXAMPLE: &'static [&'static str] = &["Post"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

impl GenerateAdmin {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let model = conventions.model_meant(&names::model(&ComponentName::parse("a model", &self.name)?.name)?);
        if model.path.is_none() && model.properties.is_empty() {
            return Err(Error::unknown("model", &model.name, conventions.snapshot.model_names()));
        }
        let options = ModelOptions { force: self.force, ..ModelOptions::default() };
        let mut routed = plan.clone();
        let resource = Resource::start(&mut routed, ResourceKind::Admin, &self.name, &options, conventions)?;
        if self.routes == Some(false) {
            let diffs: String = routed.changes().iter().map(|change| change.diff()).collect();
            let added =
                diffs.lines().filter_map(|line| line.strip_prefix('+')).find(|line| line.contains("resources("));
            added.into_iter().for_each(|line| plan.note(format!("The pages need these routes: {}", line.trim())));
        } else {
            *plan = routed;
        }
        plan_gate(plan, conventions)?;
        resource.finish(plan)
    }
}
