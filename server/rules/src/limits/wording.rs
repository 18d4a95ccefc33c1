//! The reason, the hint and the rules of each kind of limit.

use wheels::{Cause, Gap, Place, Snapshot};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limit {
    pub reason: String,
    pub hint: String,
    /// The cause, or the first of several. `None` when it is that something is not there.
    pub place: Option<Place>,
    /// Those that are silent, or report only near misses.
    pub rules: Vec<&'static str>,
}

/// What a gap leaves unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Functions,
    Model,
    Controller,
    Routes,
}

const OF_API: &[&str] = &["unknown-function", "unknown-method", "unknown-argument", "missing-argument"];
const OF_PLUGINS: &[&str] = &["unknown-function", "unknown-method", "unknown-filter", "unknown-callback"];
const OF_FUNCTIONS: &[&str] =
    &["unknown-function", "unknown-method", "unknown-filter", "unknown-callback", "missing-action"];
pub(super) const OF_COLUMNS: &[&str] = &["unknown-column", "unknown-property", "missing-foreign-key", "unknown-model"];
const OF_MODELS: &[&str] = &["unknown-column", "unknown-property", "unknown-association", "unknown-method"];
const OF_CONTROLLERS: &[&str] = &["unknown-filter", "missing-view", "unset-view-variable"];
const OF_ROUTES: &[&str] =
    &["unknown-route", "missing-action", "missing-route-variable", "wrong-route-method", "shadowed-route"];

const NEAR_MISSES: &str = "only near misses are reported";

