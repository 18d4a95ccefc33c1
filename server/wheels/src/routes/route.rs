//! One route, where it was declared, and what can be wrong with it.

use std::sync::{Arc, OnceLock};

use project::inflect::capitalize;

use crate::{Located, Place};

#[derive(Debug, Clone)]
pub struct Route {
    /// Empty when it has none, like `controller` and `action`.
    pub name: String,
    /// A comma list. Empty means any verb.
    pub methods: String,
    pub pattern: String,
    pub controller: String,
    pub action: String,
    pub redirect: Option<String>,
    /// Variables with the regular expression that each must match.
    pub constraints: Vec<(String, String)>,
    /// `true` or a model's name, when the route loads its record.
    pub binding: Option<String>,
    /// Its own, or else that of the blocks around it, outermost first. The setting `middleware` runs before it.
    pub middleware: Vec<Located>,
    /// False under a condition, or where an argument that matters is computed.
    pub certain: bool,
    pub origin: Arc<Origin>,
    /// As in Wheels 1, where a pattern matches any path that starts with its segments.
    pub takes_longer_paths: bool,
    pub(super) regex: OnceLock<Option<regex_lite::Regex>>,
}

impl Route {
    /// What every matching path starts with.
    pub(super) fn plain_start(&self) -> &str {
        let pattern = &self.pattern[1..];
        let end = pattern.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(pattern.len());
        // A quantifier after it makes the last letter optional.
        let optional = usize::from(pattern[end..].starts_with(['?', '*', '{']));
        if pattern.contains('|') { "" } else { &pattern[..end.saturating_sub(optional)] }
    }
}

/// The mapper call that declares a route.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    /// In lower case: `get`, `resources`, `root`, `wildcard` and so on.
    pub call: String,
    /// The call's name.
    pub place: Place,
    /// The values of its arguments. A route's name may have prefixes beside this one.
    pub name: Option<Place>,
    pub to: Option<Place>,
    pub controller: Option<Place>,
    pub action: Option<Place>,
}

/// Something in the routes that is wrong for certain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RouteProblem {
    pub kind: RouteProblemKind,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RouteProblemKind {
    /// The block that opens here has no `end()`.
    Unclosed,
    ExtraEnd,
    /// `callback=` on a block, in a version that ignores it.
    IgnoredCallback,
    /// An item of `only` or `except`.
    UnknownAction(String),
    /// The framework throws, for this reason.
    Invalid(&'static str),
}

/// `myAction` for `my-action`.
pub fn dispatched_action(name: &str) -> String {
    let kept = name.chars().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'));
    kept.fold(String::with_capacity(name.len()), |mut name, c| {
        let joins = name.ends_with('-') && c.is_ascii_lowercase();
        if joins {
            name.pop();
        }
        name.push(if joins { c.to_ascii_uppercase() } else { c });
        name
    })
}

/// `admin.OrderItems` for `admin.order-items`.
pub fn dispatched_controller(name: &str) -> String {
    let (package, last) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
    format!("{package}{}", capitalize(&dispatched_action(last)))
}
