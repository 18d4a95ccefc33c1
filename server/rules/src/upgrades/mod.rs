//! What only matters on the way to a newer Wheels.

mod changed_default;
mod flat_layout;
mod legacy_plugin;
mod legacy_test_base;
mod removed_argument;
mod renamed_command;
mod superseded;
mod wirebox;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    removed_argument::RULE,
    flat_layout::RULE,
    legacy_plugin::RULE,
    legacy_test_base::RULE,
    wirebox::RULE,
    changed_default::RULE,
    renamed_command::RULE,
    superseded::RULE,
];

/// The files beside the app's code that an upgrade affects: scripts, workflows and one file of each plugin.
pub fn other_files(snapshot: &wheels::Snapshot) -> Vec<String> {
    let is_script = |name: &String| name == "Makefile" || name == "package.json" || name.ends_with(".sh");
    let workflows = snapshot.names_in(".github/workflows").into_iter().map(|name| format!(".github/workflows/{name}"));
    let plugins = snapshot.names_in("plugins").into_iter().filter_map(|name| match name.strip_suffix(".zip") {
        Some(zip) => {
            let unpacked = snapshot.find(&format!("plugins/{}", zip.split('-').next().unwrap_or(zip)));
            unpacked.is_none().then(|| format!("plugins/{name}"))
        }
        None => snapshot.find(&format!("plugins/{name}/{name}.cfc")),
    });
    snapshot.names_in("").into_iter().filter(is_script).chain(workflows).chain(plugins).collect()
}
