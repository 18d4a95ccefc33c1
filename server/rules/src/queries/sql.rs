//! The SQL-like text that finders and migrations take.

use std::ops::Range;

use semantic::{Bound, Target, Written};

use crate::prelude::*;

pub struct Sql<'a> {
    /// The text with each quoted value blanked inside its quotes.
    pub code: String,
    written: Written<'a>,
    whole: Span,
}

impl<'a> Sql<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let written = Written::of(node);
        let mut is_quoted = false;
        let blank = |letter: char| {
            is_quoted ^= letter == '\'';
            if is_quoted && letter != '\'' { " ".repeat(letter.len_utf8()) } else { letter.into() }
        };
        Self { code: written.text.chars().map(blank).collect(), written, whole: node.span() }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        self.written.mention(range, Target::Variable).map_or(self.whole, |mention| mention.span)
    }

    /// Each word with its offset.
    pub fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut offset = 0;
        let parts = self.code.split_inclusive(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
        parts.filter_map(move |part| {
            let start = offset;
            offset += part.len();
            let word = part.trim_end_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
            (!word.is_empty()).then_some((start, word))
        })
    }

    /// Whether a condition of `where` starts at this offset.
    pub fn starts_condition(&self, at: usize) -> bool {
        let before = self.code[..at].trim_end_matches(|c: char| c.is_whitespace() || c == '(');
        let last = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        before.is_empty() || matches!(last, "AND" | "OR" | "NOT")
    }

    /// The items of a comma list.
    pub fn items(&self) -> Vec<Range<usize>> {
        self.written.items()
    }
}

/// The values that reach a finder as `where`, `order`, `select` or `group`: directly, through a variable, or from a scope.
pub fn clauses<'a>(check: &Check<'a>, clause: &str) -> Vec<Node<'a>> {
    clause_arguments(check, clause).into_iter().flat_map(|value| check.origins(value)).collect()
}

/// The same as they are written in the call.
pub fn clause_arguments<'a>(check: &Check<'a>, clause: &str) -> Vec<Node<'a>> {
    let mut values = Vec::new();
    for &call in check.query_calls() {
        let is_alone = || call.arguments().count() == 1;
        values.extend(match check.receiver_of_arguments(call) {
            Some((function, _)) if function.scope == ApiScope::QueryBuilder => match (clause, function.name.as_str()) {
                ("where", "where" | "orWhere") if is_alone() => call.positional(0),
                ("order", "orderBy") => call.argument("direction", 1),
                _ => None,
            },
            Some((function, by_position))
                if function.scope == ApiScope::Model && function.parameter(clause).is_some() =>
            {
                Bound { call, function, by_position }.get(clause)
            }
            // Whatever the receiver is, only a model has methods of these names.
            _ => call
                .named(clause)
                .filter(|_| is_one_of(call.name(), &["findAll", "findOne", "findFirst"]) && !is_the_apps(check, call)),
        });
    }
    values.retain(|value| !check.is_expected_to_fail(*value));
    values.extend(handlers(check).into_iter().flat_map(Node::descendants).filter_map(|node| node.entry(clause)));
    values
}

fn is_the_apps(check: &Check, call: Call) -> bool {
    semantic::anywhere(check.snapshot, call.name(), &[semantic::Use::Defined], |_| true)
}

/// The functions that this model's scopes name as their `handler`.
fn handlers<'a>(check: &Check<'a>) -> Vec<Node<'a>> {
    let names = check.framework_calls(&["scope"]).filter_map(|call| call.named("handler")?.constant());
    names.filter_map(|name| Some(check.source.function(&name)?.node())).collect()
}
