//! What the app passes to `set()` in `config/`, for the environment that it names.

use std::borrow::Cow;

use project::{App, Folder, Inflector};
use syntax::{Kind, Node, Role};

use crate::Snapshot;

/// Includes are followed this deep, which also ends a file that includes itself.
const INCLUDE_DEPTH: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Setting {
    Text(String),
    Struct(Vec<(String, String)>),
    /// Computed, or set under a condition.
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings {
    /// In the order that they are set.
    values: Vec<(String, Setting)>,
    /// Irregular words that are added to the framework's struct in place.
    added_irregulars: Vec<(String, String)>,
}

impl Settings {
    /// As they are on disk, which is what an engine runs.
    pub fn of(app: &App) -> Self {
        Self::read(&Snapshot::of(app.clone()))
    }

    pub(crate) fn read(snapshot: &Snapshot) -> Self {
        let app = snapshot.app();
        let mut settings = Self::default();
        for name in ["environment.cfm", "settings.cfm"] {
            settings.include(&app.path_in(Folder::Config, name), snapshot, 0);
        }
        let environment = settings.text("environment").unwrap_or("development").to_owned();
        settings.include(&app.path_in(Folder::Config, &format!("{environment}/settings.cfm")), snapshot, 0);
        settings
    }

    /// `None` when the framework's default applies.
    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.values.iter().rev().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// `None` when it is not set, or not known.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Setting::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.text(name).map(|text| ["true", "yes", "1"].iter().any(|truth| text.eq_ignore_ascii_case(truth)))
    }

    pub fn inflector(&self) -> Inflector {
        let mut inflector = Inflector::default();
        if let Some(list) = self.text("uncountables") {
            inflector.uncountables = list.split(',').map(|word| word.trim().into()).collect();
        }
        if let Some(Setting::Struct(pairs)) = self.get("irregulars") {
            inflector.irregulars = pairs.clone();
        }
        inflector.irregulars.splice(..0, self.added_irregulars.iter().cloned());
        inflector
    }

    /// False when the app computes its words, so that [`Settings::inflector`] may differ from the running app.
    pub fn knows_inflection(&self) -> bool {
        ["irregulars", "uncountables"].iter().all(|name| self.get(name) != Some(&Setting::Unknown))
    }

    fn include(&mut self, path: &str, snapshot: &Snapshot, depth: usize) {
        let Some(file) = snapshot.find(path).and_then(|path| snapshot.source(&path)).filter(|_| depth <= INCLUDE_DEPTH)
        else {
            return;
        };
        for node in file.root().own_descendants() {
            if let Some(template) = node.included_template().and_then(Node::constant) {
                let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
                let path = template.strip_prefix('/').map_or_else(|| format!("{folder}/{template}"), String::from);
                self.include(&path, snapshot, depth + 1);
            } else {
                self.record(node);
            }
        }
    }

    fn record(&mut self, node: Node) {
        let value = |value: Node| if node.is_conditional() { Setting::Unknown } else { constant(value) };
        if let Some(call) = node.as_call().filter(|call| call.is_named("set") && call.is_on_self()) {
            let settings = call.arguments().filter(|_| call.named("functionName").is_none());
            self.values
                .extend(settings.filter_map(|argument| Some((argument.name()?.into(), value(argument.value())))));
        } else if node.kind() == Kind::Assign
            && let Some([scope, wheels, name, rest @ ..]) = node.child(Role::Target).and_then(Node::path).as_deref()
            && scope.eq_ignore_ascii_case("application")
            && wheels.trim_start_matches('$').eq_ignore_ascii_case("wheels")
        {
            match (rest, node.child(Role::Value).map_or(Setting::Unknown, value)) {
                ([], value) => self.values.push((name.to_string(), value)),
                ([word], Setting::Text(plural)) if name.eq_ignore_ascii_case("irregulars") => {
                    self.added_irregulars.push((word.to_string(), plural));
                }
                _ => self.values.push((name.to_string(), Setting::Unknown)),
            }
        }
    }
}

fn constant(node: Node) -> Setting {
    if node.kind() != Kind::Struct {
        return node.constant().map(Cow::into_owned).map_or(Setting::Unknown, Setting::Text);
    }
    let entries = node.entries().map(|entry| Some((entry.name()?.into(), entry.value().constant()?.into())));
    entries.collect::<Option<_>>().map_or(Setting::Unknown, Setting::Struct)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn settings(files: &[(&str, &str)]) -> Settings {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("config/testing")).unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join("config").join(name), text).unwrap());
        Settings::of(&App::at(folder.path()).unwrap())
    }

    #[test]
    fn the_environment_has_the_last_word() {
        let settings = settings(&[
            ("environment.cfm", "<cfset set(environment='testing')>"),
            (
                "settings.cfm",
                "<cfscript>set(a='1'); set(b=env('B')); // set(c='no')\n include 'settings.cfm';</cfscript>",
            ),
            ("testing/settings.cfm", "<cfscript>SET(A='2'); if (x) set(d=true);</cfscript>"),
        ]);
        assert_eq!(settings.text("a"), Some("2"));
        assert_eq!([settings.get("b"), settings.get("c")], [Some(&Setting::Unknown), None]);
        assert_eq!(settings.flag("d"), None);
    }

    #[test]
    fn the_app_can_replace_or_extend_the_irregulars() {
        let code =
            r#"<cfscript>set(irregulars = {"Goose": "geese"}); application.$wheels.irregulars.ox = "oxes";</cfscript>"#;
        let inflector = settings(&[("settings.cfm", code)]).inflector();
        assert_eq!(["Goose", "Ox", "Person"].map(|name| inflector.table_name(name)), ["geese", "oxes", "persons"]);
    }
}
