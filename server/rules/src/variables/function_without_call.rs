use semantic::{Definedness, Scope};

use super::reads::{is_given, may_be_column, name_of, names_function, node_of};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "function-without-call",
    severity: Severity::Warning,
    doc: "A function's name has no parentheses where its result is needed: in a text, a condition or a calculation. \
          The function itself is then the value, and the request throws.",
    example: Example {
        within: "action",
        wrong: "if (isPost) {\n\trenderText(\"sent\");\n}",
        right: "if (isPost()) {\n\trenderText(\"sent\");\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for read in check.reads().iter().filter(|read| read.path.variable.scope == Scope::Variables && !read.is_optional) {
        let (variable, node, name) = (read.path.variable, node_of(check, read), name_of(check, read));
        if check.definedness(variable, read.path.span.start) != Definedness::Unset || !names_function(check, name) {
            continue;
        }
        // Only the app's own code shows whether a variable of that name is there instead.
        let may_be_variable = || {
            is_given(name)
                || check.is_asked_about(variable)
                || may_be_column(check, node)
                || check.may_be_passed(node, variable.name)
                || check.may_arrive(variable)
                || (check.is_template() && !matches!(check.kind, FileKind::View { .. }))
        };
        let is_used_as_value = needs_value(node) || is_stored_for_value(check, node) || is_put_in_column(check, node);
        if is_used_as_value && !may_be_variable() {
            let fix = Fix::likely(format!("Call `{name}()`")).insert(node.span().end, "()");
            found.add(read.path.span, format!("`{name}` is a function. Write `{name}()` for its result.")).fix(fix);
        }
    }
}

fn needs_value(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        Kind::Concat | Kind::Unary | Kind::Member | Kind::Index => true,
        Kind::Binary => !parent.is_named("?:"),
        Kind::Output => parent.parent().is_some_and(|outer| outer.unquoted() == outer),
        Kind::Call => node.role() == Role::Receiver || parent.is_named("renderText"),
        _ => node.role() == Role::Condition || node.is_statement(),
    })
}

fn is_stored_for_value(check: &Check, node: Node) -> bool {
    let assignment = node.parent().filter(|parent| parent.kind() == Kind::Assign);
    let Some(stored) = assignment.and_then(|it| check.variable_path(it.child(Role::Target)?)) else { return false };
    let reads = check.reads().iter().filter(|read| read.path.variable == stored.variable).map(|it| node_of(check, it));
    reads.filter(|read| needs_value(*read)).any(|read| check.origins(read).contains(&node))
}

fn is_put_in_column(check: &Check, node: Node) -> bool {
    let assignment = node.parent().filter(|parent| parent.kind() == Kind::Assign && node.role() == Role::Value);
    let Some(member) = assignment.and_then(|it| it.child(Role::Target)).filter(|it| it.kind() == Kind::Member) else {
        return false;
    };
    let record = member.child(Role::Receiver).and_then(|receiver| check.model_of(receiver));
    record.is_some_and(|record| check.snapshot.model(&record.name).property(member.name()).is_some())
}
