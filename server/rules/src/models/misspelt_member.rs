//! The part of `unknown-property` for `row.name` in a view, where it is not known what `row` holds.
//!
//! The name must stand nowhere else in the app, and be one slip from a column or from another member of `row`.

use std::{collections::HashMap, sync::Arc};

use project::inflect::capitalize;
use syntax::Name;
use wheels::Snapshot;

use crate::{prelude::*, spelling::differ_in_number, words::is_written_once};

/// Their keys come from outside the app's records, or have rules of their own.
#[rustfmt::skip]
const SCOPES: &[&str] = &[
    "application", "arguments", "attributes", "caller", "cfcatch", "cgi", "client", "cookie", "form", "local", "params",
    "request", "server", "session", "this", "url", "variables",
];

/// Among all the columns of an app, shorter names are near each other by chance.
const SHORTEST_COLUMN: usize = 5;

pub fn report(check: &Check, found: &mut Findings) {
    if !check.is_template() {
        return;
    }
    let mut by_receiver: HashMap<Name, Vec<Node>> = HashMap::new();
    for member in check.source.nodes_of(Kind::Member) {
        let receiver = member.child(Role::Receiver).filter(|on| on.kind() == Kind::Identifier);
        if let Some(receiver) = receiver.filter(|on| !is_one_of(on.name(), SCOPES)) {
            by_receiver.entry(receiver.key()).or_default().push(member);
        }
    }
    for members in by_receiver.values() {
        let siblings: Dictionary = members.iter().map(|member| member.name()).collect();
        let columns = columns(check.snapshot);
        for member in members.iter().filter(|member| member.role() != Role::Target) {
            let name = member.name();
            if columns.neighbours(name).iter().any(|column| column.eq_ignore_ascii_case(name)) {
                continue;
            }
            let column = columns.near_miss(name).filter(|column| column.len() >= SHORTEST_COLUMN);
            let Some(meant) = column.or_else(|| siblings.near_miss(name)) else { continue };
            let is_known = || column.is_some() || !is_written_once(check, meant);
            // `unselected-column` reports those.
            let is_of_sql = || {
                member
                    .child(Role::Receiver)
                    .and_then(|on| check.rows_of(on))
                    .is_some_and(|it| it.complete && it.certain)
            };
            if is_slip(name, meant) && is_written_once(check, name) && is_known() && !is_of_sql() {
                found
                    .add(
                        member.name_span(),
                        format!("No table has a column `{name}`, and no other code has this name."),
                    )
                    .suggest(name, Some(meant));
            }
        }
    }
}

/// A plural, or another style of writing, may well be a key of its own.
fn is_slip(name: &str, meant: &str) -> bool {
    !differ_in_number(name, meant) && name.matches('_').count() == meant.matches('_').count()
}

/// The columns of all tables. Models often give `created_at` the name `createdAt`, so that is listed too.
fn columns(snapshot: &Snapshot) -> Arc<Dictionary> {
    snapshot.derive("columns", |snapshot| {
        let mut names = std::collections::BTreeSet::new();
        for column in snapshot.schema().tables.iter().flat_map(|table| &table.columns) {
            let mut words = column.name.split('_');
            let first = words.next().unwrap_or_default().to_owned();
            names.extend([words.fold(first, |name, word| name + &capitalize(word)), column.name.clone()]);
        }
        Dictionary::from_iter(names)
    })
}
