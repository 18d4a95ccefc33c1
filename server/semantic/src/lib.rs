//! What the names and strings in a file refer to, and what its expressions hold.
//!
//! Make an [`Analysis`] of a file, and ask it. The layers, from the bottom:
//!
//! - `body` reads one file: its variables, and which assignments reach each use.
//! - `summary` says how each file uses names, without places, and finds the files that use a name.
//! - `sql` reads the SQL of `queryExecute` and `cfquery` against the schema.
//! - `analysis` follows values: `flow` takes one step back, also into other files, and `types` says what they are.
//! - `taint` follows those steps to whether a visitor chooses a value.
//! - `names` lists the names in a file, with what each is looked up in.
//!
//! A guess is good enough to complete and to jump. Only an answer that is `certain` can be grounds for a warning.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod analysis;
mod body;
mod effects;
mod hash;
mod hazard;
mod mention;
mod names;
mod owner;
mod renderers;
mod sql;
mod summary;
mod taint;
#[cfg(test)]
mod tests;
mod written;

pub use analysis::{
    Analysis,
    flow::{Binding, Definedness, Ending, Maker, Read, ValueKey},
    types::{Callee, ModelType, Scalar, Shape, Surface, Type},
};
pub use body::{Key, Keys, RENDERERS, Scope, Test, Variable, VariablePath, Write, stops_request};
pub use effects::{OutsideEffect, outside_effect};
pub use hazard::Hazard;
pub use mention::{Clause, Mention, MethodRole, Target};
pub use names::Bound;
pub use owner::{Owner, parents};
pub use renderers::{Renderer, renderers};
pub use sql::{RawQuery, RawSql, ResultColumn, Rows, RowsShape, SqlChoice, SqlMeaning, SqlName};
pub use summary::{Summary, Use, anywhere, names_used};
pub use taint::{Sink, Taint, computed_parts};
use wheels::Snapshot;
pub use written::Written;

/// Works out what the analysis of nearly every file needs, so that the threads do not each do so.
pub fn prepare(snapshot: &Snapshot) {
    summary::prepare(snapshot);
    rayon::join(|| parents(snapshot), || renderers::prepare(snapshot));
}
