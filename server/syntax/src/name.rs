use std::fmt;
use std::sync::LazyLock;

use lasso::{Spur, ThreadedRodeo};

use crate::Node;

static NAMES: LazyLock<ThreadedRodeo<Spur, foldhash::fast::RandomState>> =
    LazyLock::new(|| ThreadedRodeo::with_hasher(Default::default()));

/// A name as CFML compares names: without regard to letter case. It is interned, so it is as cheap as a number to copy,
/// compare and hash, and equal across files. Its text lives as long as the process.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(Spur);

impl Name {
    pub fn new(text: &str) -> Self {
        if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
            Self(NAMES.get_or_intern(text.to_ascii_lowercase()))
        } else {
            Self(NAMES.get_or_intern(text))
        }
    }

    /// In lower case. The spelling that a user wrote is in the node.
    pub fn as_str(self) -> &'static str {
        NAMES.resolve(&self.0)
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
