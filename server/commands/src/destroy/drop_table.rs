//! The migration that drops a model's table, and that builds it again on the way down.

use codegen::{
    conventions::Conventions, declarations::argument_text, migration_file::plan_migration, template::cfml_string,
};
use minijinja::{context, value::Serde};
use project::plan::Plan;
use syntax::{Call, Kind, Node};
use wheels::{Column, Model, Place, Snapshot, Table};

use super::referrers::is_deleted;
use crate::Result;

pub fn plan(plan: &mut Plan, model: &Model, conventions: &Conventions) -> Result<()> {
    let snapshot = &conventions.snapshot;
    let Some(name) = &model.table else {
        plan.note(format!("The source names no table for {}, so none is dropped.", model.name));
        return Ok(());
    };
    let Some(table) = snapshot.migrated_schema().table(name).cloned() else {
        plan.note(format!("No migration creates the table {name}, so none drops it."));
        return Ok(());
    };
    let shares_it = |other: &String| {
        *other != model.name && snapshot.model(other).table.as_ref().is_some_and(|its| its.eq_ignore_ascii_case(name))
    };
    if let Some(other) = snapshot.model_names().into_iter().find(shares_it) {
        plan.note(format!("The table {name} stays, because {other} reads it too."));
        return Ok(());
    }
    if let Some(Place { path, line, .. }) = in_sql(plan, name, snapshot) {
        plan.note(format!("The table {name} stays, because the SQL at {path}:{line} uses it."));
        return Ok(());
    }

    let unknown = || vec!["Throw(message=\"The earlier migrations do not show all of this table.\")".to_owned()];
    let statements = rebuilding(&table, conventions).unwrap_or_else(unknown);
    let word: String = name.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_').collect();
    let values = context! { table => &table.name, statements => Serde(statements) };
    let template = include_str!("templates/drop_table.cfc");
    plan_migration(plan, &conventions.snapshot, &format!("remove_{word}_table"), template, values)?;
    plan.note(format!("The next `wheels-lsp migrate` drops the table {name}, and asks first if it has rows."));
    Ok(())
}

/// A place where code that stays names the table in SQL of its own. Migrations ran while the table was there.
fn in_sql(plan: &Plan, table: &str, snapshot: &Snapshot) -> Option<Place> {
    let is_sql = |node: &Node| node.kind() == Kind::String || (node.kind() == Kind::Tag && node.is_named("query"));
    let sources = snapshot.sources(&snapshot.files());
    let mut staying = sources.iter().filter(|source| !is_deleted(plan, &source.path));
    staying.find_map(|source| {
        let node = source.root().descendants().filter(is_sql).find(|node| names_table(node.text(), table))?;
        (!rules::is_part_of_a_migration(snapshot, source)).then(|| source.place(node.span()))
    })
}

fn names_table(text: &str, table: &str) -> bool {
    let text = text.to_lowercase().replace(['[', ']', '`'], "");
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    let words: Vec<_> = text.split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty()).collect();
    // Each keyword needs its partner, since a message can also say "from posts".
    let is_keyword = |word: &str| match word {
        "from" => words.contains(&"select") || words.contains(&"delete"),
        "join" => words.contains(&"on") || words.contains(&"using"),
        "into" => words.contains(&"insert"),
        "update" => words.contains(&"set"),
        _ => false,
    };
    let is_table = |word: &str| word.rsplit('.').next().is_some_and(|name| name.eq_ignore_ascii_case(table));
    words.windows(2).any(|pair| is_table(pair[1]) && is_keyword(pair[0]))
}

/// The earlier migrations' `down()` count on the columns and indexes being there.
fn rebuilding(table: &Table, conventions: &Conventions) -> Option<Vec<String>> {
    let keys: Vec<_> = table.columns.iter().filter(|column| column.primary_key).collect();
    let counted_key = match keys.as_slice() {
        [key] if key.kind == "integer" => Some(&key.name),
        _ => None,
    };
    let option = counted_key.map_or("id=false".into(), |key| format!("primaryKey={}", cfml_string(key)));
    let mut statements = vec![format!("var t = createTable(name={}, {option})", cfml_string(&table.name))];
    for column in table.columns.iter().filter(|column| Some(&column.name) != counted_key) {
        statements.push(column_call(column, conventions)?);
    }
    statements.push("t.create()".into());
    statements.extend(indexes(table, &conventions.snapshot));
    table.complete.then_some(statements)
}

fn column_call(column: &Column, conventions: &Conventions) -> Option<String> {
    // The migrator's functions cannot say all that raw SQL does.
    column.sql_type.is_none().then_some(())?;
    let written = |name: &str| argument_text(&column.place, name, &conventions.snapshot);
    let (name, limit) = (cfml_string(&column.name), column.limit.as_deref().map(cfml_string));
    let kind = if column.kind.is_empty() { written("columnType")? } else { cfml_string(&column.kind) };
    let number = |name| written(name).filter(|text| text.trim_matches(['"', '\'']).parse::<u32>().is_ok());
    let options = [
        ("limit", limit),
        ("precision", number("precision")),
        ("scale", number("scale")),
        ("default", column.default.as_deref().map(cfml_string)),
        (conventions.nullable_argument(), (!column.nullable && !column.primary_key).then(|| "false".into())),
    ];
    let options: String = options.into_iter().filter_map(|(key, value)| Some(format!(", {key}={}", value?))).collect();
    Some(match column.primary_key {
        true => format!("t.primaryKey(name={name}, type={kind}{options})"),
        false => format!("t.column(columnName={name}, columnType={kind}{options})"),
    })
}

/// The `addIndex` calls since the table was made, without those that were undone.
fn indexes(table: &Table, snapshot: &Snapshot) -> Vec<String> {
    let text =
        |call: Call, name: &str, position: usize| Some(call.argument(name, position)?.constant()?.to_lowercase());
    let mut indexes: Vec<(String, String)> = Vec::new();
    for source in snapshot.migrations().iter().filter_map(|file| snapshot.source(&file.path)) {
        for call in source.function("up").iter().flat_map(|up| up.calls()) {
            let key = if call.is_named("dropTable") { "name" } else { "table" };
            if text(call, key, 0).is_none_or(|name| !name.eq_ignore_ascii_case(&table.name)) {
                continue;
            }
            match call.name().to_lowercase().as_str() {
                "droptable" => indexes.clear(),
                "removeindex" => indexes.retain(|(name, _)| Some(name) != text(call, "indexName", 1).as_ref()),
                "addindex" => {
                    let columns = text(call, "columnNames", 1).or(text(call, "columnName", 1)).unwrap_or_default();
                    let first = columns.split(',').next().unwrap_or_default();
                    let name = text(call, "indexName", 3).unwrap_or(format!("{}_{first}", table.name.to_lowercase()));
                    if columns.split(',').all(|column| table.column(column.trim()).is_some()) {
                        indexes.push((name, call.text().into()));
                    }
                }
                _ => {}
            }
        }
    }
    indexes.into_iter().map(|(_, call)| call).collect()
}
