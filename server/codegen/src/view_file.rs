//! Plans the view of an action.

use minijinja::context;
use registry::Result;

use crate::{
    conventions::Conventions,
    names::{ComponentName, humanized},
    placeholders::Placeholders,
    project_templates::VIEW,
    template::render,
};

/// What the project's templates for a controller and its views may use.
pub fn placeholders(conventions: &Conventions, controller: &ComponentName) -> Placeholders {
    let inflector = &conventions.config.inflector;
    Placeholders::for_name(&inflector.singularize(&controller.name), inflector)
        .with("{{controllerName}}", &controller.name)
}

/// The path and the content. Wheels looks for views in lower case.
pub fn view(conventions: &Conventions, controller: &ComponentName, action: &str) -> Result<(String, String)> {
    let path = format!("{}/{}.cfm", conventions.views_of(&controller.path()), action.to_lowercase());
    if let Some(own) = VIEW.customised(conventions.app())? {
        let values = placeholders(conventions, controller).with("{{action}}", action).with("|FormFields|", "");
        return Ok((path, own.fill(&values)?));
    }
    let title = match action {
        "index" => humanized(&controller.name),
        _ => format!("{}: {}", humanized(&controller.name), humanized(action).to_lowercase()),
    };
    let values = context! { title, path => &path, is_partial => action.starts_with('_') };
    Ok((path, render(include_str!("templates/view.cfm"), values)))
}
