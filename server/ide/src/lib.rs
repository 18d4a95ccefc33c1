//! Editor features, as plain data.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

pub mod actions;
pub mod built_ins;
pub mod completion;
mod cursor;
pub mod definition;
mod describe;
pub mod folding;
pub mod highlight;
pub mod hover;
pub mod jumps;
pub mod outline;
pub mod overview;
pub mod pages;
pub mod references;
pub mod rename;
pub mod signature;
mod symbol;
#[cfg(test)]
mod tests;
pub mod unused;

pub use cursor::Cursor;
pub use symbol::Symbol;
use symbol::bound_model;
