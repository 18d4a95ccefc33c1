mod start;

use project::{Dependency, Folder, Layout};
use rules::Checker;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{BackendChoice, Cause, Snapshot};

use super::{datasources, dumps};
use crate::{
    Command, Context, Effect, Error, Output, Result, Style, Text, Verb, counted,
    runtime::{self, engine_home},
    setup::{Connection, connections},
    trash::Contents,
    variables::VariableRead,
    verb,
};

pub const COMMAND: Command = Command::new("doctor", "Check the app's set-up.", &[verb::<Doctor>()]);

/// Check that the app is set up correctly and starts. It changes no data.
///
/// For each problem, it gives the next step.
#[derive(Deserialize, JsonSchema)]
struct Doctor {
    /// Also list the checks that passed.
    #[serde(default)]
    verbose: bool,
    /// Start the app (the default).
    ///
    /// With --no-start, none of its code runs.
    start: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Note,
    Warning,
    Error,
}

#[derive(Serialize, JsonSchema)]
struct Check {
    name: &'static str,
    status: Status,
    message: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    hint: String,
}

#[derive(Serialize, JsonSchema)]
struct Health {
    checks: Vec<Check>,
    /// Whether each way of starting the app was tried.
    started: bool,
    #[serde(skip)]
    verbose: bool,
}

impl Verb for Doctor {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::ReadsDatabase;
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("v", "verbose")];
    const SHELL_FIELDS: &'static [&'static str] = &["verbose", "backend"];
    type Output = Health;

    fn run(self, context: &Context) -> Result<Health> {
        let snapshot = context.snapshot()?;
        let mut health = Health { checks: Vec::new(), started: false, verbose: self.verbose };
        health.layout(&snapshot);
        health.framework(&snapshot);
        health.schema(&snapshot);
        health.dependencies(&snapshot);
        health.mixins(&snapshot);
        if let Err(invalid) = Checker::new(&snapshot) {
            let Error { message, hint, .. } = invalid.into();
            health.add("settings", Status::Error, message, &hint);
        }
        let backend = context.backend().or(runtime::options(context).ok().and_then(|options| options.backend));
        let has_engine = backend == Some(BackendChoice::Server) || health.engine()?;
        if self.start == Some(false) {
            health.not_started("you asked for only its files to be checked", "");
        } else if !health.ok() {
            health.not_started("of an error above", "");
        } else if !has_engine {
            health.not_started("the engine is not installed", "");
        } else {
            health.start(context)?;
        }
        // The source only suggests what a start shows.
        if !health.started {
            health.datasources(&snapshot);
        }
        if !health.started || !health.ok() {
            health.variables(&snapshot);
        }
        health.agents(&snapshot)?;
        health.trash(context);
        Ok(health)
    }
}

impl Health {
    fn add(&mut self, name: &'static str, status: Status, message: impl Into<String>, hint: &str) {
        self.checks.push(Check { name, status, message: message.into(), hint: hint.into() });
    }

    fn layout(&mut self, snapshot: &Snapshot) {
        let app = snapshot.app();
        let entry = if app.layout() == Layout::Nested { "public/Application.cfc" } else { "Application.cfc" };
        let (config, front) = (snapshot.config(), entry.replace("Application.cfc", "index.cfm"));
        let start_up = ["routes.cfm", "settings.cfm"].map(|name| app.path_in(Folder::Config, name));
        let needed =
            [entry, &front, &config.controllers[0], &config.models[0], &config.views, &start_up[0], &start_up[1]];
        for path in needed {
            match snapshot.find(path) {
                None => self.add(
                    "layout",
                    Status::Error,
                    format!("{path} is missing."),
                    "Restore it, or copy it from a new app.",
                ),
                Some(found) if start_up.iter().any(|it| it == path) && !snapshot.parses(&found) => {
                    self.add(
                        "layout",
                        Status::Error,
                        format!("{path} does not parse."),
                        "`wheels-lsp validate` shows where.",
                    );
                }
                Some(_) => {}
            }
        }
        if self.checks.is_empty() {
            self.add("layout", Status::Ok, "The folders and start-up files are there.", "");
        }
        if snapshot.files_under(app.folder(Folder::Tests)).is_empty() {
            self.add("layout", Status::Note, "The app has no tests.", "`wheels-lsp generate test` writes one.");
        }
    }

    fn framework(&mut self, snapshot: &Snapshot) {
        let app = snapshot.app();
        match runtime::require_framework(app) {
            // The layout check has the missing entry point.
            Err(Error { message, hint, .. }) if !message.contains("Application.cfc") => {
                self.add("framework", Status::Error, message, &hint);
            }
            _ => self.add("framework", Status::Ok, format!("Wheels {} is installed.", super::info::version(app)), ""),
        }
        let has = |paths: &[&str]| paths.iter().any(|path| snapshot.find(path).is_some());
        if has(&["vendor/wheels/Testbox.cfc"]) && !has(&["vendor/wheels/wheelstest", "vendor/testbox", "testbox"]) {
            let message = "The specs of this version of Wheels need TestBox, which is not in vendor/testbox.";
            self.add("framework", Status::Warning, message, "Run `box install`.");
        }
    }

