//! A parsed file of the app, and places in it.

use std::{ops::Deref, sync::Arc};

use syntax::{File, Span};

#[derive(Debug)]
pub struct Source {
    pub path: Arc<str>,
    pub file: File,
}

impl Source {
    pub fn new(path: &str, text: &str) -> Self {
        Self { path: path.into(), file: syntax::parse(text) }
    }

    pub fn place(&self, span: Span) -> Place {
        Place { path: self.path.clone(), span, line: self.lines().line(span.start as usize) + 1 }
    }
}

impl Deref for Source {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

/// Where a fact is written. The span is one of the text of [`Snapshot::last_good`](super::Snapshot::last_good).
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub path: Arc<str>,
    pub span: Span,
    /// From 1.
    pub line: u32,
}

/// A name or a value, and where it is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Located {
    pub text: String,
    pub place: Place,
}

impl Located {
    /// Whether the text is this one, in any letter case.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }
}
