//! `rename`: a route's name, an action, a view, a column or a model, with everything that names it.

mod migration;

use ide::{Symbol, definition::declarations};
pub use migration::rename_migration;
use project::{plan::PlanError, text::TextEdit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Snapshot;

use crate::{
    Changes, Code, Command, Context, Effect, Error, Output, Result, Style, Text, Verb, counted,
    references::{Location, NameKind, unknown},
    verb,
};

pub const COMMAND: Command =
    Command::new("rename", "Rename a route, an action, a view, a column or a model.", &[verb::<Rename>()]);

/// Rename a route, action, view, column or model everywhere, and list the places to check by hand. A column or a model
/// also gets a migration.
#[derive(Deserialize, JsonSchema)]
struct Rename {
    /// What to rename.
    kind: RenamedKind,
    /// Its name now, such as login, posts#preview, posts/_form, Post.title or Post.
    ///
    /// Those are a route, an action, a view, a column and a model.
    old: String,
    /// The new name.
    new: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum RenamedKind {
    Route,
    Action,
    View,
    Column,
    Model,
}

#[derive(Serialize, JsonSchema)]
struct Renamed {
    #[serde(flatten)]
    changes: Changes,
    /// Places that may also mean the old name.
    review: Vec<Location>,
}

impl Verb for Rename {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["kind", "old", "new"];
    const EXAMPLE: &'static [&'static str] = &["action", "main#index", "welcome"];
    type Output = Renamed;

    fn run(self, context: &Context) -> Result<Renamed> {
        let kind = match self.kind {
            RenamedKind::Route => NameKind::Route,
            RenamedKind::Action => NameKind::Action,
            RenamedKind::View => NameKind::View,
            RenamedKind::Column => NameKind::Column,
            RenamedKind::Model => NameKind::Model,
        };
        let mut review = Vec::new();
        let changes = context.change_app(|plan| {
            // The disk is what is edited, so an editor's buffers must not supply the places.
            let snapshot = Snapshot::of(context.app()?.clone());
            let symbol = existing(&snapshot, kind, &self.old)?;
            let renaming = ide::rename::rename(&snapshot, &symbol, &self.new).map_err(|refusal| {
                Error::new(
                    if refusal.is_conflict { Code::Conflict } else { Code::BadInput },
                    refusal.message,
                    refusal.hint,
                )
            })?;
            for (path, edits) in renaming.edits {
                let file = plan.read(&path)?;
                if snapshot.source(&path).is_none_or(|source| source.text() != file.text()) {
                    return Err(PlanError::Stale(path).into());
                }
                let edits: Vec<_> =
                    edits.into_iter().map(|(span, text)| TextEdit { range: span.range(), text }).collect();
                plan.edit(&path, &file, &edits)?;
            }
            renaming.moves.iter().try_for_each(|(from, to)| plan.move_file(from, to))?;
            if let Some(change) = &renaming.schema_change {
                migration::plan(plan, &snapshot, change)?;
            }
            renaming.notes.into_iter().for_each(|note| plan.note(note));
            let doubts: Vec<_> = renaming.doubts.into_iter().map(|(place, reason)| (place, Some(reason))).collect();
            review = Location::all(&snapshot, &doubts);
            for location in review.iter_mut().filter(|_| !context.is_dry_run()) {
                if let Some((_, to)) = renaming.moves.iter().find(|(from, _)| *from == location.path) {
                    location.path = to.clone();
                }
            }
            Ok(())
        })?;
        Ok(Renamed { changes, review })
    }
}

fn existing(snapshot: &Snapshot, kind: NameKind, name: &str) -> Result<Symbol> {
    let symbol = kind.symbol(snapshot, name)?;
    if !declarations(snapshot, &symbol).is_empty() {
        return Ok(symbol);
    }
    if let Symbol::Column { model: owner, name: column } = &symbol {
        // A column can also be named as the database has it, by its table or by a model that maps it.
        let (model, schema) = (snapshot.model(owner), snapshot.schema());
        let own_table = model.table.as_ref().and_then(|table| schema.table(table));
        let table = own_table.or_else(|| schema.table(owner).filter(|_| model.path.is_none()));
        if let Some(table) = table.filter(|table| table.column(column).is_some()) {
            return Ok(Symbol::TableColumn { table: table.name.clone(), name: column.clone() });
        }
        if table.is_none() && model.path.is_none() {
            return Err(Error::unknown(
                "model",
                name.rsplit_once('.').map_or(name, |own| own.0),
                snapshot.model_names(),
            ));
        }
        // The rename itself says why such a column is not known.
        if table.is_none_or(|table| !table.complete) {
            return Ok(symbol);
        }
    }
    Err(unknown(snapshot, &symbol, name))
}

impl Output for Renamed {
    fn summary(&self) -> String {
        let left = format!(" Check {} by hand.", counted(self.review.len(), "place"));
        self.changes.summary() + if self.review.is_empty() { "" } else { &left }
    }

    fn write(&self, text: &mut Text) {
        self.changes.write(text);
        for Location { path, line, reason, .. } in &self.review {
            text.span(Style::Warning, "  check   ")
                .line(Style::Plain, format!("{path}:{line}: {}", reason.unwrap_or_default()));
        }
    }

    fn abridge(&mut self) {
        self.changes.abridge();
    }
}
