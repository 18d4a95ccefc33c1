//! Whether a thing is used, and what is said of one that is not.

use syntax::Span;
use wheels::{Place, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnusedKind {
    Action,
    View,
    Route,
    Function,
    Model,
}

impl UnusedKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Action => "action",
            Self::View => "view",
            Self::Route => "route",
            Self::Function => "function",
            Self::Model => "model",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unused {
    pub kind: UnusedKind,
    /// As `references` takes it.
    pub name: String,
    pub place: Place,
    /// What could still reach it, as a sentence. `None` if nothing in the source can.
    pub doubt: Option<String>,
}

impl Unused {
    pub fn message(&self) -> String {
        let name = &self.name;
        match self.kind {
            UnusedKind::Action => format!("No route leads to `{name}`, and nothing calls it."),
            UnusedKind::View => format!("Nothing renders or includes `{name}`."),
            UnusedKind::Route => {
                format!("No CFML links to the route `{name}`. Visitors and scripts can still ask for it.")
            }
            UnusedKind::Function => format!("Nothing calls `{name}`."),
            UnusedKind::Model => format!("Nothing uses the model `{name}`."),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Standing {
    Used,
    /// With the sentence that says what could reach it.
    Unsure(String),
    Unused,
}

impl Standing {
    pub(super) fn used_if(is_used: bool) -> Self {
        if is_used { Self::Used } else { Self::Unused }
    }

    pub(super) fn unsure(doubt: Option<impl Into<String>>) -> Self {
        doubt.map_or(Self::Unused, |doubt| Self::Unsure(doubt.into()))
    }

    /// The stronger of the two. The second is not looked for once a use is known.
    pub(super) fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Used {
            return self;
        }
        match (self, other()) {
            (Self::Unused, other) | (_, other @ Self::Used) => other,
            (first, _) => first,
        }
    }

    pub(super) fn of(self, kind: UnusedKind, name: String, place: Place) -> Option<Unused> {
        match self {
            Self::Used => None,
            Self::Unsure(doubt) => Some(Unused { kind, name, place, doubt: Some(doubt) }),
            Self::Unused => Some(Unused { kind, name, place, doubt: None }),
        }
    }
}

/// Stands for the whole of a file.
pub(super) fn first_line(source: &Source) -> Place {
    let start = source
        .component()
        .map_or(source.text().len() - source.text().trim_start().len(), |component| component.span().start as usize);
    let line = source.lines().line_span(source.text(), source.lines().line(start));
    source.place(Span::new(start, line.end as usize))
}
