//! The variables of one file, and which assignments reach each of their uses. It is read from syntax alone.
//!
//! The form is static single assignment: each assignment, each test and each meeting of branches gives the variable a
//! new [`Value`]. [`Body::value_at`] says which one it has at a place in the text.

mod builder;
mod conditions;
mod control;
mod frames;
mod paths;
mod scope;
mod tables;
#[cfg(test)]
mod tests;
mod values;
mod writes;

use std::sync::Arc;

pub use conditions::Test;
pub use control::{RENDERERS, stops_request};
use frames::Frames;
pub use frames::{FrameId, Variable};
pub use paths::{Key, Keys, Reference, VariablePath, key_of};
pub use scope::Scope;
use syntax::File;
pub use tables::Body;
pub use values::{Arm, Exit, Value, ValueId};
use wheels::Snapshot;
pub use writes::{Assigned, Write};

impl Body {
    pub fn of(snapshot: &Snapshot, path: &str) -> Arc<Self> {
        snapshot.derive(path, |snapshot| snapshot.source(path).map_or_else(Self::default, |source| Self::read(&source)))
    }

    pub fn read(file: &File) -> Self {
        let mut frames = Frames::of(file);
        let (writes, open_scopes) = writes::all_in(file, &mut frames);
        let mut body = builder::build(file, Self { frames, writes, open_scopes, ..Self::default() });
        // One is kept for each file of the app.
        body.writes.shrink_to_fit();
        body.values.shrink_to_fit();
        body.exits.shrink_to_fit();
        body
    }
}
