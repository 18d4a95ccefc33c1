use codegen::{
    base_controller,
    conventions::Conventions,
    names::{self, ComponentName},
    project_templates::CONTROLLER,
    template::render,
    view_file,
};
use minijinja::{Value, context};
use project::plan::Plan;
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::ApiScope;

use super::named_route::NamedRoute;
use crate::{Changes, Context, Effect, Result, Verb};

const ACTIONS_WITHOUT_VIEW: &[&str] = &["create", "update", "delete", "destroy"];

/// Write a controller and its views. Each action that shows a page gets a view, and a route if none would reach it.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateController {
    /// The controller's name, such as Comments or admin/Comments.
    #[schemars(regex(pattern = names::COMPONENT_PATTERN))]
    name: String,
    /// The controller's actions. By default, index.
    #[serde(default)]
    actions: Vec<String>,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

impl Verb for GenerateController {
    const NAME: &'static str = "controller";
    const ALIASES: &'static [&'static str] = &["c"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name", "actions"];
    // Callers of the official server pass a controller's actions under this key.
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("attributes", "actions")];
    const EXAMPLE: &'static [&'static str] = &["Pages", "index", "about"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

impl GenerateController {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let controller = ComponentName::controller(&self.name)?;
        let actions =
            Some(names::list_items(&self.actions)).filter(|actions| !actions.is_empty()).unwrap_or(vec!["index"]);
        for action in &actions {
            names::identifier("an action", action)?;
            names::not_among(
                "an action",
                action,
                &["config", "init", "params", "onMissingMethod"],
                "part of every controller",
            )?;
            if [ApiScope::Controller, ApiScope::View]
                .into_iter()
                .any(|scope| conventions.is_wheels_function(action, scope))
            {
                return Err(names::taken("an action", action, "a helper that Wheels will not run as one"));
            }
        }
        let has_view = |action: &&str| !ACTIONS_WITHOUT_VIEW.iter().any(|other| other.eq_ignore_ascii_case(action));

        // An action with no view must still answer.
        let answer = if actions.contains(&"index") { "redirectTo(action=\"index\")" } else { "renderNothing()" };
        let statement = |name: &&str| (!has_view(name)).then_some(answer);
        let parent = base_controller::parent_of(&controller, conventions);
        let content = match CONTROLLER.customised(conventions.app())? {
            Some(own) => {
                let body = |name| statement(name).map(|statement| format!("\t{statement};\n")).unwrap_or_default();
                let functions: Vec<_> =
                    actions.iter().map(|name| format!("function {name}() {{\n{}}}\n", body(name))).collect();
                let values = view_file::placeholders(conventions, &controller).with("{{parentController}}", parent);
                own.fill(&values.with("|Actions|", functions.join("\n")))?
            }
            None => {
                let functions: Value =
                    actions.iter().map(|name| context! { name => *name, statement => statement(name) }).collect();
                render(include_str!("templates/controller.cfc"), context! { parent, actions => functions })
            }
        };
        plan.create(&conventions.controller_path(&controller.path()), content, self.force)?;

        for action in actions.iter().copied().filter(has_view) {
            let (path, content) = view_file::view(conventions, &controller, action)?;
            match conventions.app().find(&path) {
                Some(existing) => plan.skip(&existing, "exists"),
                None => plan.create(&path, content, false)?,
            }
        }
        plan_routes(plan, &controller, &actions, conventions);
        Ok(())
    }
}

/// Where no route would reach the controller, each action gets one.
fn plan_routes(plan: &mut Plan, controller: &ComponentName, actions: &[&str], conventions: &Conventions) {
    let routes = conventions.snapshot.routes();
    let is_routed = routes.all.iter().any(|route| route.pattern.contains("[controller]"))
        || routes.to_controller(&controller.dotted()).next().is_some();
    if is_routed || !conventions.config.at_least(2, 0, 0) {
        return;
    }
    for action in actions {
        let writes = ACTIONS_WITHOUT_VIEW.iter().any(|other| other.eq_ignore_ascii_case(action));
        let route = NamedRoute::of_action(controller, action, if writes { "post" } else { "get" });
        let mut routed = plan.clone();
        match route.plan(&mut routed, &conventions.after(&[plan])) {
            Ok(()) => *plan = routed,
            Err(error) => plan.note(format!("`{action}` has no route. {} {}", error.message, error.hint)),
        }
    }
}
