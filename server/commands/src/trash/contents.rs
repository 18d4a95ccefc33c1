//! What is in the trash, as every report shows it.

use std::path::PathBuf;

use project::plan::Discarded;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Code, Context, Error, Result, Style, Text, app_home, counted};

/// The text names this many of an entry's files.
const NAMED_FILES: usize = 3;

#[derive(Clone, Serialize, JsonSchema)]
pub struct Contents {
    /// One for each command that left files, the oldest of an app first.
    pub(super) entries: Vec<Entry>,
    files: usize,
    bytes: u64,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Entry {
    folder: PathBuf,
    time: Option<String>,
    files: Vec<String>,
    bytes: u64,
    #[serde(skip)]
    pub discarded: Discarded,
}

impl Contents {
    /// The trash of this app, or with `all` that of every app, also of those that no longer exist.
    pub fn read(context: &Context, all: bool) -> Result<Self> {
        Self::read_where(context, all, |_| true)
    }

    pub(super) fn read_where(context: &Context, all: bool, is_wanted: impl Fn(&Discarded) -> bool) -> Result<Self> {
        let folders = if all {
            project::home::app_folders().map_err(|error| {
                Error::new(Code::Failed, format!("There is no per-user folder: {error}."), "Set WHEELS_LSP_HOME.")
            })?
        } else {
            let app = context.app().map_err(|mut error| {
                error.hint =
                    "Run this inside an app, name one with --root, or pass --all for every app's trash.".into();
                error
            })?;
            vec![app_home(app.root())?]
        };
        let mut entries = Vec::new();
        for folder in folders {
            entries.extend(Discarded::all_in(&folder)?.into_iter().filter(&is_wanted).map(Entry::of));
        }
        let files = entries.iter().map(|entry| entry.files.len()).sum();
        Ok(Self { bytes: entries.iter().map(|entry| entry.bytes).sum(), files, entries })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn file_count(&self) -> usize {
        self.files
    }

    /// `3 files (1.2 KB)`.
    pub fn amount(&self) -> String {
        format!("{} ({})", counted(self.files, "file"), size(self.bytes))
    }

    pub(super) fn write_entries(&self, text: &mut Text) {
        for Entry { folder, files, bytes, .. } in &self.entries {
            text.span(Style::Plain, folder.display().to_string()).line(Style::Faint, format!(" ({})", size(*bytes)));
            text.line(Style::Plain, format!("  {}", project::first_few(files, NAMED_FILES)));
        }
    }
}

impl Entry {
    fn of(discarded: Discarded) -> Self {
        let Discarded { folder, time, files, bytes } = discarded.clone();
        Self { folder, time: time.map(|time| time.to_string()), files, bytes, discarded }
    }
}

fn size(bytes: u64) -> String {
    let units = [(1 << 30, "GB"), (1 << 20, "MB"), (1 << 10, "KB")];
    match units.into_iter().find(|(unit, _)| bytes >= *unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit as f64),
        None => counted(bytes as usize, "byte"),
    }
}
