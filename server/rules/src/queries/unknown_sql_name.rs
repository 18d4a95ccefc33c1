use semantic::{RawQuery, SqlMeaning, SqlName};

use crate::{prelude::*, words::files_with};

pub const RULE: Rule = Rule {
    name: "unknown-sql-name",
    doc: "The SQL of `queryExecute` or `cfquery` names a table, a column or an alias that does not exist. \
          What is interpolated is unknown, and a name counts as known if any branch of the query has it. \
          A table is reported as a warning, since code can make tables while it runs. \
          On a datasource that may not be the app's own, only a slip from a known name is reported, as a warning.",
    example: Example {
        within: "action",
        wrong: r#"posts = queryExecute("SELECT titel FROM posts");"#,
        right: r#"posts = queryExecute("SELECT title FROM posts");"#,
    },
    check,
    ..Rule::DEFAULT
};

/// Databases and Wheels have these without any migration.
#[rustfmt::skip]
const BUILT_IN_TABLES: &[&str] = &[
    "dual", "sqlite_master", "sqlite_schema", "sqlite_sequence", "syscolumns", "sysobjects", "pg_attribute", "pg_class",
    "pg_constraint", "pg_database", "pg_indexes", "pg_locks", "pg_namespace", "pg_settings", "pg_stat_activity",
    "pg_stat_user_tables", "pg_tables", "pg_type", "pg_views", "all_tables", "user_tables", "user_tab_columns",
    "c_o_r_e_levels", "c_o_r_e_migrator_versions", "migratorversions", "schemainfo", "wheels_events", "wheels_jobs",
    "wheels_job_locks", "wheels_levels", "wheels_migrator_locks", "wheels_migrator_versions", "wheels_rate_limits",
];

fn check(check: &Check, found: &mut Findings) {
    let queries = &check.raw_sql().queries;
    if queries.is_empty() || crate::is_part_of_a_migration(check.snapshot, check.source) {
        return;
    }
    for query in queries {
        for name in
            query.names.iter().filter(|name| !matches!(name.meaning, SqlMeaning::Table | SqlMeaning::Column { .. }))
        {
            if !check.is_expected_to_fail(check.source.node_at(name.span.start as usize)) {
                report(check, query, name, found);
            }
        }
    }
}

fn report(check: &Check, query: &RawQuery, name: &SqlName, found: &mut Findings) {
    let text = name.text.as_str();
    let (message, known) = match &name.meaning {
        SqlMeaning::Table | SqlMeaning::Column { .. } => return,
        SqlMeaning::UnknownTable => return report_table(check, query, name, found),
        SqlMeaning::UnknownColumn { owners, known } => {
            let owners: Vec<_> = owners.iter().map(|owner| format!("`{owner}`")).collect();
            (format!("`{text}` is no column of {}.", owners.join(" or ")), known)
        }
        SqlMeaning::UnknownQualifier { known } => (format!("This query has no table or alias `{text}`."), known),
    };
    let known = || known.iter().map(String::as_str);
    if query.is_on_own_database || one_slip_from(text, known()).is_some() {
        // Specs make tables of their own, under any name.
        let is_sure = query.is_on_own_database && check.kind != FileKind::Test;
        found.add(name.span, message).lower_unless(is_sure, Severity::Warning).suggest(text, nearest(text, known()));
    }
}

fn report_table(check: &Check, query: &RawQuery, name: &SqlName, found: &mut Findings) {
    let (schema, text) = (check.snapshot.schema(), name.text.as_str());
    let known = || schema.tables.iter().map(|table| table.name.as_str());
    let is_described = query.is_on_own_database && check.migrations_make_all_tables();
    let is_suspect = is_described || (one_slip_from(text, known()).is_some() && files_with(check.snapshot, text) <= 1);
    if is_suspect && !is_one_of(text, BUILT_IN_TABLES) && !is_made_by_code(check, text) {
        found
            .add(name.span, format!("The schema has no table `{text}`."))
            .lower_unless(false, Severity::Warning)
            .suggest(text, nearest(text, known()));
    }
}

/// The tables and views that the code of one file makes, in lower case.
#[derive(PartialEq)]
struct MadeInFile(Vec<String>);

struct MadeInApp(Vec<String>);

fn is_made_by_code(check: &Check, table: &str) -> bool {
    let all = check.snapshot.derive("", |snapshot| {
        MadeInApp(snapshot.files().iter().flat_map(|path| snapshot.derive_stable(path, made_in).0.clone()).collect())
    });
    all.0.contains(&table.to_lowercase())
}

fn made_in(snapshot: &wheels::Snapshot, path: &str) -> MadeInFile {
    let text = snapshot.source(path).map(|source| source.text().to_lowercase()).unwrap_or_default();
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let makes = |three: &&[&str]| {
        matches!(
            three[..2],
            ["create" | "temp" | "temporary" | "replace" | "virtual" | "materialized", "table" | "view"]
                | ["not", "exists"]
        )
    };
    MadeInFile(words.windows(3).filter(makes).map(|three| three[2].to_owned()).collect())
}
