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
    let path = &*check.source.path;
    let Some(name) = path.strip_prefix("plugins/").and_then(|rest| rest.split(['/', '.', '-']).next()) else { return };
    if !one_file_of_each(check.snapshot).iter().any(|file| file == path) {
        return;
    }
    let message = match TAKEN_IN.iter().find(|(plugin, _)| is_one_of(name, &[plugin])) {
        Some((_, successor)) => format!("Remove the plugin `{name}`. From Wheels 2, {successor} does its work."),
        None => format!("Find a release of the plugin `{name}` that is made for Wheels {}, or remove it.", check.major),
    };
    found.add(Span::default(), message);
}

/// Its main component, or its zip where that is not unpacked.
pub fn one_file_of_each(snapshot: &wheels::Snapshot) -> Vec<String> {
    let file_of = |name: String| match name.strip_suffix(".zip") {
        Some(zip) => {
            let plugin = zip.split('-').next().unwrap_or(zip);
            let main = snapshot.find(&format!("plugins/{name}/{plugin}.cfc"));
            let unpacked = snapshot.find(&format!("plugins/{plugin}"));
            unpacked.is_none().then(|| main.unwrap_or_else(|| format!("plugins/{name}")))
        }
        None => snapshot.find(&format!("plugins/{name}/{name}.cfc")),
    };
    snapshot.names_in("plugins").into_iter().filter_map(file_of).collect()
}
