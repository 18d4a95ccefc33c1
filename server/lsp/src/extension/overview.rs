//! The rows of a side view: routes, models and migrations.

use commands::editor::{self, MigrationRow};
use ide::overview::{self, RowKind};
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::Command;
use wheels::Snapshot;

use crate::{convert, pages};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Section {
    Routes,
    Models,
    Migrations,
}

#[derive(Serialize)]
pub struct Row {
    /// `route`, `model`, `column`, `association`, or for a migration `applied`, `pending` or `unknown`.
    kind: &'static str,
    label: String,
    detail: String,
    path: String,
    line: u32,
    commands: Vec<Command>,
    children: Vec<Row>,
}

pub fn rows(snapshot: &Snapshot, section: Section) -> Vec<Row> {
    match section {
        Section::Routes => of_source(snapshot, overview::routes(snapshot)),
        Section::Models => of_source(snapshot, overview::models(snapshot)),
        Section::Migrations => {
            editor::migrations(snapshot, |_| true).into_iter().rev().map(|row| of_migration(snapshot, row)).collect()
        }
    }
}

fn of_source(snapshot: &Snapshot, rows: Vec<overview::Row>) -> Vec<Row> {
    let convert = |row: overview::Row| Row {
        kind: match row.kind {
            RowKind::Route => "route",
            RowKind::Model => "model",
            RowKind::Column => "column",
            RowKind::Association => "association",
        },
        label: row.label,
        detail: row.detail,
        path: row.place.path.to_string(),
        line: row.place.line.max(1),
        commands: row.page.iter().map(|path| pages::command(snapshot.app(), path)).collect(),
        children: of_source(snapshot, row.children),
    };
    rows.into_iter().map(convert).collect()
}

fn of_migration(snapshot: &Snapshot, MigrationRow { file, is_applied, offers }: MigrationRow) -> Row {
    let kind = is_applied.map_or("unknown", |is_applied| if is_applied { "applied" } else { "pending" });
    Row {
        kind,
        label: file.name,
        detail: if is_applied.is_some() { format!("{kind} · {}", file.version) } else { file.version },
        path: file.path,
        line: 1,
        commands: offers.iter().map(|offer| convert::command(&offer.title, offer, snapshot.app())).collect(),
        children: Vec::new(),
    }
}
