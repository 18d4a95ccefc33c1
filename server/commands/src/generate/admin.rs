use codegen::{
    base_controller,
    conventions::Conventions,
    names::{self, ComponentName},
    navigation,
    template::render,
};
use minijinja::{context, value::Serde};
use project::plan::Plan;
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::Route;

use super::{
    auth,
    model::ModelOptions,
    resource::{ADMIN_GATE, Resource, ResourceKind},
};
use crate::{Changes, Code, Context, Effect, Error, Result, Verb};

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

/// It tells the admin's list from the public one of the same records.
pub fn list_title(records: &str) -> String {
    format!("Manage {}", records.to_lowercase())
}

/// Plans a link in the menu for each list behind the gate.
pub fn plan_links(plan: &mut Plan, conventions: &Conventions) -> Result<()> {
    let is_list =
        |route: &&Route| route.action == "index" && route.origin.call == "resources" && route.variables().is_empty();
    for route in conventions.snapshot.routes().all.iter().filter(is_list) {
        let controller = route.target().0;
        let is_gated =
            conventions.snapshot.controller(&controller).filters.iter().any(|one| one.through.is("requireAdmin"));
        if let Some(name) = controller.strip_prefix("admin.").filter(|_| is_gated) {
            navigation::add(
                plan,
                &navigation::admin_link(&route.name, &list_title(&names::humanized(name))),
                conventions,
            )?;
        }
    }
    Ok(())
}

pub fn gate_code(conventions: &Conventions) -> Result<String> {
    let parent = base_controller::parent_of(&ComponentName::controller(ADMIN_GATE)?, conventions);
    let inherited = Serde(base_controller::protected_config(conventions));
    let values = context! { parent, inherited, has_sign_in => auth::is_in(conventions) };
    Ok(render(include_str!("templates/admin_gate.cfc"), values))
}

/// Whether the gate, as it is or as it will be written, sends a visitor to the sign-in page.
pub fn gate_asks_to_sign_in(conventions: &Conventions) -> bool {
    let gate = conventions.snapshot.controller(&ADMIN_GATE.replace('/', "."));
    auth::is_in(conventions) && (gate.path.is_none() || gate.filters.iter().any(|one| one.through.is("requireUser")))
}

/// The gate holds the app's own rule, so it is never replaced.
fn plan_gate(plan: &mut Plan, conventions: &Conventions) -> Result<()> {
    let gate = conventions.snapshot.controller(&ADMIN_GATE.replace('/', "."));
    let Some(path) = &gate.path else {
        let path = conventions.controller_path(ADMIN_GATE);
        plan.note(match auth::is_in(conventions) {
            true => format!("These pages are for signed-in users whose isAdmin is set, as {path} says."),
            false => format!("These pages answer 403 until isAdmin() in {path} says who may enter."),
        });
        return Ok(plan.create(&path, gate_code(conventions)?, false)?);
    };
    if base_controller::is_open(&gate) {
        let message = format!("{path} has no filter, so the admin pages would be open to everyone.");
        return Err(Error::new(
            Code::Conflict,
            message,
            "Add a filter, or delete the file so that it is generated again.",
        ));
    }
    plan.skip(path, "exists");
    Ok(())
}
