//! Lucee's built-in functions and tags.
//!
//! The signatures in `data/` are generated from a real engine. Descriptions are Lucee's own prose, so they are not
//! embedded: [`Descriptions`] reads them from the user's jar.

mod descriptions;
mod descriptor;
mod names;
mod reference;
mod search;

pub use descriptions::{Descriptions, JarError};
pub use descriptor::{Argument, Entry, Function, Member, Parameter, Tag};
pub use names::{function_names, is_built_in, is_tag};
pub use reference::{Reference, bare_function_name, bare_tag_name};
