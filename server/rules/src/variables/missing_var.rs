use std::collections::{BTreeMap, HashSet};

use semantic::{Definedness, Scope, Write};
use syntax::{Function, Name};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-var",
    severity: Severity::Warning,
    doc: "A function keeps a value of its own in a variable that has no `var`. The variable belongs to the whole \
          component. A model's class and the global functions serve all requests at once, so one request can see \
          another's value. Each function is reported once. Any other component gets one hint, as it may be made anew each time.",
    example: Example {
        within: "app/global/functions.cfm",
        wrong: "<cfscript>\nfunction gross(net) {\n\ttax = arguments.net / 5;\n\treturn arguments.net + tax;\n}\n</cfscript>",
        right: "<cfscript>\nfunction gross(net) {\n\tvar tax = arguments.net / 5;\n\treturn arguments.net + tax;\n}\n</cfscript>",
    },
    check,
    ..Rule::DEFAULT
};

const MOST_NAMED: usize = 5;

fn check(check: &Check, found: &mut Findings) {
    let is_shared = matches!(check.kind, FileKind::Global | FileKind::Model(_));
    let is_component = check.kind == FileKind::Other && check.source.component().is_some();
    if !is_shared && !is_component {
        return;
    }
    // A variable that some function expects to be there is the component's on purpose.
    let (mut used, mut expected) = (HashSet::new(), HashSet::<Name>::new());
    for read in check.reads().iter().filter(|read| read.path.variable.scope == Scope::Variables) {
        used.insert(read.path.variable);
        let is_own = check.definedness(read.path.variable, read.path.span.start) != Definedness::Unset;
        expected.extend((!is_own || read.path.prefix.is_some()).then_some(read.path.variable.name));
    }
    let mut leaks = BTreeMap::<_, Vec<&Write>>::new();
    for write in check.writes().iter().filter(|write| write.keys.is_empty() && !write.has_prefix) {
        if used.remove(&write.variable) && !expected.contains(&write.variable.name) {
            leaks.entry(write.variable.frame).or_default().push(write);
        }
    }
    let is_by_mistake = |writes: &&Vec<&Write>| {
        let function = check.source.node(writes[0].statement).and_then(Node::enclosing_function);
        function.is_some_and(|function| !may_share_on_purpose(check, function))
    };
    for writes in leaks.values().filter(is_by_mistake).take(if is_shared { usize::MAX } else { 1 }) {
        found
            .add(writes[0].span, message(check, writes))
            .lower_unless(is_shared, Severity::Hint)
            .fix(fix(check, writes));
    }
}

/// A constructor sets its component up, and a global function that returns nothing may be a filter that feeds a view.
fn may_share_on_purpose(check: &Check, function: Function) -> bool {
    let returns = || function.own_descendants().any(|it| it.kind() == Kind::Return && it.child(Role::Value).is_some());
    is_one_of(function.name(), &["init", "config"]) || (check.kind == FileKind::Global && !returns())
}

fn message(check: &Check, writes: &[&Write]) -> String {
    let names = writes.iter().take(MOST_NAMED).map(|write| format!("`{}`", write.span.of(check.source.text())));
    let names = names.collect::<Vec<_>>().join(", ");
    match writes.len() {
        1 => format!("{names} has no `var`, so it outlives the function and is shared by all who call it."),
        count => format!("{count} variables have no `var`, so they are shared by all who call the function: {names}."),
    }
}

fn fix(check: &Check, writes: &[&Write]) -> Option<Fix> {
    let is_assignment = |write: &&Write| check.source.node(write.statement).is_some_and(|it| it.is_named("="));
    let insert = |fix: Fix, write: &&Write| fix.insert(write.span.start, "var ");
    writes.iter().all(is_assignment).then(|| writes.iter().fold(Fix::likely("Add `var`"), insert))
}
