use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "refused-migration",
    doc: "Wheels 4.1 throws in a migration that gives a text column the default `\"\"`, or that updates or removes \
          records without `where`. Databases that have run it are not affected, but none can be built anew.",
    example: Example {
        within: "migration",
        wrong: r#"addColumn(table="posts", columnType="string", columnName="slug", default="");"#,
        right: r#"addColumn(table="posts", columnType="string", columnName="slug");"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V4_1]),
    check,
    ..Rule::DEFAULT
};

const TEXT_TYPES: &[&str] = &["string", "text", "char"];

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|_| check.kind == FileKind::Migration) {
        let column_type = call.named("columnType").and_then(Node::constant);
        if is_one_of(column_type.as_deref().unwrap_or(call.name()), TEXT_TYPES) {
            check_default(call, found);
        }
        let has_no_condition = call.argument("where", 1).is_none_or(|clause| clause.constant().as_deref() == Some(""));
        if is_one_of(call.name(), &["updateRecord", "removeRecord"])
            && has_no_condition
            && call.named("all").is_none()
            && !call.has_hidden_arguments()
        {
            found.add(call.name_span(), "Wheels 4.1 throws here without `where`. Pass `all=true` to mean every row.");
        }
    }
}

fn check_default(call: Call, found: &mut Findings) {
    let arguments: Vec<_> = call.arguments().collect();
    let is_empty_default = |it: &syntax::Pair| it.is("default") && it.value().constant().as_deref() == Some("");
    let Some(position) = arguments.iter().position(is_empty_default) else { return };
    let span = arguments[position].span();
    let with_comma = match (position.checked_sub(1), arguments.get(position + 1)) {
        (Some(before), _) => Span { start: arguments[before].span().end, ..span },
        (None, Some(next)) => Span { end: next.span().start, ..span },
        (None, None) => span,
    };
    // Only PostgreSQL got the default, and there a column that refuses null would now need a value.
    let allows_null =
        ["allowNull", "null"].iter().all(|name| call.named(name).is_none_or(|it| it.boolean() == Some(true)));
    found
        .add(span, "Wheels 4.1 refuses an empty default for a text column.")
        .fix(Fix::safe_if(allows_null, "Remove the default").replace(with_comma, ""));
}
