//! What a new controller extends, and what its own `config()` must then do.

use project::Layout;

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
