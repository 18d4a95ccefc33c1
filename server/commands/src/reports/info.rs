use project::{App, Layout};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Setting;

use super::datasources;
use crate::{Command, Context, Effect, Output, Result, Style, Text, Verb, verb};

pub const COMMAND: Command = Command::new("info", "Summarise the app's version, settings and size.", &[verb::<Info>()]);

/// Show the app's Wheels version, environment, datasource and numbers of routes, models, controllers and migrations.
#[derive(Deserialize, JsonSchema)]
struct Info {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Facts {
    version: &'static str,
    name: String,
    root: std::path::PathBuf,
    wheels_version: String,
    wheels_installed: bool,
    layout: &'static str,
    /// `None` when it is computed, as is `datasource`.
    environment: Option<String>,
    datasource: Option<String>,
    env_file: bool,
    routes: usize,
    routes_complete: bool,
    models: usize,
    controllers: usize,
    migrations: usize,
}

/// For an app whose `environment.cfm` asks `env("WHEELS_ENV", "development")`.
fn from_variable(snapshot: &wheels::Snapshot) -> Option<String> {
    let app = snapshot.app();
    let source = snapshot.source(&app.path_in(project::Folder::Config, "environment.cfm"))?;
    let text = |call: &syntax::Call, name, position| Some(call.argument(name, position)?.constant()?.to_string());
    let asks = |call: &syntax::Call| call.is_named("env") && text(call, "name", 0).as_deref() == Some("WHEELS_ENV");
    let call = source.calls().find(asks)?;
    engine::chosen_environment(app.root()).or_else(|| text(&call, "defaultValue", 1).filter(|name| !name.is_empty()))
}

/// `4.0.5`, or `4.x` when nothing on disk has the release number.
pub fn version(app: &App) -> String {
    app.wheels_version().map_or_else(|| format!("{}.x", app.wheels_major()), |version| version.to_string())
}

impl Verb for Info {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    type Output = Facts;

    fn run(self, context: &Context) -> Result<Facts> {
        let snapshot = context.snapshot()?;
        let (app, routes) = (snapshot.app(), snapshot.routes());
        Ok(Facts {
            version: env!("CARGO_PKG_VERSION"),
            name: app.root().file_name().unwrap_or_default().to_string_lossy().into(),
            root: app.root().into(),
            wheels_version: version(app),
            wheels_installed: app.framework().is_some(),
            layout: if app.layout() == Layout::Nested { "app" } else { "flat" },
            environment: match snapshot.config().settings.get("environment") {
                // It brings in `.env.production`, whatever the source sets.
                _ if engine::chosen_environment(app.root()).as_deref() == Some("production") => {
                    Some("production".into())
                }
                Some(Setting::Text(name)) => Some(name.clone()),
                Some(_) => from_variable(&snapshot),
                None => Some("development".into()),
            },
            datasource: datasources::in_use(&snapshot),
            env_file: app.absolute(".env").exists(),
            routes: routes.all.len(),
            routes_complete: routes.complete,
            models: snapshot.model_names().len(),
            controllers: snapshot.controller_names().len(),
            migrations: snapshot.migrations().len(),
        })
    }
}

impl Output for Facts {
    fn summary(&self) -> String {
        format!("{} is on Wheels {}.", self.name, self.wheels_version)
    }

    fn write(&self, text: &mut Text) {
        let or_computed = |value: &Option<String>| value.clone().unwrap_or_else(|| "(computed)".into());
        let noting = |is_plain: bool, note: &'static str| if is_plain { "" } else { note };
        let rows = [
            ("wheels-lsp", self.version.into()),
            ("Project", self.root.display().to_string()),
            ("Wheels", format!("{}{}", self.wheels_version, noting(self.wheels_installed, " (not installed)"))),
            ("Layout", self.layout.into()),
            ("Environment", or_computed(&self.environment)),
            ("Database", or_computed(&self.datasource)),
            ("Env file", if self.env_file { ".env" } else { "none" }.into()),
            ("Routes", format!("{}{}", self.routes, noting(self.routes_complete, " (some may be unknown)"))),
            ("Models", self.models.to_string()),
            ("Controllers", self.controllers.to_string()),
            ("Migrations", self.migrations.to_string()),
        ];
        for (label, value) in rows {
            text.span(Style::Strong, format!("{:13}", format!("{label}:"))).line(Style::Plain, value);
        }
    }
}
