use minijinja::context;
use schemars::JsonSchema;
use serde::Deserialize;

use super::skeleton;
use crate::{Changes, Code, Context, Effect, Error, Result, Verb, install::FrameworkSource};

/// Create a Wheels 4 app on SQLite, in a new folder.
///
/// Wheels is copied from WHEELS_FRAMEWORK_PATH, the current app or the official CLI's installation. If there is no
/// copy, it is downloaded.
#[derive(Deserialize, JsonSchema)]
pub struct CreateApp {
    /// The name of the app and of its folder.
    #[schemars(regex(pattern = r"^[A-Za-z][\w-]*$"))]
    name: String,
    /// The dev server's port.
    ///
    /// The official CLI's `wheels start` uses it.
    #[serde(default = "default_port")]
    port: u16,
    /// The datasource's name. By default, the app's.
    datasource: Option<String>,
    /// Saved in .env. By default, a random one.
    ///
    /// It is the password for reloading the app from a URL.
    reload_password: Option<String>,
    /// Define SQLite datasources.
    ///
    /// Pass --no-sqlite to define your own.
    #[serde(default = "yes")]
    sqlite: bool,
    /// Let the official CLI open a browser when it starts the dev server.
    #[serde(default = "yes")]
    open_browser: bool,
    /// Not supported. A new app uses SQLite, and you can change its datasource afterwards.
    #[serde(default)]
    setup_h2: bool,
}

fn default_port() -> u16 {
    8080
}

fn yes() -> bool {
    true
}

impl Verb for CreateApp {
    const NAME: &'static str = "app";
    const ALIASES: &'static [&'static str] = &["a"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const SHELL_FIELDS: &'static [&'static str] = &["open_browser", "setup_h2"];
    const EXAMPLE: &'static [&'static str] = &["shop"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let Self { name, port, datasource, reload_password, sqlite, open_browser, setup_h2 } = self;
        if setup_h2 {
            return Err(Error::bad_input(
                "A new app cannot be set up with H2 for you.",
                "Leave the flag out for SQLite, or pass --no-sqlite and define the datasources in config/app.cfm.",
            ));
        }
        check_name("app", &name)?;
        if project::device_in(&name).is_some() {
            return Err(Error::bad_input(
                format!("Windows reserves the name `{name}` for a device."),
                "Choose another name.",
            ));
        }
        let datasource = datasource.unwrap_or_else(|| name.to_lowercase());
        check_name("datasource", &datasource)?;
        if !(1..u16::MAX).contains(&port) {
            return Err(Error::bad_input(format!("{port} cannot be the port."), "Choose one from 1 to 65534."));
        }
        let password = reload_password.map_or_else(random_password, checked_password)?;

        let parent = project::real_path(context.directory()).map_err(|error| {
            Error::bad_input(format!("{}: {error}.", context.directory().display()), "Name a folder that exists.")
        })?;
        let root = parent.join(&name);
        context.recover_files(&root)?;
        if root.exists() && root.read_dir().map_or(true, |mut entries| entries.next().is_some()) {
            let message = format!("{} already exists and is not empty.", root.display());
            return Err(Error::new(Code::Conflict, message, "Choose another name."));
        }

        let source = FrameworkSource::for_new_app(context)?;
        let framework = source.folder(context)?;
        context.change_files(&root, |plan| {
            plan.create(".env", format!("WHEELS_RELOAD_PASSWORD={password}\n"), false)?;
            for (path, content) in skeleton::files(&context! { name => &name, port, datasource, sqlite, open_browser })
            {
                plan.create(&path, content, false)?;
            }
            plan.copy_folder(&framework, "vendor/wheels")?;
            plan.note(format!("This is {source}."));
            plan.note(format!(
                "Next: cd {name}, then `wheels-lsp serve`, or add pages with `wheels-lsp generate scaffold Post title`."
            ));
            Ok(())
        })
    }
}

fn check_name(kind: &str, name: &str) -> Result<()> {
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_'));
    if is_plain && name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return Ok(());
    }
    let hint =
        "Use a letter, then letters, digits, `-` or `_`. To create the app elsewhere, pass that folder as --root.";
    Err(Error::bad_input(format!("`{name}` cannot be the {kind}'s name."), hint))
}

fn checked_password(password: String) -> Result<String> {
    // The readers of .env disagree on quotes and spaces.
    match password.contains(|letter: char| letter.is_whitespace() || matches!(letter, '"' | '\'')) {
        true => Err(Error::bad_input(
            "The reload password holds a quote or white space.",
            "Choose a password without them.",
        )),
        false => Ok(password),
    }
}

fn random_password() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| {
        Error::new(Code::Failed, format!("No random password could be made: {error}."), "Pass --reload-password.")
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
