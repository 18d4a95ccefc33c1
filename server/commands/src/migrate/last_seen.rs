//! What the development database recorded when a command last looked. An editor shows it, and so need not run the app.
//!
//! No command decides anything by it.

use std::{fs, path::PathBuf};

use project::App;

use super::Ledger;
use crate::app_home;

fn file(app: &App) -> Option<PathBuf> {
    Some(app_home(app.root()).ok()?.join("applied-migrations.json"))
}

/// A failure only leaves an editor not knowing.
pub fn write(app: &App, ledger: &Ledger) {
    let versions: Vec<_> = ledger.applied().map(|file| &file.version).chain(ledger.orphans()).collect();
    if let Some(file) = file(app) {
        _ = file.parent().map(project::home::create_private);
        _ = fs::write(file, serde_json::json!(versions).to_string());
    }
}

pub fn forget(app: &App) {
    _ = file(app).map(fs::remove_file);
}

pub fn read(app: &App) -> Option<Vec<String>> {
    serde_json::from_slice(&fs::read(file(app)?).ok()?).ok()
}
