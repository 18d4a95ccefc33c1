use wheels::Plugin;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "legacy-plugin",
    severity: Severity::Warning,
    doc: "A plugin was written for an older Wheels, whose internals it may use. \
          Wheels 4 still loads `plugins/`, but replaces it with packages in `vendor/`.",
    example: Example { within: "plugins/Shout/Shout.cfc", wrong: "component {\n}", right: "" },
    runs: Runs::OnlyOnUpgradeTo(&[V2, V3, V4]),
    reads_any_text: true,
    check,
    ..Rule::DEFAULT
};

/// The plugins of Wheels 1 whose work Wheels 2 does itself, each with what took its place.
const TAKEN_IN: [(&str, &str); 3] =
    [("DBMigrate", "the migrator"), ("ColdRoute", "`mapper()`"), ("CsrfProtection", "`protectsFromForgery()`")];

fn check(check: &Check, found: &mut Findings) {
    if !check.is_plugin() {
        return;
    }
    let plugins = check.snapshot.plugins();
    let Some(Plugin { name, .. }) = plugins.iter().find(|it| main_file(it) == &*check.source.path) else { return };
    let message = match successor_of(name) {
        Some(successor) => format!("Remove the plugin `{name}`. From Wheels 2, {successor} does its work."),
        None => format!("Find a release of the plugin `{name}` that is made for Wheels {}, or remove it.", check.major),
    };
    found.add(Span::default(), message);
}

/// Its first component, or its zip where that cannot be read.
pub fn main_file(plugin: &Plugin) -> &str {
    plugin.entry_points.first().unwrap_or(&plugin.path)
}

/// Whether the file is part of a plugin that is to be removed, whose faults nobody need mend.
pub fn is_in_obsolete_plugin(check: &Check) -> bool {
    let holds_file =
        |plugin: &Plugin| check.source.path.strip_prefix(&plugin.path).is_some_and(|it| it.starts_with('/'));
    check.snapshot.plugins().iter().any(|plugin| successor_of(&plugin.name).is_some() && holds_file(plugin))
}

fn successor_of(name: &str) -> Option<&'static str> {
    TAKEN_IN.iter().find(|(plugin, _)| is_one_of(name, &[plugin])).map(|(_, successor)| *successor)
}
