use codegen::{
    conventions::Conventions,
    names::{self, ComponentName},
    routes_file,
    template::cfml_string,
};
use project::{
    inflect::{hyphenize, uncapitalize},
    plan::Plan,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::named_route::NamedRoute;
use crate::{Changes, Context, Effect, Error, Result, Verb};

/// Add a resource's REST routes or, with `to`, one named route.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateRoute {
    /// The resource in the plural, such as comments or admin/comments. With --to, the name of the route.
    #[schemars(regex(pattern = names::COMPONENT_PATTERN))]
    name: String,
    /// The route's target, as controller#action.
    to: Option<String>,
    /// The route's HTTP method. By default, get.
    method: Option<String>,
    /// The route's URL, such as posts/[key]/pdf.
    pattern: Option<String>,
}

impl Verb for GenerateRoute {
    const NAME: &'static str = "route";
    const ALIASES: &'static [&'static str] = &["r"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["comments"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        if let Some(to) = &self.to {
            let route = NamedRoute::parse(&self.name, to, self.method.as_deref(), self.pattern.as_deref())?;
            let app = context.app()?;
            return context.change_app(|plan| route.plan(plan, &Conventions::of(app)));
        }
        if self.method.is_some() || self.pattern.is_some() {
            let message = "`method` and `pattern` describe a single route, so they need `to`.";
            return Err(Error::bad_input(message, "Add --to controller#action."));
        }
        let (resource, app) = (ComponentName::parse("a resource", &self.name)?, context.app()?);
        context.change_app(|plan| plan_resources(plan, &resource, &Conventions::of(app)))
    }
}

fn plan_resources(plan: &mut Plan, resource: &ComponentName, conventions: &Conventions) -> Result<()> {
    let address = resource.path().split('/').map(|part| format!("/{}", hyphenize(part))).collect::<String>();
    let routes = conventions.snapshot.routes();
    let declared = routes.all.iter().find(|route| {
        let below = route.pattern.strip_prefix(&address);
        route.origin.call == "resources" && matches!(below, Some("" | "/new" | "/[key]" | "/[key]/edit"))
    });
    if let Some(route) = declared {
        plan.skip(&route.origin.place.path, format!("already has the resource {address}"));
        return Ok(());
    }

    let resources = format!("resources({})", cfml_string(&uncapitalize(&resource.name)));
    routes_file::plan_call(plan, &resource.folders, resources, conventions.app())
}
