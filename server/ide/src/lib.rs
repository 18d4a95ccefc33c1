//! Editor features, as plain data.

pub mod actions;
pub mod built_ins;
pub mod completion;
mod cursor;
pub mod definition;
mod describe;
#[cfg(test)]
mod fixture;
pub mod hover;
mod intent;
pub mod jumps;
pub mod meaning;
pub mod outline;
pub mod references;
pub mod rename;
pub mod rules;
pub mod signature;
pub mod specs;
mod symbol;
#[cfg(test)]
mod tests;

pub use cursor::Cursor;
pub use intent::{Intent, Subject};
pub use symbol::Symbol;
