use codegen::{
    conventions::Conventions,
    names::{self, ComponentName},
    view_file::view,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::route_name_of;
use crate::{Changes, Context, Effect, Result, Verb};

/// Write a view. If the action's name starts with `_`, it is a partial.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateView {
    /// The controller that the view belongs to.
    #[schemars(regex(pattern = names::COMPONENT_PATTERN))]
    name: String,
    /// The action that the view shows.
    #[schemars(regex(pattern = r"^_?[A-Za-z]\w*$"))]
    action: String,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

impl Verb for GenerateView {
    const NAME: &'static str = "view";
    const ALIASES: &'static [&'static str] = &["v"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name", "action"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("controller", "name"), ("attributes", "action")];
    const EXAMPLE: &'static [&'static str] = &["posts", "archive"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let controller = ComponentName::parse("a controller", &self.name)?;
        names::identifier("a view", self.action.strip_prefix('_').unwrap_or(&self.action))?;
        let conventions = Conventions::of(context.app()?);
        let (path, content) = view(&conventions, &controller, &self.action)?;
        let (name, action) = (controller.dotted(), &self.action);
        let routes = conventions.snapshot.routes();
        let lacks_route = !action.starts_with('_') && !routes.all.is_empty() && !routes.reaches(&name, action);
        context.change_app(|plan| {
            if lacks_route {
                let command =
                    format!("wheels-lsp generate route {} --to {name}#{action}", route_name_of(&name, action));
                plan.note(format!("No route leads to this page. To add one, run `{command}`."));
            }
            Ok(plan.create(&path, content, self.force)?)
        })
    }
}
