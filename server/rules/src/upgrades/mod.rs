//! What only matters on the way to a newer Wheels.

mod base_component;
mod changed_default;
mod changed_query;
mod external_redirect;
mod flat_layout;
mod internal_function;
mod legacy_plugin;
mod legacy_test_base;
mod link_takes_route;
mod lost_default;
mod lost_in_event;
mod mail_default;
mod moved_folder;
mod outdated_start_up;
mod refused_migration;
mod refused_path;
mod regrouped_join;
mod removed_argument;
mod renamed_argument;
mod renamed_command;
mod renamed_setting;
mod required_confirmation;
mod structured_value;
mod superseded;
mod taken_name;
mod wirebox;

pub use legacy_plugin::is_in_obsolete_plugin;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    flat_layout::RULE,
    base_component::RULE,
    renamed_setting::RULE,
    lost_default::RULE,
    changed_default::RULE,
    removed_argument::RULE,
    renamed_argument::RULE,
    link_takes_route::RULE,
    internal_function::RULE,
    moved_folder::RULE,
    lost_in_event::RULE,
    taken_name::RULE,
    required_confirmation::RULE,
    structured_value::RULE,
    mail_default::RULE,
    refused_path::RULE,
    external_redirect::RULE,
    changed_query::RULE,
    regrouped_join::RULE,
    refused_migration::RULE,
    outdated_start_up::RULE,
    legacy_plugin::RULE,
    legacy_test_base::RULE,
    wirebox::RULE,
    renamed_command::RULE,
    superseded::RULE,
];

/// The files beside the app's code that an upgrade affects: scripts, workflows, and the plugins.
pub fn other_files(snapshot: &wheels::Snapshot) -> Vec<String> {
    let is_script = |name: &String| name == "Makefile" || name == "package.json" || name.ends_with(".sh");
    let workflows = snapshot.names_in(".github/workflows").into_iter().map(|name| format!(".github/workflows/{name}"));
    let mixins = snapshot.mixins();
    let mixed_in = mixins.all.iter().map(|mixin| mixin.definition.place().path.to_string());
    let main_files = snapshot.plugins().into_iter().map(|plugin| legacy_plugin::main_file(&plugin).to_owned());
    let mut plugins: Vec<_> = mixed_in.filter(|path| path.starts_with("plugins/")).chain(main_files).collect();
    plugins.sort();
    plugins.dedup();
    snapshot.names_in("").into_iter().filter(is_script).chain(workflows).chain(plugins).collect()
}
