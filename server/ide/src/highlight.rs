//! The names inside strings that Wheels gives a meaning, which no grammar can tell from other text.

use semantic::{Analysis, Target};
use syntax::{Kind, Span};
use wheels::{Snapshot, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Component,
    Function,
    Property,
    /// A route or a setting.
    Constant,
    Template,
}

/// In the order of the text. None overlaps another, or goes beyond its line.
pub fn names(snapshot: &Snapshot, source: &Source) -> Vec<(Span, NameKind)> {
    let analysis = Analysis::new(snapshot, source);
    let holders = source.root().descendants().filter(|node| !matches!(node.kind(), Kind::Identifier | Kind::Member));
    let mut names: Vec<_> = holders
        .flat_map(|node| analysis.mentions_of(node))
        .filter(|mention| !mention.computed && matches!(mention.node.kind(), Kind::String | Kind::Text))
        .filter(|mention| !mention.span.is_empty() && !mention.span.of(source.text()).contains('\n'))
        .map(|mention| (mention.span, kind_of(&mention.target)))
        .collect();
    names.sort_by_key(|(span, _)| *span);
    names.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    names
}

fn kind_of(target: &Target) -> NameKind {
    match target {
        Target::Model | Target::Controller { .. } | Target::Table { .. } | Target::Association { .. } => {
            NameKind::Component
        }
        Target::Action { .. } | Target::Method(_) | Target::Function | Target::FrameworkFunction => NameKind::Function,
        Target::Column { .. } | Target::TableColumn { .. } | Target::RouteKey { .. } | Target::Variable => {
            NameKind::Property
        }
        Target::Route | Target::Setting => NameKind::Constant,
        Target::Template { .. } | Target::File { .. } => NameKind::Template,
    }
}

#[cfg(test)]
mod tests {
    use fixture::Fixture;

    use super::{NameKind::*, *};

    #[test]
    fn names_in_strings_have_their_kind_and_other_text_has_none() {
        let fixture = Fixture::action(
            "$0model('Post').findAll(where='title = 1', include='author'); redirectTo(route='about', success='Post');",
        );
        let source = fixture.snapshot.source(&fixture.path).unwrap();
        let found =
            names(&fixture.snapshot, &source).into_iter().filter(|(span, _)| span.start as usize > fixture.offset);
        let found: Vec<_> = found.map(|(span, kind)| (span.of(source.text()), kind)).collect();
        assert_eq!(found, [("Post", Component), ("title", Property), ("author", Component), ("about", Constant)]);
    }
}
