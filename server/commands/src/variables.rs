//! The environment variables that the app's start-up code reads.

use engine::Variables;
use project::{App, Folder};
use syntax::{Kind, Node, Role};
use wheels::Snapshot;

const EXAMPLE_FILE: &str = ".env.example";

pub struct VariableRead {
    pub name: String,
    pub path: String,
    pub line: u32,
    /// Whether it is read from `this.env`, which holds `.env` and nothing of the process's environment.
    is_from_file: bool,
    /// Whether the code throws when it is not set.
    is_required: bool,
}

impl VariableRead {
    pub fn in_config(snapshot: &Snapshot) -> Vec<Self> {
        let files = snapshot.files_under(snapshot.app().folder(Folder::Config));
        files.iter().filter(|path| path.ends_with(".cfm")).flat_map(|path| Self::in_file(snapshot, path)).collect()
    }

    pub fn in_file(snapshot: &Snapshot, path: &str) -> Vec<Self> {
        let Some(source) = snapshot.source(path) else { return Vec::new() };
        let read = |node: Node| {
            let (name, is_from_file) = variable_of(node)?;
            let is_required = node.kind() != Kind::Call && !is_guarded(node);
            Some(Self { name, path: path.into(), line: source.place(node.span()).line, is_from_file, is_required })
        };
        source.root().descendants().filter(|node| node.role() != Role::Target).filter_map(read).collect()
    }

    /// Those that every start reads and that nothing sets, each name once.
    pub fn unset(snapshot: &Snapshot) -> Vec<Self> {
        let app = snapshot.app();
        let anywhere = Variables::of(app.root());
        let own_file = anywhere.get("WHEELS_ENV").map(|environment| format!(".env.{environment}"));
        let files = [Some(".env".into()), own_file].into_iter().flatten();
        let files: Vec<_> = files.map(|name: String| Variables::in_file(&app.absolute(&name))).collect();
        let mut unset: Vec<Self> = Vec::new();
        let paths = ["app.cfm", "environment.cfm", "settings.cfm"].map(|name| app.path_in(Folder::Config, name));
        for read in paths.iter().flat_map(|path| Self::in_file(snapshot, path)).filter(|read| read.is_required) {
            let places = if read.is_from_file { &files[..] } else { std::slice::from_ref(&anywhere) };
            let is_set = places.iter().any(|place| place.values_of(&read.name).next().is_some());
            if !is_set && !unset.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&read.name)) {
                unset.push(read);
            }
        }
        unset
    }

    pub fn how_to_set(&self, app: &App) -> String {
        match (app.absolute(".env").exists(), app.absolute(EXAMPLE_FILE).exists()) {
            (false, true) => format!("The app has no .env. Copy {EXAMPLE_FILE} to .env, and fill it in."),
            (false, false) => format!("The app has no .env. Create it, with a line such as `{}=…`.", self.name),
            (true, _) if self.is_from_file => {
                format!("Add `{}=…` to .env, which is all that `this.env` holds.", self.name)
            }
            (true, _) => format!("Add `{}=…` to .env, or set it in the shell.", self.name),
        }
    }
}

/// Every variable that the app's committed files name, sorted.
pub fn names(app: &App) -> Vec<String> {
    let in_code = VariableRead::in_config(&Snapshot::of(app.clone())).into_iter().map(|read| read.name);
    let in_servers = engine::ServerConfig::read(app.root()).into_iter().flat_map(|config| config.placeholders);
    let example = Variables::in_file(&app.absolute(EXAMPLE_FILE));
    let mut names: Vec<_> = in_code.chain(in_servers).chain(example.all().into_keys().map(String::from)).collect();
    names.sort();
    names.dedup();
    names
}

/// The variable's name, and whether it comes from `.env` alone.
fn variable_of(node: Node) -> Option<(String, bool)> {
    if let Some(call) = node.as_call() {
        let is_lookup = ["env", "getenv", "getSystemSetting"].iter().any(|name| call.name().eq_ignore_ascii_case(name));
        return Some((call.argument("name", 0).filter(|_| is_lookup)?.constant()?.to_string(), false));
    }
    let path = matches!(node.kind(), Kind::Member | Kind::Index).then(|| node.path())??;
    let (name, holder) = path.split_last()?;
    match &*holder.join(".").to_lowercase() {
        "this.env" | "application.env" => Some((name.to_string(), true)),
        "server.system.environment" => Some((name.to_string(), false)),
        _ => None,
    }
}

fn is_guarded(node: Node) -> bool {
    let gives_default = |outer: Node| ["?:", "??", "isNull"].iter().any(|name| outer.is_named(name));
    node.text().contains("?.")
        || node.is_in_try()
        || node.is_conditional()
        || node.enclosing_function().is_some()
        || node.ancestors().any(gives_default)
}
