//! Lucee's reference. The tools' names and texts follow the protocol of Lucee's MCP extension.

mod function;
mod lookup;
mod reference;
mod search;
mod tag;

pub use reference::lucee_reference;

use crate::{Command, verb};

pub const FUNCTION: Command =
    Command::new("get_lucee_function", "Describe a built-in function of Lucee.", &[verb::<function::GetFunction>()]);
pub const TAG: Command = Command::new("get_lucee_tag", "Describe a tag of Lucee.", &[verb::<tag::GetTag>()]);
pub const SEARCH: Command =
    Command::new("search_lucee_docs", "Search Lucee's functions and tags.", &[verb::<search::Search>()]);