fn limit(reason: String, hint: &str, place: Option<Place>, rules: &[&'static str]) -> Limit {
    Limit { reason, hint: hint.into(), place, rules: rules.to_vec() }
}

/// `gaps` are of one kind, and there is at least one.
pub(super) fn of(subject: Subject, gaps: &[Gap]) -> Limit {
    let (names, first) = (names(gaps), &gaps[0]);
    let (hidden, rules) = match subject {
        Subject::Functions => ("functions", OF_FUNCTIONS),
        Subject::Model => ("columns, associations and methods", OF_MODELS),
        Subject::Controller => ("filters, layouts and formats", OF_CONTROLLERS),
        Subject::Routes => ("routes", OF_ROUTES),
    };
    let unknown = format!("so some {hidden} are not known, and {NEAR_MISSES} among them");
    let of_columns = format!("so {NEAR_MISSES} among the columns");
    let (reason, hint, rules) = match &first.cause {
        Cause::PluginNotInstalled(_) => (
            format!("box.json lists a plugin that is not installed ({names}), {unknown}."),
            "Run `box install`, or take the plugin out of box.json.",
            OF_PLUGINS,
        ),
        Cause::UnreadableZip => (
            format!("A plugin's zip is damaged or too large to read ({names}), {unknown}."),
            "Unpack it into a folder of the plugin's name.",
            OF_PLUGINS,
        ),
        Cause::Unparsed(_) => (
            format!("A file cannot be parsed in full ({names}), {unknown}."),
            "Mend its syntax error, or split it if it is past a limit of the parser.",
            rules,
        ),
        Cause::UnknownInclude => (
            format!("An include's path is computed or leads to no file of the app ({names}), {unknown}."),
            "Write the path of a file in the app as a plain string.",
            rules,
        ),
        Cause::MissingParent(_) => (
            format!("A parent component is not found ({names}), {unknown}."),
            "Install it inside the app, or give `extends` its path from the app's root.",
            rules,
        ),
        Cause::Computed(_) => (
            format!("A declaration has a computed argument ({names}), {unknown}."),
            "Write its arguments as plain values.",
            rules,
        ),
        Cause::UnknownCall(_) => (
            format!("A call cannot be followed ({names}), {unknown}."),
            match subject {
                Subject::Routes => "Declare the routes in a `mapper()` chain, or with `addRoute` in Wheels 1.",
                _ => "Install the plugin that has it, or write its declarations in the component itself.",
            },
            rules,
        ),
        Cause::NotFollowed => (
            format!("The code cannot be followed to its end ({names}), {unknown}."),
            "Mend its syntax errors, and write the paths of its includes as plain strings.",
            rules,
        ),
        Cause::UnknownTable(_) => (
            format!("No migration or schema file creates {} ({names}), {of_columns}.", tables(gaps)),
            "Run `wheels-lsp db dump`, or name a SQL dump of the database as `schema` in wheels-lsp.toml.",
            OF_COLUMNS,
        ),
        Cause::PartlyKnownTable(_) => (
            format!("The source does not show all of {} ({names}), {of_columns}.", tables(gaps)),
            "Run `wheels-lsp db dump`, which records the tables as the database has them.",
            OF_COLUMNS,
        ),
        Cause::ComputedTable => (
            format!("A model has a computed table or a datasource of its own ({names}), {of_columns}."),
            "Give `table()` a plain string. The schema is only that of the app's own datasource.",
            OF_COLUMNS,
        ),
        Cause::ComputedRouteName(_) => (
            format!("A route's name or pattern is computed ({names}), {unknown}."),
            "Write it as a plain string, or loop over a literal list.",
            rules,
        ),
    };
    limit(reason, hint, Some(first.place.clone()).filter(|place| !place.path.is_empty()), rules)
}

fn tables(gaps: &[Gap]) -> String {
    if gaps.len() == 1 { "a model's table".into() } else { format!("the tables of {} models", gaps.len()) }
}

/// The first few, and how many more there are.
fn names(gaps: &[Gap]) -> String {
    const SHOWN: usize = 3;
    let name = |gap: &Gap| match &gap.cause {
        Cause::PluginNotInstalled(name)
        | Cause::MissingParent(name)
        | Cause::Computed(name)
        | Cause::UnknownCall(name)
        | Cause::UnknownTable(name)
        | Cause::PartlyKnownTable(name) => format!("`{name}`"),
        _ => gap.place.path.to_string(),
    };
    let mut seen = std::collections::HashSet::new();
    let names: Vec<_> = gaps.iter().map(name).filter(|name| seen.insert(name.clone())).collect();
    project::first_few(&names, SHOWN)
}

pub(super) fn missing_wheels() -> Limit {
    let reason =
        "Wheels is not installed in the app, so a wrong function, method or argument is a warning, not an error.";
    limit(reason.into(), "Install Wheels in the app, or see the warnings of `analyze`.", None, OF_API)
}

pub(super) fn unknown_wheels(snapshot: &Snapshot) -> Limit {
    let (cause, hint) = match snapshot.config().version.major {
        ..2 => {
            ("The functions of Wheels 1 are not known in full", "Move to Wheels 2. `upgrade` lists what that takes.")
        }
        _ => ("Wheels is not installed in the app, and its version is unknown or new", "Install Wheels in the app."),
    };
    limit(format!("{cause}, so {NEAR_MISSES} among functions, methods and arguments."), hint, None, OF_API)
}

pub(super) fn unread_routes(is_empty: bool, place: Option<Place>) -> Limit {
    let (cause, hint) = match is_empty {
        true => ("No route is found", "Declare the routes in a `mapper()` chain in config/routes.cfm."),
        false => ("The routes have a mistake", "Mend the error that is reported in the routes."),
    };
    limit(
        format!("{cause}, so {NEAR_MISSES} in links, and the routes' targets are not checked."),
        hint,
        place,
        OF_ROUTES,
    )
}

pub(super) fn unsettled_routes(place: Option<Place>) -> Limit {
    let reason =
        "A route is conditional or has a computed argument, so the verbs and variables of links are not checked.";
    let rules = ["missing-route-variable", "wrong-route-method", "shadowed-route", "missing-action"];
    limit(reason.into(), "Declare it without a condition, and with plain values.", place, &rules)
}
