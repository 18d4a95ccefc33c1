//! What the engine is told about an app, and what an app needs before it can start.

use std::{env, path::PathBuf, time::Duration};

use engine::EngineConfig;
use project::App;
use wheels::Options;

use crate::{Code, Context, Error, Result, home};

const IDLE_VARIABLE: &str = "WHEELS_LSP_IDLE_SECONDS";
const MAIL_VARIABLE: &str = "WHEELS_LSP_SEND_MAIL";

/// For the engine of `app`, or else the one that runs plain CFML.
pub fn settings(context: &Context, app: Option<&App>) -> Result<EngineConfig> {
    app.map(require_framework).transpose()?;
    unchecked_settings(context, app)
}

/// The same for an app that need not be able to start.
pub fn unchecked_settings(context: &Context, app: Option<&App>) -> Result<EngineConfig> {
    let mut settings = EngineConfig::new(engine_home()?);
    settings.idle = idle_time()?.unwrap_or(settings.idle);
    settings.sends_mail = env::var(MAIL_VARIABLE).is_ok_and(|value| value == "1" || value.eq_ignore_ascii_case("true"));
    let Some(app) = app else { return Ok(settings) };
    settings.sends_mail |= options(context)?.send_mail;
    let environments =
        [engine::chosen_environment(app.root()), wheels::Settings::of(app).text("environment").map(String::from)];
    settings.app = Some(engine::App {
        root: app.root().to_owned(),
        web_root: app.web_root(),
        is_production: environments.iter().flatten().any(|name| name.eq_ignore_ascii_case("production")),
        allow_production: context.consents_to_anything(),
    });
    Ok(settings)
}

pub fn engine_home() -> Result<PathBuf> {
    Ok(home()?.join("engine"))
}

fn idle_time() -> Result<Option<Duration>> {
    let Some(value) = env::var(IDLE_VARIABLE).ok().filter(|value| !value.is_empty()) else { return Ok(None) };
    match value.trim().parse() {
        Ok(seconds @ 1..) => Ok(Some(Duration::from_secs(seconds))),
        _ => Err(Error::bad_input(
            format!("{IDLE_VARIABLE} is `{value}`."),
            "Set it to a whole number above 0, or unset it.",
        )),
    }
}

pub fn require_framework(app: &App) -> Result<()> {
    let missing = |message: String, hint| Err(Error::new(Code::NoFramework, message, hint));
    let Some(framework) = app.framework() else {
        return missing(
            "Wheels is not installed in this app: it has neither vendor/wheels nor wheels.".into(),
            "Run `wheels-lsp install`.",
        );
    };
    if framework.join("Wirebox.cfc").exists() && app.find("vendor/wirebox").or(app.find("wirebox")).is_none() {
        return missing(
            "This version of Wheels needs WireBox, which is not in vendor/wirebox.".into(),
            "Run `box install`.",
        );
    }
    let entry = app.web_root().join("Application.cfc");
    if !entry.exists() {
        let message = format!("{} is missing, so the app cannot start.", app.relative(&entry).unwrap_or_default());
        return missing(message, "Restore it from version control, or copy it from a new app.");
    }
    Ok(())
}

pub fn options(context: &Context) -> Result<Options> {
    (*context.snapshot()?.options()).clone().map_err(|invalid| {
        let message = format!("{}:{}: {}", Options::FILE, invalid.place.line, invalid.reason);
        Error::bad_input(message, "Correct that line, and try again.")
    })
}
