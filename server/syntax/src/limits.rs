//! What is not parsed.

use std::fmt;

/// Larger text is not parsed.
pub const MAX_BYTES: usize = 8 * 1024 * 1024;
/// Code that is nested deeper is not parsed. The links of a chain do not count.
pub const MAX_NESTING: u32 = 250;
/// Nor is code with a longer chain, such as `a().b().c()`, `a + b + c` or `else if`.
pub const MAX_CHAIN: u32 = 10_000;
/// Nor is text with more syntax errors, which is hardly CFML.
pub const MAX_ERRORS: usize = 2_000;

/// Why a file has no nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipped {
    TooLarge,
    TooDeep,
    TooBroken,
    TooTangled,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "it is larger than {} MB", MAX_BYTES / 1024 / 1024),
            Self::TooDeep => {
                write!(f, "its code is nested over {MAX_NESTING} deep, or has a chain of over {MAX_CHAIN} links")
            }
            Self::TooBroken => write!(f, "it has over {MAX_ERRORS} syntax errors"),
            Self::TooTangled => write!(f, "too many of its brackets, quotes or tags can be read in two ways"),
        }
    }
}
