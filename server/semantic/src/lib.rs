//! What the names and strings in a file refer to, and what its expressions hold.
//!
//! Make an [`Analysis`] of a file, and ask it. The layers, from the bottom:
//!
//! - `body` reads one file: its variables, and which assignments reach each use.
//! - `summary` says how each file uses names, without places, and finds the files that use a name.
//! - `flow` takes one step back from a value, also into other files.
//! - `types` and `taint` follow those steps, to what a value is and to whether a visitor chooses it.
//! - `names` lists the names in a file, with what each is looked up in.
//! - `sql` reads the SQL of `queryExecute` and `cfquery` against the schema.
//!
//! A guess is good enough to complete and to jump. Only an answer that is `certain` can be grounds for a warning.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod analysis;
mod body;
mod effects;
mod flow;
mod names;
mod renderers;
mod sql;
mod summary;
mod taint;
#[cfg(test)]
mod tests;
mod types;

use std::collections::{HashMap, HashSet};

pub use analysis::{Analysis, Owner, parents};
pub use body::{Key, Keys, RENDERERS, Scope, Test, Variable, VariablePath, Write, stops_request};
pub use effects::{OutsideEffect, outside_effect};
pub use flow::{Binding, Definedness, Ending, Maker, Read, ValueKey};
pub use names::{Bound, Clause, Mention, MethodRole, Target, Written};
pub use renderers::{Renderer, renderers};
pub use sql::{RawQuery, RawSql, ResultColumn, Rows, RowsShape, SqlChoice, SqlMeaning, SqlName};
pub use summary::{Summary, Use, anywhere, names_used};
pub use taint::{Hazard, Sink, Taint, computed_parts};
pub use types::{Callee, ModelType, Scalar, Shape, Surface, Type};
use wheels::Snapshot;

type FastMap<K, V> = HashMap<K, V, foldhash::fast::FixedState>;
type FastSet<T> = HashSet<T, foldhash::fast::FixedState>;

/// Works out what the analysis of nearly every file needs, so that the threads do not each do so.
pub fn prepare(snapshot: &Snapshot) {
    summary::prepare(snapshot);
    rayon::join(|| parents(snapshot), || renderers::prepare(snapshot));
}
