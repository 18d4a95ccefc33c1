//! Our own Lucee: its jars, its process and its folder, and a client's turn with it.

mod agent;
pub mod bundle;
pub mod fetch;
mod folder;
mod freshness;
mod installed;
pub mod jars;
pub mod java;
pub mod line;
mod order;
pub mod process;
mod reuse;
pub mod session;
mod visit;
