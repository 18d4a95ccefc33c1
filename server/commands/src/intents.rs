//! Turns what an editor feature wants done into a call of the registry.

use serde_json::{Value, json};
use wheels::{Intent, Subject};

/// A command with complete arguments, since plain LSP cannot ask for any.
pub struct Offer {
    /// For a menu, where the place is not shown.
    pub title: String,
    /// For a lens, which stands at its place.
    pub label: String,
    pub command: &'static str,
    pub arguments: Value,
}

impl Offer {
    /// Serves the app unless it is served already. The report has the `url`.
    pub fn serve() -> Self {
        let title = String::from("Serve the app");
        Self { label: title.clone(), title, command: "serve", arguments: json!({}) }
    }
}

impl From<Intent> for Offer {
    fn from(intent: Intent) -> Self {
        let offer =
            |title: String, label: &str, command, arguments| Self { title, label: label.into(), command, arguments };
        let run = |title, label, filter: String| offer(title, label, "test", json!({ "filter": filter }));
        match intent {
            Intent::GenerateModel { name, attributes } => {
                let arguments = json!({ "type": "model", "name": name, "attributes": attributes, "migration": true });
                offer(format!("Generate model {name}"), "Generate model", "generate", arguments)
            }
            Intent::GenerateController { name, actions } => {
                let arguments = json!({ "type": "controller", "name": name, "actions": actions });
                offer(format!("Generate controller {name}"), "Generate controller", "generate", arguments)
            }
            Intent::GenerateView { controller, action } => {
                let arguments = json!({ "type": "view", "name": controller, "action": action });
                offer(format!("Generate view {controller}/{action}"), "Generate view", "generate", arguments)
            }
            Intent::GenerateRoute { name } => {
                let arguments = json!({ "type": "route", "name": name });
                offer(format!("Generate the routes of {name}"), "Generate routes", "generate", arguments)
            }
            Intent::GenerateNamedRoute { name, to, method } => {
                let arguments = json!({ "type": "route", "name": name, "to": to, "method": method });
                offer(format!("Generate route {name} to {to}"), "Generate route", "generate", arguments)
            }
            Intent::GenerateProperty { model, attribute } => {
                let arguments = json!({ "type": "property", "name": model, "attributes": [attribute] });
                offer(format!("Generate column {attribute} for {model}"), "Generate column", "generate", arguments)
            }
            Intent::GenerateSpec { subject, name } => {
                let kind = if subject == Subject::Model { "model" } else { "controller" };
                let arguments = json!({ "type": "test", "kind": kind, "name": name });
                offer(format!("Generate spec for {name}"), "Generate spec", "generate", arguments)
            }
            Intent::RunSpecFile { path } => {
                run(format!("Run spec {}", path.rsplit('/').next().unwrap_or_default()), "Run spec", path)
            }
            Intent::RunSuite { path, line, title } => {
                run(format!("Run suite \"{title}\""), "Run suite", format!("{path}:{line}"))
            }
            Intent::RunCase { path, line, title } => {
                run(format!("Run case \"{title}\""), "Run case", format!("{path}:{line}"))
            }
            Intent::MigrateToLatest => {
                offer("Migrate to latest".into(), "Migrate to latest", "migrate", json!({ "action": "latest" }))
            }
        }
    }
}
