//! Why a rename is refused.

use std::sync::Arc;

use wheels::{Place, Route, Snapshot, Source};

#[derive(Debug, PartialEq, Eq)]
pub struct RenameError {
    pub message: String,
    pub hint: String,
    /// Whether the request is sound, and the app stands in its way.
    pub is_conflict: bool,
}

impl RenameError {
    pub(super) fn bad(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { message: message.into(), hint: hint.into(), is_conflict: false }
    }

    pub(super) fn conflict(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { is_conflict: true, ..Self::bad(message, hint) }
    }
}

pub(super) fn not_renamable() -> RenameError {
    let message = "Only a route's name, an action, a view, a partial, a column or a model can be renamed.";
    RenameError::bad(message, "Put the cursor on one.")
}

pub(super) fn checked(name: &str) -> Result<&str, RenameError> {
    let refusal = || RenameError::bad(format!("`{name}` is not a name."), "Use a letter, then letters, digits or `_`.");
    project::is_identifier(name).then_some(name).ok_or_else(refusal)
}

/// The file that declares something, which must parse for its places to hold.
pub(super) fn parsed(snapshot: &Snapshot, path: &str) -> Result<Arc<Source>, RenameError> {
    let refusal = || RenameError::conflict(format!("{path} does not parse."), "Finish the edit there, and try again.");
    snapshot.source(path).filter(|source| !source.has_errors()).ok_or_else(refusal)
}

pub(super) fn computed_route(route: &Route) -> RenameError {
    let Place { path, line, .. } = &route.origin.place;
    RenameError::conflict(
        format!("The route at {path}:{line} is computed."),
        "Write its arguments out there, or rename by hand.",
    )
}