    fn variables(&mut self, snapshot: &Snapshot) {
        let unset = VariableRead::unset(snapshot);
        let Some(first) = unset.first() else { return };
        let names: Vec<_> = unset.iter().map(|read| format!("{} ({}:{})", read.name, read.path, read.line)).collect();
        let message =
            format!("The app reads {} that nothing sets: {}.", counted(names.len(), "variable"), names.join(", "));
        self.add("variables", Status::Error, message, &first.how_to_set(snapshot.app()));
    }

    fn datasources(&mut self, snapshot: &Snapshot) {
        const PLACES: &str = "in config/app.cfm, lucee.json or CFConfig.json";
        let server = match engine::ServerConfig::read(snapshot.app().root()) {
            Ok(server) => server,
            Err(error) => {
                let Error { message, hint, .. } = runtime::explain(error, Some(snapshot.app()));
                return self.add("datasource", Status::Error, message, &hint);
            }
        };
        let Some(name) = datasources::in_use(snapshot) else {
            return self.add(
                "datasource",
                Status::Note,
                "The datasource's name is computed, so it was not checked.",
                "",
            );
        };
        let in_code = datasources::in_code(snapshot);
        for (name, needed_by) in [(name.clone(), "`migrate`"), (format!("{name}_test"), "`test`")] {
            let is_it = |other: &String| other.eq_ignore_ascii_case(&name);
            let (status, message, hint) = match server.unusable.iter().find(|(other, _)| is_it(other)) {
                _ if in_code.iter().flatten().chain(server.datasources.keys()).any(is_it) => {
                    (Status::Ok, format!("`{name}` is defined."), String::new())
                }
                Some((_, cause)) => {
                    (Status::Warning, format!("`{name}` is incomplete: {cause}."), "Complete its definition.".into())
                }
                None if in_code.contains(&None) => {
                    (Status::Note, format!("`{name}` may be among those whose names are computed."), String::new())
                }
                None => {
                    let hint = format!("A server may define it itself, but {needed_by} needs it {PLACES}.");
                    (Status::Warning, format!("`{name}` is not defined in the app's files."), hint)
                }
            };
            self.add("datasource", status, message, &hint);
        }
    }

    fn schema(&mut self, snapshot: &Snapshot) {
        match snapshot.schema_file() {
            Some(file) => match &file.fault {
                Some(fault) => {
                    let hint = "Save the tables there as plain SQL, or run `wheels-lsp db dump`.";
                    self.add("schema", Status::Warning, format!("{} {fault}.", file.path), hint);
                }
                None => {
                    let tables = counted(file.schema().tables.len(), "table");
                    self.add("schema", Status::Ok, format!("{} describes {tables}.", file.path), "");
                }
            },
            None if snapshot.migrations().is_empty() => {
                let hint =
                    "Run `wheels-lsp db dump` to write a schema file, so that columns can be completed and checked.";
                self.add("schema", Status::Note, "The app has no migrations and no schema file.", hint);
            }
            None => {}
        }
        if let Some(dumps::Dump { path, tables, gained_models }) = dumps::unused(snapshot) {
            let (status, gain) = match gained_models {
                0 => (Status::Note, String::new()),
                count => (Status::Warning, format!(" It has the columns of {}.", counted(count, "more model"))),
            };
            let message = format!("{path} describes {}, and is not used.{gain}", counted(tables, "table"));
            self.add("schema", status, message, &format!("Add `schema = {path:?}` at the top of wheels-lsp.toml."));
        }
    }

    fn dependencies(&mut self, snapshot: &Snapshot) {
        let mixins = snapshot.mixins();
        let plugins = mixins.gaps.iter().filter_map(|gap| match &gap.cause {
            Cause::PluginNotInstalled(name) => Some(format!("the plugin {name}")),
            _ => None,
        });
        // CommandBox notes the folder of whatever it has installed in an app. Its own modules and Lucee's
        // extensions go elsewhere.
        let is_absent = |dependency: &Dependency| {
            let folders = ["", "plugins/", "vendor/", "modules/"].map(|folder| format!("{folder}{}", dependency.name));
            dependency.folder.is_none()
                && !dependency.is_wheels()
                && !dependency.name.starts_with("commandbox-")
                && !dependency.wanted.starts_with("lex:")
                && folders.iter().all(|folder| snapshot.find(folder).is_none())
        };
        let others = snapshot.app().dependencies().unwrap_or_default().into_iter().filter(is_absent);
        for name in plugins.chain(others.map(|dependency| dependency.name)) {
            let message = format!("box.json lists {name}, which is not installed.");
            self.add("packages", Status::Warning, message, "Run `box install`.");
        }
    }

