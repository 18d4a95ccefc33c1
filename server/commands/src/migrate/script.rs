//! The development database as a script of SQL, which is the same for every copy of that database.

use std::collections::HashSet;

use engine::jobs::describe_tables::{Definition, DescribeTables, Stage};
use wheels::SchemaFile;

use super::{Ledger, development_ledger};
use crate::{Context, Error, Result, runtime::Runtime};

pub struct Script {
    pub text: String,
    pub has_tables: bool,
    pub ledger: Ledger,
}

impl Script {
    pub fn of_database(context: &Context) -> Result<Self> {
        Runtime::with(context, |runtime| {
            if runtime.backend.server().is_some() {
                let hint = "Pass `--backend private`, with the datasource defined in the app's own files.";
                return Err(Error::bad_input("A dev server cannot describe the tables of its database.", hint));
            }
            let ledger = development_ledger(runtime)?;
            let description = runtime.run(&DescribeTables {})?;
            let has_tables = !description.definitions.is_empty();
            let mut text = heading(&description.product);
            for Definition { sql, .. } in in_order(description.definitions) {
                // SQLite keeps a comment that ends the statement, and it would hide the semicolon.
                let may_end_in_comment = sql.lines().last().is_some_and(|line| line.contains("--"));
                text +=
                    &format!("\n{}{};\n", sql.trim().replace("\r\n", "\n"), if may_end_in_comment { "\n" } else { "" });
            }
            let applied: String =
                ledger.applied().map(|it| format!("{} {}\n", SchemaFile::APPLIED, it.version)).collect();
            if !applied.is_empty() {
                text += &format!("\n{applied}");
            }
            Ok(Self { text, has_tables, ledger })
        })
    }
}

/// Its first words tell the reader of the file how strings are quoted.
fn heading(product: &str) -> String {
    let line = format!(
        "-- {product} database schema, written by `wheels-lsp db dump`. Run that again instead of editing it.\n"
    );
    if product == "MySQL" { line + "\nSET FOREIGN_KEY_CHECKS = 0;\n" } else { line }
}

/// By stage and name, but a view comes after the views that it reads.
fn in_order(mut definitions: Vec<Definition>) -> Vec<Definition> {
    definitions.sort();
    let mut waiting: HashSet<String> =
        definitions.iter().filter(|it| it.stage == Stage::View).map(|view| view.subject.to_lowercase()).collect();
    let mut ordered = Vec::new();
    while !definitions.is_empty() {
        let is_ready = |definition: &Definition| {
            let (sql, own) = (definition.sql.to_lowercase(), definition.subject.to_lowercase());
            let mut words = sql.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            definition.stage != Stage::View || words.all(|word| word == own || !waiting.contains(word))
        };
        let (ready, rest): (Vec<_>, Vec<_>) = definitions.into_iter().partition(is_ready);
        // A column may have the name of a view, so two views can seem to wait for each other.
        let (ready, rest) = if ready.is_empty() { (rest, ready) } else { (ready, rest) };
        ready.iter().filter(|it| it.stage == Stage::View).for_each(|it| _ = waiting.remove(&it.subject.to_lowercase()));
        ordered.extend(ready);
        definitions = rest;
    }
    ordered.sort_by_key(|definition| definition.stage);
    ordered
}
