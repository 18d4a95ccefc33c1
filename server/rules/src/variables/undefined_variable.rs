use std::collections::HashSet;

use semantic::{Definedness, Read, Scope, Use, Variable, anywhere};

use super::{
    gap::Gap,
    reads::{MOST_SUGGESTIONS, is_given, is_plain, may_be_column, meant_variable, name_of, names_function, node_of},
};
use crate::{prelude::*, words::is_written_once};

pub const RULE: Rule = Rule {
    name: "undefined-variable",
    severity: Severity::Warning,
    doc: "Code reads a variable that nothing has set, or that a `catch` or a branch before it leaves unset. The \
          request then throws. A variable that the function asks about, as with `StructKeyExists`, is left alone.",
    example: Example {
        within: "action",
        wrong: "var total = 3;\nrenderText(totl);",
        right: "var total = 3;\nrenderText(total);",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let mut seen = HashSet::new();
    for read in check.reads().iter().filter(|read| is_plain(read) && !read.is_optional) {
        let (variable, span) = (read.path.variable, read.path.span);
        let state = check.definedness(variable, span.start);
        if state == Definedness::Set || !seen.insert(variable) {
            continue;
        }
        let (node, name) = (node_of(check, read), name_of(check, read));
        let is_in_view =
            check.is_template() && variable.scope == Scope::Variables && node.enclosing_function().is_none();
        if (is_in_view && state == Definedness::Unset) || check.is_asked_about(variable) || is_given(name) {
            continue;
        }
        match state {
            Definedness::Partly(gap) => {
                let gap = Gap::at(check, gap).filter(|gap| gap.leads_to(check, span));
                if let Some(gap) = gap.filter(|_| !may_exist(check, read) && !is_beyond_reach(check, node)) {
                    let place = check.source.place(gap.span());
                    let message = format!("`{name}` is not set on every path to here. Give it a value first.");
                    found.add(span, message).related(&place, &format!("It stays unset after {}", gap.in_words()));
                }
            }
            _ if is_beyond_reach(check, node)
                || (read.path.prefix != Some(Scope::Local) && names_function(check, name)) => {}
            _ => report_unset(check, read, found),
        }
    }
}

fn report_unset(check: &Check, read: &Read, found: &mut Findings) {
    let (node, name) = (node_of(check, read), name_of(check, read));
    let is_sure = !may_exist(check, read);
    if (!is_sure && !is_written_once(check, name)) || is_property(check, read) {
        return;
    }
    let meant = (found.all.len() < MOST_SUGGESTIONS).then(|| meant_variable(check, node, name)).flatten();
    let message = match () {
        _ if !is_sure && meant.is_none() => return,
        _ if is_argument(node) => format!("This function has no argument `{name}`."),
        _ if check.is_written(read.path.variable) => format!("`{name}` is read before it is set."),
        _ if lucee::is_built_in(name) && meant.is_none() => {
            format!("Nothing sets `{name}`. To call it, write `{name}()`.")
        }
        _ => format!("Nothing sets `{name}`."),
    };
    found.add(read.path.span, message).suggest(name, meant);
}

fn is_argument(node: Node) -> bool {
    node.child(Role::Receiver).is_some_and(|scope| scope.is_identifier("arguments"))
}

/// `unscoped-property` says more about it.
fn is_property(check: &Check, read: &Read) -> bool {
    let model = check.own_model().filter(|_| read.path.prefix.is_none()).map(|own| check.snapshot.model(&own.name));
    model.is_some_and(|model| model.property(name_of(check, read)).is_some())
}

/// A loop over a query brings its columns, and a thread its attributes. A spec may read a name to see it throw.
fn is_beyond_reach(check: &Check, node: Node) -> bool {
    may_be_column(check, node) || node.is_inside_tag("thread") || check.is_expected_to_fail(node)
}

fn may_exist(check: &Check, read: &Read) -> bool {
    let (node, name, variable) = (node_of(check, read), name_of(check, read), read.path.variable);
    let is_bare = read.path.prefix.is_none();
    // A bare name that is not local yet is looked for in `variables`.
    let shared = Variable { scope: Scope::Variables, ..check.in_outer_function(variable) };
    let is_shared = || (is_bare || variable.scope == Scope::Variables) && check.may_arrive(shared);
    // A caller can name arguments that the function does not declare.
    let is_passed = || (is_bare || is_argument(node)) && check.may_be_passed(node, variable.name);
    let is_in_request =
        || is_bare && anywhere(check.snapshot, name, &[Use::Sets(Scope::Url), Use::Sets(Scope::Form)], |_| true);
    // Until `var params` has run, the name is that of Wheels' own.
    let is_params = is_bare && Scope::named(variable.name) == Some(Scope::Params);
    is_params
        || is_shared()
        || (variable.scope == Scope::Local && (check.may_arrive(variable) || (is_bare && check.is_written(shared))))
        || check.may_be_set_by_include(node, variable.name)
        || is_passed()
        || is_in_request()
}
