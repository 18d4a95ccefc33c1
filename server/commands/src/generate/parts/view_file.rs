//! Plans the view of an action.

use minijinja::context;

use super::{
    conventions::Conventions,
    names::{ComponentName, humanized},
};
use crate::template::render;

/// The path and the content. Wheels looks for views in lower case.
pub fn view(conventions: &Conventions, controller: &ComponentName, action: &str) -> (String, String) {
    let path = format!("{}/{}.cfm", conventions.config.views, format!("{}/{action}", controller.path()).to_lowercase());
    let title = match action {
        "index" => humanized(&controller.name),
        _ => format!("{}: {}", humanized(&controller.name), humanized(action).to_lowercase()),
    };
    let values = context! { title, path => &path, is_partial => action.starts_with('_') };
    (path, render(include_str!("../templates/view.cfm"), values))
}
