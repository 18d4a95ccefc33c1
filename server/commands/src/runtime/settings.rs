//! What the engine is told about an app, and what an app needs before it can start.

use std::{collections::BTreeMap, env, path::PathBuf, time::Duration};

use engine::EngineConfig;
use project::App;
use regex_lite::Regex;
use wheels::Options;

use crate::{Code, Context, Error, Result, home};

const IDLE_VARIABLE: &str = "WHEELS_LSP_IDLE_SECONDS";
pub const HOSTS_VARIABLE: &str = "WHEELS_LSP_HOSTS";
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
    let options = options(context)?;
    settings.sends_mail |= options.send_mail;
    settings.hosts = hosts(options.hosts)?;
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

/// The variable adds to those of the file, and wins.
fn hosts(mut hosts: BTreeMap<String, String>) -> Result<BTreeMap<String, String>> {
    for pair in env::var(HOSTS_VARIABLE).unwrap_or_default().split(',').filter(|pair| !pair.trim().is_empty()) {
        let (named, reached) = pair.split_once('=').unwrap_or((pair, ""));
        hosts.insert(named.trim().into(), reached.trim().into());
    }
    let address = Regex::new(r"^([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?$").expect("the pattern is valid");
    if hosts.iter().all(|(named, reached)| address.is_match(named) && address.is_match(reached)) {
        return Ok(hosts);
    }
    Err(Error::bad_input(
        format!("An entry of `hosts` in {}, or of {HOSTS_VARIABLE}, does not map one host to another.", Options::FILE),
        format!(
            r#"Write it as `hosts = {{ "db:5432" = "localhost:15432" }}`, or {HOSTS_VARIABLE}=db:5432=localhost:15432."#
        ),
    ))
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
    require_in_web_root(app, "Application.cfc", "the app cannot start")
}

pub fn require_front_controller(app: &App) -> Result<()> {
    require_in_web_root(app, "index.cfm", "no page can be served")
}

fn require_in_web_root(app: &App, name: &str, consequence: &str) -> Result<()> {
    let path = app.relative(&app.web_root().join(name)).unwrap_or_default();
    match app.find(&path) {
        Some(_) => Ok(()),
        None => Err(Error::new(
            Code::NoFramework,
            format!("{path} is missing, so {consequence}."),
            "Restore it from version control, or copy it from a new app.",
        )),
    }
}

pub fn options(context: &Context) -> Result<Options> {
    (*context.snapshot()?.options()).clone().map_err(|invalid| {
        let message = format!("{}:{}: {}", Options::FILE, invalid.place.line, invalid.reason);
        Error::bad_input(message, "Correct that line, and try again.")
    })
}