    fn mixins(&mut self, snapshot: &Snapshot) {
        const HOOKS: [&str; 4] = ["onPluginLoad", "onPluginActivate", "register", "boot"];
        let mixins = snapshot.mixins();
        // Wheels unpacks a plugin's zip under its name in lower case, perhaps beside a copy with capitals.
        let package = |path: &str| path.split('/').take(2).collect::<Vec<_>>().join("/");
        for (at, mixin) in mixins.all.iter().enumerate().filter(|(_, it)| !HOOKS.contains(&it.definition.name())) {
            let (name, own) = (mixin.definition.name(), package(&mixin.definition.source.path));
            let meets = |one: &String, other: &String| {
                ![one, other].contains(&&"none".into()) && (one == other || one == "global" || other == "global")
            };
            let rival = mixins.all[..at].iter().find(|other| {
                other.definition.function().is_named(name)
                    && !package(&other.definition.source.path).eq_ignore_ascii_case(&own)
                    && other.targets.iter().any(|one| mixin.targets.iter().any(|other| meets(one, other)))
            });
            if let Some(rival) = rival {
                let message = format!("{} and {own} both add `{name}`.", package(&rival.definition.source.path));
                self.add("packages", Status::Warning, message, "The one that loads last wins.");
            }
        }
    }

    /// Whether the engine's jars are there.
    fn engine(&mut self) -> Result<bool> {
        match engine::working_java() {
            Ok(java) => self.add("java", Status::Ok, format!("Java is {}.", java.display()), ""),
            Err(error) => {
                let Error { message, hint, .. } = runtime::explain(error, None);
                self.add("java", Status::Error, message, &hint);
            }
        }
        let (lucee, is_installed) = (format!("Lucee {}", engine::LUCEE_VERSION), engine::is_installed(&engine_home()?));
        let message = format!("{lucee} is {}.", if is_installed { "installed" } else { "not installed yet" });
        match (is_installed, engine::can_fetch()) {
            (true, _) => self.add("engine", Status::Ok, message, ""),
            (false, true) => self.add("engine", Status::Note, message, "Run `wheels-lsp engine install`."),
            (false, false) => self.add("engine", Status::Error, message, &runtime::without_maven()),
        }
        Ok(is_installed)
    }

    fn agents(&mut self, snapshot: &Snapshot) -> Result<()> {
        const SET_UP: &str = "Run `wheels-lsp setup`.";
        for (client, connection) in connections(snapshot.app().root())? {
            match connection {
                Connection::Connected => self.add("mcp", Status::Ok, format!("{client} is connected."), ""),
                Connection::Absent => self.add("mcp", Status::Note, format!("{client} is not connected."), SET_UP),
                Connection::Stale => {
                    self.add("mcp", Status::Warning, format!("The `wheels` entry of {client} is not current."), SET_UP)
                }
                Connection::Faulty(problem) => {
                    let message = format!("{}:{}: {}", problem.path, problem.line, problem.message);
                    self.add("mcp", Status::Warning, message, "`wheels-lsp setup --check` says more.");
                }
            }
        }
        Ok(())
    }

    fn trash(&mut self, context: &Context) {
        let (own, all) = match (Contents::read(context, false), Contents::read(context, true)) {
            (Ok(own), Ok(all)) => (own, all),
            (Err(error), _) | (_, Err(error)) => {
                return self.add("trash", Status::Warning, error.message, "Check the permissions there.");
            }
        };
        if own.is_empty() {
            self.add("trash", Status::Ok, "This app's trash is empty (0 bytes).", "");
        } else {
            let message = format!("This app's trash holds {}.", own.amount());
            self.add("trash", Status::Note, message, "`wheels-lsp trash empty` empties it.");
        }
        if all.file_count() > own.file_count() {
            let message = format!("The trash of all apps holds {}.", all.amount());
            self.add("trash", Status::Note, message, "`wheels-lsp trash empty --all` empties it.");
        }
    }

    fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

impl Output for Health {
    fn summary(&self) -> String {
        match (self.count(Status::Error), self.count(Status::Warning)) {
            (0, 0) if self.started => "Healthy.".into(),
            (0, 0) => "No fault was found, but the app was not started.".into(),
            (errors, warnings) => format!("{}, {}.", counted(errors, "error"), counted(warnings, "warning")),
        }
    }

    fn ok(&self) -> bool {
        self.count(Status::Error) == 0
    }

    fn write(&self, text: &mut Text) {
        let shows_all = self.verbose || self.checks.iter().all(|check| check.status < Status::Warning);
        for check in self.checks.iter().filter(|check| shows_all || check.status != Status::Ok) {
            let (style, word) = match check.status {
                Status::Ok => (Style::Good, "ok"),
                Status::Note => (Style::Faint, "note"),
                Status::Warning => (Style::Warning, "warning"),
                Status::Error => (Style::Bad, "error"),
            };
            let line = format!("{:12}{} {}", check.name, check.message, check.hint);
            text.span(style, format!("{word:9}")).line(Style::Plain, line.trim_end());
        }
        text.line(Style::Strong, self.summary());
    }
}
