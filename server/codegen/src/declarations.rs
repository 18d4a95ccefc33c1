//! What the calls behind the index's facts say, beyond what it keeps.

use syntax::{Call, Node};
use wheels::{Column, Place, Snapshot};

/// Reads the call that has an argument at `place`.
pub fn with_call<T>(place: &Place, snapshot: &Snapshot, read: impl FnOnce(Call) -> Option<T>) -> Option<T> {
    let source = snapshot.source(&place.path)?;
    read(source.node_at(place.span.start as usize).ancestors().find_map(Node::as_call)?)
}

/// A named argument of that call, as it is written.
pub fn argument_text(place: &Place, name: &str, snapshot: &Snapshot) -> Option<String> {
    with_call(place, snapshot, |call| Some(call.named(name)?.text().into()))
}

/// The migrator's type. That of a generated big integer is computed, so the index does not know it.
pub fn column_kind<'a>(column: &'a Column, snapshot: &Snapshot) -> &'a str {
    let is_big =
        || argument_text(&column.place, "columnType", snapshot).is_some_and(|kind| kind.contains("biginteger"));
    if column.kind.is_empty() && is_big() { "biginteger" } else { &column.kind }
}
