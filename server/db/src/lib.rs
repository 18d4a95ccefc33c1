//! The app's files, and the values that are derived from them. The crates above this one do not read the disk.
//!
//! A [`Store`] follows the disk and an editor's buffers. It hands out a [`Db`], which reads and computes only what it
//! is asked for, and keeps each value until something that it rests on changes.

mod archive;
mod buffer;
mod cache;
mod db;
mod derived;
mod disk;
mod files;
mod installation;
mod lookup;
mod source;
mod store;
mod stream;
#[cfg(test)]
mod tests;

pub use archive::in_zipped_plugin;
pub use db::Db;
pub use files::folder_of;
pub use installation::Installation;
pub use lookup::LookupTable;
pub use source::{Located, Place, Source};
pub use store::Store;
