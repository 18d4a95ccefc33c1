//! The migration that goes with a renamed column or model.

use codegen::{migration_file::plan_in, reserved_words, template::render};
use ide::rename::SchemaChange;
use minijinja::context;
use project::{
    Folder,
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
    // An app on Wheels 1 may keep its migrations with the DBMigrate plugin, which has the same functions.
    let folder = snapshot.migrations_folder();
    let is_of_plugin = !folder.eq_ignore_ascii_case(snapshot.app().folder(Folder::Migrations));
    let parent = if is_of_plugin { "plugins.dbmigrate.Migration" } else { "wheels.migrator.Migration" };
    let (name, code) = match change {
        SchemaChange::Column { table, old, new } => {
            refuse_reserved(new)?;
            let name = format!("Rename{}To{}In{}", word(old), word(new), word(table));
            let values =
                context! { hint => format!("Rename {table}.{old} to {new}"), parent, is_of_plugin, table, old, new };
            (name, render(include_str!("templates/rename_column.cfc"), values))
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
            let values = context! { hint, parent, table, up => updates(old, new), down => updates(new, old) };
            (name, render(include_str!("templates/rename_model.cfc"), values))
        }
    };
    plan.note(match (is_of_plugin, snapshot.config().at_least(2, 0, 0)) {
        (true, _) => "The code now expects the new name. Run the migration with the DBMigrate plugin.",
        (_, true) => "The code now expects the new name. Run `migrate` to rename it in the database too.",
        _ => "The code now expects the new name. Wheels 1 has no migrator, so do what the migration says by hand.",
    });
    plan_in(plan, &folder, snapshot.migrations(), &name, code)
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
