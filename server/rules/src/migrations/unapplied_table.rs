use project::text::indentation;
use wheels::SchemaProblemKind;

use super::replay::problems;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unapplied-table",
    doc: "The builder from `createTable` or `changeTable` never gets its `create()` or `change()`. \
          The migration succeeds and does nothing. `create()` in the place of `change()` drops the table.",
    example: Example {
        within: "migration",
        wrong: "t = createTable(\"tags\");\nt.string(\"label\");",
        right: "t = createTable(\"tags\");\nt.string(\"label\");\nt.create();",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| check.kind == FileKind::Migration && call.is_named("create")) {
        let start =
            |node: Node| node.as_call().and_then(|call| call.chain().first().copied()).map(|it| it.name().to_owned());
        let holder = call.chain().first().and_then(|first| first.receiver());
        let built = holder.map_or(Some(call.node()), |holder| check.origins(holder).pop());
        if built.and_then(start).is_some_and(|name| name.eq_ignore_ascii_case("changeTable")) {
            found
                .add(
                    call.name_span(),
                    "After `changeTable`, `create()` drops the table with its rows. Call `change()`.",
                )
                .fix(Fix::likely("Call `change()`").replace(call.name_span(), "change"));
        }
    }
    for problem in problems(check, SchemaProblemKind::NeverApplied) {
        let call = check.call_at(problem.place.span);
        let last = if call.is_some_and(|call| call.is_named("changeTable")) { "change" } else { "create" };
        found
            .add(problem.place.span, format!("Nothing happens to `{}` without a call of `{last}()`.", problem.name))
            .fix(call.and_then(|call| apply(check, call, last)));
    }
}

fn apply(check: &Check, start: Call, method: &str) -> Option<Fix> {
    let fix = Fix::likely(format!("Call `{method}()`"));
    let chain_end = std::iter::successors(Some(start), |call| call.next_in_chain()).last()?;
    let Some(assignment) = chain_end.parent().filter(|parent| parent.kind() == Kind::Assign) else {
        return Some(fix.insert(chain_end.span().end, format!(".{method}()")));
    };
    let variable = assignment.child(Role::Target)?.text();
    let is_variable = |node: Node| node.text().eq_ignore_ascii_case(variable);
    let later = assignment.parent()?.children().skip_while(|statement| *statement != assignment).skip(1);
    let last = later
        .take_while(|statement| !statement.child(Role::Target).is_some_and(is_variable))
        .filter(|statement| statement.descendants().any(is_variable))
        .last()
        .unwrap_or(assignment);
    let (text, end) = (check.source.text(), last.span().end as usize);
    let indent = indentation(text, assignment.span().start as usize);
    let (length, statement) = match text[end..].trim_start_matches([' ', '/']).starts_with('>') {
        true => (text[end..].find('>')? + 1, format!("<cfset {variable}.{method}()>")),
        false => (usize::from(text[end..].starts_with(';')), format!("{variable}.{method}();")),
    };
    Some(fix.insert((end + length) as u32, format!("\n{indent}{statement}")))
}
