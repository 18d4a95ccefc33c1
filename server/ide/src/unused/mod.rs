//! Actions, views, routes, functions and models that nothing in the app uses.
//!
//! `index` finds the few files that could name a thing, and only those are analysed. So the answer for one file is
//! cheap enough to follow each edit.

mod functions;
mod index;
mod models;
mod routes;
#[cfg(test)]
mod tests;
mod views;

use std::sync::Arc;

use index::Way;
use semantic::{Analysis, Mention};
use syntax::Span;
use wheels::{FileKind, Place, Snapshot, Source};

use crate::{
    Symbol,
    references::{doubt_at, refers, words},
};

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
enum Standing {
    Used,
    /// With the sentence that says what could reach it.
    Unsure(String),
    Unused,
}

impl Standing {
    fn used_if(is_used: bool) -> Self {
        if is_used { Self::Used } else { Self::Unused }
    }

    fn unsure(doubt: Option<impl Into<String>>) -> Self {
        doubt.map_or(Self::Unused, |doubt| Self::Unsure(doubt.into()))
    }

    /// The stronger of the two. The second is not looked for once a use is known.
    fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Used {
            return self;
        }
        match (self, other()) {
            (Self::Unused, other) | (_, other @ Self::Used) => other,
            (first, _) => first,
        }
    }

    fn of(self, kind: UnusedKind, name: String, place: Place) -> Option<Unused> {
        match self {
            Self::Used => None,
            Self::Unsure(doubt) => Some(Unused { kind, name, place, doubt: Some(doubt) }),
            Self::Unused => Some(Unused { kind, name, place, doubt: None }),
        }
    }
}

/// In the order of the files.
pub fn in_app(snapshot: &Snapshot) -> Vec<Unused> {
    let paths = snapshot.files();
    snapshot.preload(&paths);
    paths.iter().flat_map(|path| in_file(snapshot, path).to_vec()).collect()
}

/// What this file declares and nothing uses. Nothing is said of a file that does not parse.
pub fn in_file(snapshot: &Snapshot, path: &str) -> Arc<Vec<Unused>> {
    snapshot.derive(path, |snapshot| {
        let Some(source) = snapshot.source(path).filter(|source| !source.has_errors()) else { return Vec::new() };
        let kind = snapshot.kind_of(path);
        let mut found = match &kind {
            FileKind::Migration | FileKind::Test => return Vec::new(),
            FileKind::View { .. } | FileKind::Partial { .. } => Vec::from_iter(views::unused(snapshot, &source, &kind)),
            FileKind::Model(name) if !name.is_empty() => Vec::from_iter(models::unused(snapshot, &source, name)),
            FileKind::Routes => routes::unused(snapshot, &source),
            _ => Vec::new(),
        };
        found.extend(functions::unused(snapshot, &source, &kind));
        found
    })
}

/// Stands for the whole of a file.
fn first_line(source: &Source) -> Place {
    let start = source
        .component()
        .map_or(source.text().len() - source.text().trim_start().len(), |component| component.span().start as usize);
    let line = source.lines().line_span(source.text(), source.lines().line(start));
    source.place(Span::new(start, line.end as usize))
}

/// How the symbol stands by the places outside the file `own` that spell `word`. A reference must also be one that `counts`.
fn by_name(
    snapshot: &Snapshot,
    symbol: &Symbol,
    word: &str,
    own: &str,
    counts: impl Fn(&Analysis, &Mention) -> bool,
) -> Standing {
    const WAYS: &[Way] = &[Way::Quoted, Way::InUrl, Way::Unread];
    let spellings = words::spellings(snapshot, symbol);
    let in_file = |so_far: Standing, path: &str| {
        so_far.or(|| {
            let Some(source) = snapshot.source(path).filter(|_| path != own) else { return Standing::Unused };
            let analysis = Analysis::new(snapshot, &source);
            let matches = words::matches(source.text(), &spellings).into_iter();
            matches.fold(Standing::Unused, |so_far, span| so_far.or(|| at_match(&analysis, span, symbol, &counts)))
        })
    };
    // Names such as `form` and `edit` stand in every folder, so the search starts where a use most often is.
    let near = near_files(snapshot, symbol);
    let near = near.iter().map(String::as_str).filter(|path| index::has(snapshot, path, word, WAYS));
    let far = || index::files_with(snapshot, word, WAYS).iter().map(|path| &**path).fold(Standing::Unused, in_file);
    near.fold(Standing::Unused, in_file).or(far)
}

/// The controller that an action or a view belongs to, and its views.
fn near_files(snapshot: &Snapshot, symbol: &Symbol) -> Vec<String> {
    let controller = match symbol {
        Symbol::Action { controller, .. } => Some(controller.clone()),
        Symbol::File(path) => snapshot.kind_of(path).controller().map(Into::into),
        _ => None,
    };
    let files = |name: String| snapshot.templates_of(&name).into_iter().chain(snapshot.controller(&name).path.clone());
    controller.into_iter().flat_map(files).collect()
}

fn at_match(
    analysis: &Analysis,
    span: Span,
    symbol: &Symbol,
    counts: impl Fn(&Analysis, &Mention) -> bool,
) -> Standing {
    let mentions = analysis.mentions_at(span.start as usize);
    let covering: Vec<_> = mentions.iter().filter(|mention| mention.span.contains(span)).collect();
    if let Some(reference) = covering.iter().find(|mention| refers(analysis, mention, symbol)) {
        return Standing::used_if(counts(analysis, reference));
    }
    let place = analysis.source.place(span);
    let sentence = |reason| format!("{}:{} may mean it: {reason}.", place.path, place.line);
    Standing::unsure(doubt_at(analysis, &covering, span, symbol).map(sentence))
}

/// The first computed name of this sort that could be `name`, and that `reaches` the thing.
fn by_computed_name(
    snapshot: &Snapshot,
    sort: index::Sort,
    name: &str,
    reaches: impl Fn(&str, &index::Computed) -> bool,
) -> Standing {
    let all = index::computed(snapshot);
    let found = all.iter().find(|(path, own)| own.may_be(sort, name) && reaches(path, own));
    Standing::unsure(found.map(|(path, own)| match own.sort {
        index::Sort::Anything => format!("{path} is past the parser's limits, and may use it."),
        _ => format!("A name that is computed in {path} could be this one."),
    }))
}
