//! A plain search for words in code, for the uses that the analysis does not resolve.

use std::sync::Arc;

use semantic::{Analysis, Mention, Target};
use syntax::{Call, Kind, Node, Span, is_one_of};
use wheels::{FileKind, Snapshot, Source};

use crate::references::words::{Around, is_word_letter, matches};

/// The arguments that hold SQL, and the builder's functions that take it first.
const CLAUSES: &[&str] = &["group", "having", "order", "orderBy", "orWhere", "select", "sql", "where"];

/// All but the migrations, which must go on describing the database as it was.
pub fn editable_sources(snapshot: &Snapshot) -> Vec<Arc<Source>> {
    let mut sources = snapshot.sources(&snapshot.files());
    sources.retain(|source| snapshot.kind_of(&source.path) != FileKind::Migration);
    sources
}

/// `spellings` are in lower case.
pub fn has_any(source: &Source, spellings: &[String]) -> bool {
    let text = source.text().to_ascii_lowercase();
    spellings.iter().any(|spelling| text.contains(spelling))
}

/// Whether an edit at the mention's place changes just its name.
pub fn is_written_out(analysis: &Analysis, mention: &Mention) -> bool {
    !mention.computed
        && mention.span.of(analysis.source.text()) == mention.name
        && !analysis.source.is_damaged(mention.span)
}

pub struct Word<'a> {
    pub span: Span,
    /// The innermost node that holds it.
    pub node: Node<'a>,
    /// As far as its string or its run of page text goes.
    pub before: &'a str,
    pub after: &'a str,
}

/// The whole words with these spellings, outside comments and code that does not parse.
pub fn words<'a>(source: &'a Source, spellings: &[String]) -> impl Iterator<Item = Word<'a>> + use<'a> {
    let mut spans = matches(source.text(), spellings);
    spans.sort();
    spans.dedup();
    spans.retain(|span| !source.is_damaged(*span) && !source.comments().iter().any(|own| own.contains(*span)));
    spans.into_iter().map(|span| {
        let node = source.node_at(span.start as usize);
        let whole = node.as_str().map_or(node.span(), |string| string.content_span());
        let Around { before, after } = Around::new(source.text(), whole, span);
        Word { span, node, before, after }
    })
}

impl<'a> Word<'a> {
    pub fn text(&self) -> &'a str {
        self.span.of(self.node.file().text())
    }

    /// `mentions` are the file's, in order.
    pub fn mentions<'m>(&self, mentions: &'m [Mention<'m>]) -> impl Iterator<Item = &'m Mention<'m>> + use<'m> {
        let span = self.span;
        mentions[mentions.partition_point(|own| own.span < span)..].iter().take_while(move |own| own.span == span)
    }

    /// Whether the analysis knows it for a name of something other than a variable.
    pub fn is_resolved(&self, mentions: &[Mention]) -> bool {
        self.mentions(mentions).any(|own| own.target != Target::Variable)
    }

    /// `posts` in `posts.title`, where the sign is a dot.
    pub fn owner_before(&self, sign: char) -> Option<&'a str> {
        Some(last_word(self.before.strip_suffix(sign)?)).filter(|word| !word.is_empty())
    }

    pub fn follows(&self, words: &[&str]) -> bool {
        is_one_of(last_word(self.before.trim_end_matches(['`', '[', '"']).trim_end()), words)
    }

    /// Whether it is inside an SQL string.
    pub fn is_in_value(&self) -> bool {
        let Some(string) = self.node.as_str() else { return false };
        let Some(offset) = string.value_offset(self.span.start as usize) else { return false };
        let earlier = self.node.parent().filter(|parent| parent.kind() == Kind::Concat).into_iter();
        let earlier = earlier.flat_map(Node::children).take_while(|own| *own != self.node).filter_map(Node::as_str);
        let opened: usize = earlier.map(|own| own.value().matches('\'').count()).sum();
        (opened + string.value().get(..offset).unwrap_or_default().matches('\'').count()) % 2 == 1
    }

    /// The call that takes its string as SQL.
    pub fn clause_call(&self) -> Option<Call<'a>> {
        let is_part = |node: &Node| node.parent().is_some_and(|own| matches!(own.kind(), Kind::Concat | Kind::Ternary));
        let value = self.node.as_str()?.self_and_ancestors().find(|node| !is_part(node))?;
        let (call, argument, position) = value.argument_of()?;
        let is_first = position == 0 && call.receiver().is_some();
        is_one_of(argument.name().or(is_first.then(|| call.name()))?, CLAUSES).then_some(call)
    }

    /// As in `title LIKE '…'` and `AND title = 1`. A query string has no spaces, and prose has other words before.
    pub fn starts_condition(&self) -> bool {
        let before =
            self.owner_before('.').map_or(self.before, |own| &self.before[..self.before.len() - own.len() - 1]);
        let before = before.trim_end_matches(|letter: char| letter.is_whitespace() || letter == '(');
        let after = self.after.trim_start().to_lowercase();
        let operators =
            ["= ", "='", "!=", "<", ">", "like ", "not like ", "in (", "not in (", "is null", "is not null"];
        let is_prose = self.node.argument_of().is_some_and(|(call, ..)| is_one_of(call.name(), &["throw", "writeLog"]));
        (before.is_empty() || is_one_of(last_word(before), &["and", "or", "not", "where"]))
            && (after.starts_with("between ") || operators.iter().any(|operator| after.starts_with(operator)))
            && !is_prose
    }
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word_letter).len()..]
}
