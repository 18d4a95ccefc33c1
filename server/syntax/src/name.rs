use std::fmt;

use ustr::Ustr;

use crate::Node;

/// A name as CFML compares names: without regard to letter case. It is interned, so it is as cheap as a number to copy,
/// compare and hash, and equal across files. Its text lives as long as the process.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Ustr);

impl Name {
    pub fn new(text: &str) -> Self {
        if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
            Self(Ustr::from(&text.to_ascii_lowercase()))
        } else {
            Self(Ustr::from(text))
        }
    }

    /// In lower case. The spelling that a user wrote is in the node.
    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Node<'_> {
    /// [`Node::name`] as a key.
    pub fn key(self) -> Name {
        Name::new(self.name())
    }
}
