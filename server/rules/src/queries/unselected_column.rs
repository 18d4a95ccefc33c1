use semantic::{Rows, RowsShape, Use};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unselected-column",
    doc: "Code reads a column from the result of `queryExecute` or `cfquery`, and the SQL does not select it. \
          The result is followed into functions and views. Inside a loop over it, a bare name is reported as a \
          warning when it is one slip from a column and nothing sets it.",
    example: Example {
        within: "action",
        wrong: r#"posts = queryExecute("SELECT id FROM posts"); heading = posts.title;"#,
        right: r#"posts = queryExecute("SELECT id, title FROM posts"); heading = posts.title;"#,
    },
    check,
    ..Rule::DEFAULT
};

const OF_EVERY_QUERY: &[&str] = &["recordCount", "currentRow", "columnList"];

fn check(check: &Check, found: &mut Findings) {
    let runs_sql = semantic::anywhere(check.snapshot, "queryExecute", &[Use::Called], |_| true)
        || semantic::anywhere(check.snapshot, "query", &[Use::Tag], |_| true);
    if !runs_sql || check.snapshot.schema().tables.is_empty() {
        return;
    }
    check.source.nodes_of(Kind::Member).for_each(|member| in_member(check, member, found));
    let mut loops = check.source.nodes_of(Kind::Tag).chain(check.source.nodes_of(Kind::Loop));
    if loops.any(|tag| tag.attribute("query").is_some()) {
        check.source.nodes_of(Kind::Identifier).for_each(|name| in_bare_name(check, name, found));
    }
}

fn in_member(check: &Check, member: Node, found: &mut Findings) {
    let Some(rows) = member.child(Role::Receiver).and_then(|receiver| check.rows_of(receiver)) else { return };
    let name = member.name();
    if rows.shape != RowsShape::Array && lacks(check, &rows, member) && !is_optional(member) {
        found.add(member.name_span(), message(&rows, name)).suggest(name, nearest(name, columns(&rows)));
    }
}

fn in_bare_name(check: &Check, node: Node, found: &mut Findings) {
    let (name, around) = (node.name(), check.raw_rows_at(node));
    let Some((rows, meant)) = around.iter().find_map(|rows| Some((rows, one_slip_from(name, columns(rows))?))) else {
        return;
    };
    let query_loops = node.ancestors().filter(|outer| outer.attribute("query").is_some()).count();
    let is_set = semantic::anywhere(check.snapshot, name, &[Use::Key], |_| true) || !check.bindings(node).is_empty();
    if query_loops == around.len() && around.iter().all(|rows| lacks(check, rows, node)) && !is_set {
        found.add(node.span(), message(rows, name)).lower_unless(false, Severity::Warning).suggest(name, Some(meant));
    }
}

fn columns(rows: &Rows) -> impl Iterator<Item = &str> {
    rows.columns.iter().map(|column| column.name.as_str())
}

fn message(rows: &Rows, name: &str) -> String {
    const MOST_LISTED: usize = 6;
    let mut listed: Vec<_> = columns(rows).take(MOST_LISTED).map(|column| format!("`{column}`")).collect();
    listed.extend((rows.columns.len() > MOST_LISTED).then(|| "more".to_owned()));
    format!("The query does not select `{name}`. It gives {}.", listed.join(", "))
}

fn lacks(check: &Check, rows: &Rows, read: Node) -> bool {
    let name = read.name();
    rows.complete
        && rows.certain
        && rows.column(name).is_none()
        && read.role() != Role::Target
        && !is_one_of(name, OF_EVERY_QUERY)
        && !check.is_expected_to_fail(read)
        && !may_be_added(check, rows, read)
}

/// Code can add a key to a row, and a column to a query.
fn may_be_added(check: &Check, rows: &Rows, read: Node) -> bool {
    let anywhere = |name: &str, ways: &[Use]| semantic::anywhere(check.snapshot, name, ways, |_| true);
    let adds_columns = anywhere("queryAddColumn", &[Use::Called]) || anywhere("addColumn", &[Use::CalledOn]);
    let can_grow = rows.shape == RowsShape::Row;
    (can_grow && anywhere(read.name(), &[Use::Assigned, Use::Key]))
        || (adds_columns && anywhere(read.name(), &[Use::Quoted]))
}

/// Whether the code around a read allows for a column that is not there.
fn is_optional(member: Node) -> bool {
    const TESTS: &[&str] =
        &["isDefined", "isNull", "structKeyExists", "keyExists", "queryColumnExists", "columnExists"];
    let tests = |condition: Node| {
        condition.calls().any(|call| is_one_of(call.name(), TESTS))
            || condition.descendants().any(|node| node.is_named("columnList"))
    };
    let allows = |outer: Node| {
        is_one_of(outer.name(), &["?:", "??", "isNull"]) || outer.child(Role::Condition).is_some_and(tests)
    };
    member.text().contains("?.") || member.is_in_try() || member.ancestors().any(allows)
}
