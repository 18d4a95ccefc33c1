//! CFML text to plain facts, for wheels-lsp.
//!
//! [`parse`] turns script or tag CFML into a [`File`]: one flat list of nodes that reads the same for both syntaxes.
//! A [`Node`] is a cheap handle into it, and [`Call`], [`Function`], [`Str`] and [`Tag`] are typed views of one.
//!
//! Walking and dropping never recurse. Code that does recurse meets at most [`MAX_NESTING`] levels, except along a
//! chain (`a().b().c()`, `a + b + c`), which can be thousands of links long: use [`Call::chain`] or a loop there.

mod by_kind;
mod call;
mod declarations;
mod error;
mod file;
mod kind;
mod limits;
mod line_index;
mod name;
mod node;
mod parse;
mod raw;
mod span;
mod string;
mod tag;
#[cfg(test)]
mod tests;

pub use call::{Call, Pair};
pub use declarations::{Access, Component, Function, Parameter, Property};
pub use error::{Problem, SyntaxError};
pub use file::File;
pub use kind::{Kind, Role};
pub use limits::{MAX_BYTES, MAX_CHAIN, MAX_ERRORS, MAX_NESTING, Skipped};
pub use line_index::{LineIndex, Position};
pub use name::{Name, is_one_of, is_word_character};
pub use node::{Node, NodeId};
pub use parse::{Dialect, parse};
pub use span::Span;
pub use string::{Part, Str};
pub use tag::Tag;
