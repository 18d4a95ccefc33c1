//! What a new controller extends, and what its own `config()` must then do.

use project::Layout;
use wheels::{Controller, Filter};

use crate::{conventions::Conventions, names::ComponentName};

pub fn parent_of(controller: &ComponentName, conventions: &Conventions) -> &'static str {
    match conventions.app().layout() {
        _ if controller.folders.is_empty() => "Controller",
        Layout::Nested => "app.controllers.Controller",
        Layout::Flat => "controllers.Controller",
    }
}

/// Statements that keep the base controller's set-up.
pub fn inherited_config(conventions: &Conventions) -> Vec<&'static str> {
    let has_config = conventions.snapshot.controller("Controller").class.function("config").is_some();
    has_config.then_some("super.config();").into_iter().collect()
}

/// The same for a controller with forms, which must have CSRF protection even if the base has none.
pub fn protected_config(conventions: &Conventions) -> Vec<&'static str> {
    let is_protected = conventions.snapshot.controller("Controller").forgery_protection.is_some();
    inherited_config(conventions).into_iter().chain((!is_protected).then_some("protectsFromForgery();")).collect()
}

/// The filter by which the route alone chooses the action. It turns no visitor away.
pub const ROUTE_FILTER: &str = "followRoute";

/// The statement that adds that filter, unless the base controller has it.
pub fn route_filter(conventions: &Conventions) -> Option<&'static str> {
    let has_it = conventions.snapshot.controller("Controller").filters.iter().any(|one| one.through.is(ROUTE_FILTER));
    (!has_it).then_some(r#"filters(through="followRoute");"#)
}

/// Whether the source shows that nothing in the controller turns a visitor away.
pub fn is_open(controller: &Controller) -> bool {
    let is_harmless = |filter: &Filter| filter.is_after || filter.through.is(ROUTE_FILTER);
    controller.complete && controller.verifications.is_empty() && controller.filters.iter().all(is_harmless)
}
