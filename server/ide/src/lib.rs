//! Editor features, as plain data.

pub mod actions;
pub mod built_ins;
pub mod completion;
pub mod definition;
mod describe;
#[cfg(test)]
mod fixture;
mod half_typed;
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

pub use half_typed::HalfTyped;
pub use intent::{Intent, Subject};
pub use symbol::Symbol;
