//! A parsed file of the app, and places in it.

use std::{
    ops::Deref,
    panic::{UnwindSafe, catch_unwind},
    sync::Arc,
};

use syntax::{Dialect, File, Skipped, Span};

#[derive(Debug)]
pub struct Source {
    pub path: Arc<str>,
    pub file: File,
    /// Whether the parser panicked. To the rest of the app, the file is then one that was too large to parse.
    pub crashed: bool,
}

impl Source {
    pub fn new(path: &str, text: &str) -> Self {
        Self::parsed_by(path, || syntax::parse(text, Dialect::of(path)))
    }

    /// App-wide facts read every file, so a panic that got out of here would cost all files.
    pub(crate) fn parsed_by(path: &str, parse: impl FnOnce() -> File + UnwindSafe) -> Self {
        match catch_unwind(parse) {
            Ok(file) => Self { path: path.into(), file, crashed: false },
            Err(_) => Self { crashed: true, ..Self::too_large(path) },
        }
    }

    pub(crate) fn too_large(path: &str) -> Self {
        Self { path: path.into(), file: File::unparsed(Skipped::TooLarge), crashed: false }
    }

    /// Whether the text shows the place. That of a file which is too large to keep has only its line.
    pub fn shows(&self, place: &Place) -> bool {
        self.text().get(place.span.range()).is_some() && self.lines().line(place.span.start as usize) + 1 == place.line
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

/// Where a fact is written.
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
