//! Our own Lucee: its jars, its process and its folder, and a client's turn with it.

mod agent;
pub mod bundle;
mod class_archive;
pub mod fetch;
mod folder;
mod freshness;
mod installed;
pub mod jars;
pub mod java;
mod jvm;
pub mod line;
mod order;
pub mod pinned;
pub mod prepared;
pub mod process;
mod rehearsal;
mod reuse;
pub mod session;
mod snapshot;
mod visit;
