//! A node as its file stores it.

use crate::{Kind, Role, Span};

/// The name of an attribute that script leaves unwritten, as in `include "a.cfm"` or `private string function`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Implied {
    Access,
    Charset,
    Condition,
    Default,
    Label,
    Message,
    Method,
    Name,
    Path,
    Required,
    ReturnType,
    ShowError,
    Template,
    Time,
    Type,
}

impl Implied {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Access => "access",
            Self::Charset => "charset",
            Self::Condition => "condition",
            Self::Default => "default",
            Self::Label => "label",
            Self::Message => "message",
            Self::Method => "method",
            Self::Name => "name",
            Self::Path => "path",
            Self::Required => "required",
            Self::ReturnType => "returntype",
            Self::ShowError => "showerror",
            Self::Template => "template",
            Self::Time => "time",
            Self::Type => "type",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Raw {
    pub span: Span,
    pub name: Span,
    pub parent: u32,
    /// One past the last descendant.
    pub end: u32,
    pub kind: Kind,
    pub role: Role,
    pub implied: Option<Implied>,
    /// A string has quotes; an assignment or a loop has `var`.
    pub marked: bool,
    /// It lacks its end, so what is typed next goes into it.
    pub is_unfinished: bool,
}

impl Raw {
    pub fn new(kind: Kind, span: Span) -> Self {
        let name = Span { start: span.start, end: span.start };
        Self {
            span,
            name,
            parent: 0,
            end: 0,
            kind,
            role: Role::Item,
            implied: None,
            marked: false,
            is_unfinished: false,
        }
    }

    pub fn name<'a>(&self, text: &'a str) -> &'a str {
        self.implied.map_or_else(|| self.name.of(text), |implied| implied.name())
    }
}
