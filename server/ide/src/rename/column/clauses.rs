//! A column in SQL that nothing parses: a calculated property, an expression in a clause, or a piece of a condition.

use semantic::{Analysis, Mention, Target};
use syntax::{Call, Kind, Node};
use wheels::FileKind;

use super::subject::{Subject, Whose};
use crate::rename::{
    renaming::Renaming,
    text::{self, Word},
};

const READS_LIKE_IT: &str = "it was changed, because it reads like a condition on this table";

pub fn rename(subject: &Subject, analysis: &Analysis, mentions: &[Mention], renaming: &mut Renaming) {
    let source = analysis.source;
    for word in text::words(source, &[subject.column.to_lowercase()]) {
        let is_in_query = analysis.raw_sql().query_at(word.span).is_some();
        if word.is_resolved(mentions) && !is_unknown_property(subject, &word, mentions) {
            continue;
        }
        let is_qualified = word.owner_before('.').is_some_and(|table| table.eq_ignore_ascii_case(&subject.table));
        let is_bare = word.owner_before('.').is_none();
        match word.clause_call() {
            _ if is_in_query => renaming.doubt_unless_changed(source, word.span, "it stands in SQL"),
            _ if word.node.kind() != Kind::String || word.is_in_value() => {}
            Some(call) if is_qualified || (is_bare && is_alone_in_clause(subject, analysis, call, &word)) => {
                renaming.edit(&source.path, word.span, subject.new);
            }
            Some(_) => renaming.doubt_unless_changed(source, word.span, "it stands in SQL"),
            None if word.starts_condition()
                && (is_qualified || (is_bare && is_only_candidate(subject, analysis, &word))) =>
            {
                renaming.edit(&source.path, word.span, subject.new);
                renaming.doubt(source, word.span, READS_LIKE_IT);
            }
            None => {}
        }
    }
}

/// A model that maps the column to another name can still use the column's own in a clause.
fn is_unknown_property(subject: &Subject, word: &Word, mentions: &[Mention]) -> bool {
    word.mentions(mentions).all(|own| {
        matches!(own.target, Target::Column { .. })
            && own.argument.is_some()
            && own.property(subject.snapshot).is_none()
    })
}

/// Whether the clause reads our table, and nothing else that could have such a column.
fn is_alone_in_clause(subject: &Subject, analysis: &Analysis, call: Call, word: &Word) -> bool {
    let on = analysis.surface(call.receiver()).and_then(|surface| surface.model.clone());
    let delegate = analysis.callee(call).delegate().map(|(model, _)| model);
    let Some(model) = delegate.or_else(|| Some(on.as_ref()?.name.clone())) else { return false };
    let joins = call.named("include").is_some() || on.is_some_and(|on| !on.joined.is_empty());
    let has_subquery = word.node.text().to_lowercase().contains("select ");
    subject.is_table_of(&subject.snapshot.model(&model))
        && !(call.is_on_self() && subject.is_shared_file(&analysis.source.path))
        && !(subject.has_namesake && (joins || has_subquery))
        && !word.follows(&["as"])
        && !word.after.trim_start().starts_with(['(', '.'])
}

/// Whether no other table has such a column, or the function around the word queries no other.
fn is_only_candidate(subject: &Subject, analysis: &Analysis, word: &Word) -> bool {
    let calls = || word.node.enclosing_function().into_iter().flat_map(|function| function.calls());
    let is_ours = |call: Call| {
        let name = call.argument("name", 0).and_then(Node::constant);
        name.is_some_and(|name| subject.is_table_of(&subject.snapshot.model(&name)))
    };
    let mut queried: Vec<_> = calls().filter(|call| call.is_named("model")).map(is_ours).collect();
    if matches!(analysis.kind, FileKind::Model(_)) {
        queried.push(subject.whose_in_file(&analysis.source.path, word.text()) == Whose::Ours);
    }
    queried.extend(calls().filter(|call| call.is_named("queryExecute")).map(|_| false));
    let is_property = subject.models.iter().any(|model| subject.is_property(model, word.text()));
    is_property && (!subject.has_namesake || (!queried.is_empty() && !queried.contains(&false)))
}
