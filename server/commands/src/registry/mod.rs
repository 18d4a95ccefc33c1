//! How a verb is declared, found, bound to its arguments and run. Nothing here knows a particular verb.

pub mod binder;
pub mod changes;
pub mod command;
pub mod consent;
pub mod context;
pub mod error;
pub mod field;
pub mod report;
pub mod text;
pub mod verb;
pub mod workspace;
