//! Who may enter: the sign-in of `generate auth`, and the gate before the pages of `generate admin`.

use codegen::{
    base_controller,
    conventions::Conventions,
    names::{self, ComponentName},
    navigation,
    template::render,
};
use minijinja::{context, value::Serde};
use project::plan::Plan;
use wheels::{Model, Route};

use crate::{Code, Error, Result};

/// Where the admin controllers' parent lies, below the controllers' folder.
pub const ADMIN_GATE: &str = "admin/AdminGate";

/// Whether the app has the guard that `generate auth` writes.
pub fn has_sign_in(conventions: &Conventions) -> bool {
    conventions.snapshot.controller("Controller").class.function("signedInAsAdmin").is_some()
}

/// Whether it is the model that `generate auth` writes, which needs a `password` and has no column for it.
pub fn is_account(model: &Model) -> bool {
    model.property("password").is_none() && model.callbacks.iter().any(|callback| callback.method.is("hashNewPassword"))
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
    let values = context! { parent, inherited, has_sign_in => has_sign_in(conventions) };
    Ok(render(include_str!("templates/admin_gate.cfc"), values))
}

/// Whether the gate, as it is or as it will be written, sends a visitor to the sign-in page.
pub fn gate_asks_to_sign_in(conventions: &Conventions) -> bool {
    let gate = conventions.snapshot.controller(&ADMIN_GATE.replace('/', "."));
    has_sign_in(conventions) && (gate.path.is_none() || gate.filters.iter().any(|one| one.through.is("requireUser")))
}

/// The gate holds the app's own rule, so it is never replaced.
pub fn plan_gate(plan: &mut Plan, conventions: &Conventions) -> Result<()> {
    let gate = conventions.snapshot.controller(&ADMIN_GATE.replace('/', "."));
    let Some(path) = &gate.path else {
        let path = conventions.controller_path(ADMIN_GATE);
        plan.note(match has_sign_in(conventions) {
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
