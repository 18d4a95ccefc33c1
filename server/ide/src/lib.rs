//! Editor features, as plain data.

pub mod actions;
mod intent;
pub mod specs;

pub use intent::{Intent, Subject};
