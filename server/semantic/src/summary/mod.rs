//! How each file uses names. A summary has no places, so most edits leave it, and all that rests on it, as it was.

mod file;
mod index;

pub(crate) use file::component_name;
pub use file::{Summary, Use};
pub use index::{anywhere, names_used};
pub(crate) use index::{files_with, prepare};
