//! The migration that goes with a renamed column or model.

use codegen::{migration_file::plan_migration, reserved_words};
use ide::rename::SchemaChange;
use minijinja::context;
use project::{
    inflect::capitalize,
    plan::{Action, Plan},
    text,
};
use wheels::Snapshot;

use crate::{Code, Error, Result};

/// The path and the text of the new migration, for an editor to create.
pub fn rename_migration(snapshot: &Snapshot, change: &SchemaChange) -> Result<Vec<(String, String)>> {
    let mut planned = Plan::new(snapshot.app().root());
    plan(&mut planned, snapshot, change)?;
    let created = planned.changes().iter().filter_map(|change| match &change.action {
        Action::Create(bytes) => Some((change.path.clone(), text::decode(bytes))),
        _ => None,
    });
    Ok(created.collect())
}

pub fn plan(plan: &mut Plan, snapshot: &Snapshot, change: &SchemaChange) -> Result<()> {
    let app = snapshot.app();
    match change {
        SchemaChange::Column { table, old, new } => {
            refuse_reserved(new)?;
            let name = format!("Rename{}To{}In{}", word(old), word(new), word(table));
            let values = context! { hint => format!("Rename {table}.{old} to {new}"), table, old, new };
            plan_migration(plan, app, &name, include_str!("templates/rename_column.cfc"), values)
        }
        SchemaChange::Model { old, new, table, type_columns } => {
            table.iter().try_for_each(|(_, new)| refuse_reserved(new))?;
            table.iter().for_each(|(_, new)| reserved_words::note_table(plan, new));
            let updates = |from: &str, to: &str| -> Vec<String> {
                let update = |(table, column): &(String, String)| {
                    format!("UPDATE {table} SET {column} = '{to}' WHERE {column} = '{from}'")
                };
                type_columns.iter().map(update).collect()
            };
            let (name, hint) = (format!("Rename{}To{}", word(old), word(new)), format!("Rename {old} to {new}"));
            let values = context! { hint, table, up => updates(old, new), down => updates(new, old) };
            plan_migration(plan, app, &name, include_str!("templates/rename_model.cfc"), values)
        }
    }
}

fn refuse_reserved(name: &str) -> Result<()> {
    match reserved_words::is_reserved_anywhere(name) {
        true => Err(Error::new(Code::Conflict, format!("`{name}` is a reserved word in SQL."), "Choose another name.")),
        false => Ok(()),
    }
}

/// A part of a file's name.
fn word(name: &str) -> String {
    capitalize(&name.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_').collect::<String>())
}
