//! What an app has to offer for a verb's argument, so that it can be picked instead of typed.

use codegen::attribute::Type;
use serde::Serialize;
use serde_json::{Map, Value};
use wheels::{FileKind, Snapshot, specs};

use crate::{generate, install, migrate::last_seen};

const NEWEST_MAJOR: u32 = 4;
#[rustfmt::skip]
const DESTROYED: &[&str] =
    &["resource", "api-resource", "admin", "model", "controller", "view", "route", "test", "helper"];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    /// Suggestions: the verb may take other values too.
    pub values: Vec<Choice>,
    /// For words of the form `name:type`.
    pub types: Vec<&'static str>,
    /// Those of `types` that are followed by a list of values, as in `status:enum:draft,live`.
    pub types_with_values: Vec<&'static str>,
    /// The earlier answers leave it without a meaning.
    pub is_needless: bool,
    /// The verb cannot do without it, whatever its schema says.
    pub is_needed: bool,
}

#[derive(Serialize)]
pub struct Choice {
    pub label: String,
    pub description: String,
}

/// Whether an option shapes a terminal's output, or is there only for scripts that were written for another program.
pub fn is_for_shells(verb: &str, field: &str) -> bool {
    match field {
        "setup_h2" | "open_browser" | "detach" | "watch" | "reporter" | "ci" | "core" | "base_path" => true,
        "format" | "output" => verb != "inspect schema",
        "subcommand" => verb == "upgrade",
        "follow" => verb == "deploy",
        _ => false,
    }
}

/// `verb` is like `generate model`, and `answers` are the arguments that were given before `field`.
pub fn choices(snapshot: &Snapshot, verb: &str, field: &str, answers: &Map<String, Value>) -> Choices {
    let answer = |name: &str| answers.get(name).and_then(Value::as_str).unwrap_or_default();
    let values = match (verb, field) {
        (_, "attributes") => {
            return Choices { types: Type::names(), types_with_values: vec!["enum"], ..Choices::default() };
        }
        ("destroy", "action") if answer("type") != "view" => {
            return Choices { is_needless: true, ..Choices::default() };
        }
        ("destroy", "type") => plain(DESTROYED.iter().copied()),
        ("destroy", "name") => match answer("type") {
            "view" | "controller" => names_of(snapshot, "controller"),
            "route" => names_of(snapshot, "route"),
            "helper" => Vec::new(),
            _ => names_of(snapshot, "model"),
        },
        ("destroy", "action") => {
            let folder = format!("{}/", answer("name").to_lowercase());
            plain(views(snapshot).iter().filter_map(|view| view.strip_prefix(&folder)))
        }
        (_, "belongs_to" | "has_many" | "has_one") => names_of(snapshot, "model"),
        ("generate property" | "generate admin" | "inspect model", "name") => names_of(snapshot, "model"),
        ("generate policy" | "generate many-to-many", "name" | "other") => names_of(snapshot, "model"),
        ("generate snippets", "name") => plain(generate::pattern_names()),
        ("generate route", "method") => plain(generate::METHODS),
        ("upgrade" | "upgrade check" | "upgrade apply" | "fix", "to") => later_majors(snapshot),
        ("install", "wheels") => plain(install::known_releases()),
        ("generate view" | "inspect controller", "name") => names_of(snapshot, "controller"),
        ("generate test" | "references", "name") | ("rename", "old") => names_of(snapshot, answer("kind")),
        ("generate route", "to") => names_of(snapshot, "action"),
        ("inspect schema", "name") => plain(snapshot.schema().tables.iter().map(|table| &table.name)),
        ("inspect file", "name") | (_, "targets") => plain(snapshot.files()),
        ("test", "filter") => plain(specs::files(snapshot)),
        ("request" | "trace", "method") => plain(["GET", "POST", "PUT", "PATCH", "DELETE"]),
        ("request" | "trace", "url") => plain(ide::overview::routes(snapshot).into_iter().filter_map(|row| row.page)),
        (_, "rules") => plain(rules::all().map(|rule| rule.name)),
        (_, "version") if verb.starts_with("migrate ") => versions(snapshot, verb),
        _ => Vec::new(),
    };
    Choices { values, is_needed: verb == "destroy", ..Choices::default() }
}

fn plain(labels: impl IntoIterator<Item = impl Into<String>>) -> Vec<Choice> {
    let mut seen = std::collections::HashSet::new();
    let labels = labels.into_iter().map(Into::into).filter(|label: &String| seen.insert(label.clone()));
    labels.map(|label| Choice { label, description: String::new() }).collect()
}

fn later_majors(snapshot: &Snapshot) -> Vec<Choice> {
    plain((snapshot.app().wheels_major().max(2)..=NEWEST_MAJOR).rev().map(|major| major.to_string()))
}

/// Spelt as `references` and `rename` take them.
fn names_of(snapshot: &Snapshot, kind: &str) -> Vec<Choice> {
    let models = || snapshot.model_names().into_iter().map(|name| snapshot.model(&name));
    let mut names = Vec::new();
    match kind {
        "model" => names = snapshot.model_names(),
        "controller" => names.extend(snapshot.controller_names().iter().map(|name| name.replace('.', "/"))),
        "route" => names.extend(snapshot.routes().names().map(String::from)),
        "view" => names = views(snapshot),
        "action" => snapshot.controller_names().iter().for_each(|name| {
            names.extend(snapshot.controller(name).actions().map(|action| format!("{name}#{}", action.name())));
        }),
        "column" => models().for_each(|model| {
            names.extend(model.properties.iter().map(|own| format!("{}.{}", model.name, own.name)));
        }),
        "association" => models().for_each(|model| {
            names.extend(model.associations.iter().map(|own| format!("{}.{}", model.name, own.name.text)));
        }),
        _ => {}
    }
    plain(names)
}

/// Like `posts/_form`.
fn views(snapshot: &Snapshot) -> Vec<String> {
    let folder = snapshot.config().views.len() + 1;
    let is_view = |path: &&String| matches!(snapshot.kind_of(path), FileKind::View { .. } | FileKind::Partial { .. });
    let name = |path: &String| Some(path.get(folder..)?.rsplit_once('.')?.0.to_owned());
    snapshot.files().iter().filter(is_view).filter_map(name).collect()
}

/// Newest first.
fn versions(snapshot: &Snapshot, verb: &str) -> Vec<Choice> {
    let (files, applied) = (snapshot.migrations(), last_seen::read(snapshot.app()));
    if verb == "migrate forget" {
        return plain(
            applied.into_iter().flatten().filter(|version| files.iter().all(|file| file.version != *version)),
        );
    }
    let choice = |file: &project::MigrationFile| {
        let state = match applied.as_ref().map(|applied| applied.contains(&file.version)) {
            Some(true) => " (applied)",
            Some(false) => " (pending)",
            None => "",
        };
        Choice { label: file.version.clone(), description: format!("{}{state}", file.name) }
    };
    let none = Choice { label: "0".into(), description: "Before the first migration".into() };
    files.iter().rev().map(choice).chain((verb == "migrate to").then_some(none)).collect()
}
