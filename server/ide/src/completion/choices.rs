//! The arguments of Wheels' functions that take one of a few words.

use semantic::{Analysis, Bound};
use syntax::Node;

use super::item::{Completion, CompletionKind};

/// The start of the function's name, the parameter, and its words. The first row that fits counts.
const CHOICES: &[(&str, &str, &str)] = &[
    ("findAll", "returnas", "query objects structs"),
    ("findInBatches", "returnas", "query objects structs"),
    ("findEach", "returnas", "object struct"),
    ("find", "returnas", "object query struct"),
    ("render", "returnas", "string"),
    ("processRequest", "returnas", "struct"),
    ("has", "dependent", "delete deleteAll remove removeAll"),
    ("", "jointype", "inner outer"),
    ("validate", "when", "onSave onCreate onUpdate"),
    ("", "transaction", "commit rollback none"),
    ("orderBy", "direction", "ASC DESC"),
    ("filters", "type", "before after"),
    ("filters", "placement", "append prepend"),
    ("protectsFromForgery", "with", "exception abort ignore"),
    ("sendFile", "disposition", "attachment inline"),
    ("", "labelplacement", "before after around aroundLeft aroundRight"),
    ("startFormTag", "method", "get post put patch delete"),
    ("buttonTo", "method", "get post put patch delete"),
    ("processRequest", "method", "get post put patch delete"),
    ("", "on", "member collection"),
];

pub fn words(analysis: &Analysis, value: Node) -> Option<Vec<Completion>> {
    let (call, argument, _) = value.argument_of()?;
    let function = analysis.framework_function(&*analysis.surface(call.receiver())?, call.name())?;
    let (parameter, _) = Bound { call, function, by_position: true }.arguments().find(|(_, own)| *own == argument)?;
    function.parameter(&parameter)?;
    let (.., words) = CHOICES.iter().find(|(start, own, _)| function.name.starts_with(start) && *own == parameter)?;
    Some(words.split(' ').map(|word| Completion::new(CompletionKind::Setting, word, "")).collect())
}
