use wheels::SchemaProblemKind;

use super::replay::problems;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-migration-target",
    severity: Severity::Warning,
    doc: "A migration changes a table or a column that no earlier migration makes, so it fails on a new database. \
          Tables are not reported in an app whose database is older than its migrations.",
    example: Example {
        within: "migration",
        wrong: r#"addIndex(table="post", columnNames="title");"#,
        right: r#"addIndex(table="posts", columnNames="title");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let schema = check.snapshot.schema();
    for problem in problems(check, SchemaProblemKind::UnknownTable) {
        let name = &problem.name;
        let is_the_frameworks = ["wheels_", "c_o_r_e_", "migratorversions"].iter().any(|it| name.starts_with(it));
        if is_the_frameworks || !check.migrations_make_all_tables() {
            continue;
        }
        let created = schema.tables.iter().filter(|table| table.complete);
        let finding = found.add(problem.place.span, format!("No earlier migration creates the table `{name}`."));
        match schema.table(name).filter(|table| table.complete) {
            Some(table) => finding.related(&table.place, "It is created later"),
            None => finding.suggest(name, nearest(name, created.map(|table| table.name.as_str()))),
        };
    }
    for problem in problems(check, SchemaProblemKind::UnknownColumn) {
        let call = check.source.node_at(problem.place.span.start as usize).ancestors().find_map(Node::as_call);
        let table = call.and_then(|call| schema.table(&call.argument("table", 0)?.constant()?));
        let columns = table.into_iter().flat_map(|table| &table.columns).map(|column| column.name.as_str());
        found.add(problem.place.span, format!("The table has no column `{}` at this point.", problem.name)).suggest(
            &problem.name,
            nearest(&problem.name, columns).filter(|it| !it.eq_ignore_ascii_case(&problem.name)),
        );
    }
}
