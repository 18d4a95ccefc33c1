//! Looks for a use of a name, written out or computed.

use semantic::{Analysis, Mention};
use syntax::Span;
use wheels::Snapshot;

use super::{
    index::{self, Way},
    standing::Standing,
};
use crate::{
    Symbol,
    references::{doubt_at, refers, words},
};

/// How the symbol stands by the places outside the file `own` that spell `word`. A reference must also be one that `counts`.
pub(super) fn by_name(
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
pub(super) fn by_computed_name(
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
