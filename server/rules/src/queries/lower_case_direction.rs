use super::sql::{self, Sql};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "lower-case-direction",
    doc: "Wheels reads `DESC` in `order` only in upper case. It sorts `\"title desc\"` in ascending order.",
    example: Example {
        within: "action",
        wrong: r#"posts = model("Post").findAll(order="title desc");"#,
        right: r#"posts = model("Post").findAll(order="title DESC");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    // Older releases read the direction in any letter case.
    if !check.config.at_least(1, 3, 0) {
        return;
    }
    // Before Wheels 4, an `order` with parentheses goes to the database as written.
    for order in sql::clauses(check, "order").into_iter().map(Sql::of).filter(|order| !order.code.contains('(')) {
        for item in order.items() {
            let text = order.code[item.clone()].trim_end();
            let (column, direction) = text.rsplit_once(char::is_whitespace).unwrap_or(("", text));
            let upper = direction.to_uppercase();
            // A missed `asc` sorts the same, except after `table.column`, where it breaks the SQL.
            let matters = upper == "DESC" || (upper == "ASC" && column.contains('.'));
            let span = order.span(item.start + text.len() - direction.len()..item.start + text.len());
            let is_direction = !column.trim().is_empty() || is_builder_direction(check, span);
            if matters && is_direction && direction != upper {
                // Where the query runs today, its rows would come in another order.
                let fix = Fix::safe_if(upper == "ASC", format!("Write `{upper}`"));
                found
                    .add(span, format!("Wheels does not read `{direction}` as a direction. Write `{upper}`."))
                    .lower_unless(!check.is_past_4_0(), Severity::Hint)
                    .fix(fix.replace(span, upper));
            }
        }
    }
}

fn is_builder_direction(check: &Check, span: Span) -> bool {
    check.source.node_at(span.start as usize).argument_of().is_some_and(|(call, ..)| call.is_named("orderBy"))
}
