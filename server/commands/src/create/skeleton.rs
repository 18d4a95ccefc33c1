//! The files of a new app.

use codegen::{base_code::Part, template::render};
use minijinja::Value;

macro_rules! template {
    ($path:literal) => {
        ($path, include_str!(concat!("skeleton/", $path)))
    };
}

const TEMPLATES: &[(&str, &str)] = &[
    (".gitignore", include_str!("skeleton/gitignore")),
    template!("app/controllers/Controller.cfc"),
    template!("app/controllers/Main.cfc"),
    ("app/events/onapplicationstart.cfm", "<!--- Runs when the app starts. --->\n"),
    ("app/events/onerror.cfm", "<h1>Something went wrong</h1>\n"),
    ("app/events/onmaintenance.cfm", "<h1>Back soon</h1>\n"),
    ("app/events/onmissingtemplate.cfm", "<h1>Page not found</h1>\n"),
    ("app/events/onrequestend.cfm", "<!--- Runs after each request. --->\n"),
    ("app/events/onrequeststart.cfm", "<!--- Runs before each request. --->\n<cfinclude template=\"base/all.cfm\">\n"),
    ("app/events/onsessionend.cfm", "<!--- Runs when a session ends. --->\n"),
    ("app/events/onsessionstart.cfm", "<!--- Runs when a session starts. --->\n"),
    (
        "app/global/functions.cfm",
        "<!--- Functions declared here are available in models, controllers and views. --->\n",
    ),
    ("app/migrator/migrations/.gitkeep", ""),
    template!("app/models/Model.cfc"),
    ("app/views/helpers.cfm", "<!--- Functions declared here are available in every view. --->\n"),
    template!("app/views/layout.cfm"),
    template!("app/views/main/index.cfm"),
    template!("config/app.cfm"),
    template!("config/environment.cfm"),
    template!("config/routes.cfm"),
    template!("config/settings.cfm"),
    ("db/.gitkeep", ""),
    ("lucee.json", include_str!("skeleton/lucee.json.jinja")),
    template!("public/Application.cfc"),
    template!("public/index.cfm"),
    template!("public/stylesheets/app.css"),
    template!("rewrite.config"),
    template!("tests/populate.cfm"),
    template!("tests/specs/controllers/MainControllerSpec.cfc"),
];

/// Paths and contents.
pub fn files(values: &Value) -> impl Iterator<Item = (String, String)> {
    let parts = [("models", Part::Models), ("controllers", Part::Controllers), ("events", Part::Events)];
    let base_code = parts.into_iter().flat_map(|(folder, part)| {
        part.files(4).into_iter().map(move |(name, code)| (format!("app/{folder}/{name}"), code))
    });
    TEMPLATES.iter().map(|(path, template)| (path.to_string(), render(template, values.clone()))).chain(base_code)
}

pub const INDEX: &str = include_str!("skeleton/public/index.cfm");

/// An old app's views may rely on the engine's script protection, so this leaves it as the server has it.
pub fn application_for_old_app() -> String {
    render(include_str!("skeleton/public/Application.cfc"), minijinja::context! { keeps_script_protection => true })
}
