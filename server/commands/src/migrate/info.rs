use engine::Database;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{apply::read_ledger, ledger::rank, outcome::Migrated};
use crate::{
    Context, Effect, Output, Result, Style, Text, Verb,
    runtime::{Runtime, explain},
};

/// List the migrations, and which of them are applied.
#[derive(Deserialize, JsonSchema)]
pub struct Info {}

#[derive(Serialize)]
pub struct Listing {
    #[serde(flatten)]
    state: Migrated,
    migrations: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    version: String,
    name: Option<String>,
    path: Option<String>,
    status: Status,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Applied,
    Pending,
    Orphan,
}

impl Verb for Info {
    const NAME: &'static str = "info";
    const EFFECT: Effect = Effect::ReadsDatabase;
    type Output = Listing;

    fn run(self, context: &Context) -> Result<Listing> {
        let ledger = Runtime::with(context, |runtime| {
            read_ledger(runtime, Database::Development).map_err(|error| explain(error, Some(runtime.app)))
        })?;
        let files = ledger.files.iter().map(|file| Row {
            version: file.version.clone(),
            name: Some(file.name.clone()),
            path: Some(file.path.clone()),
            status: if ledger.is_recorded(&file.version) { Status::Applied } else { Status::Pending },
        });
        let orphans = ledger.orphans().map(|version| Row {
            version: version.clone(),
            name: None,
            path: None,
            status: Status::Orphan,
        });
        let mut migrations: Vec<Row> = files.chain(orphans).collect();
        migrations.sort_by(|a, b| rank(&a.version).cmp(&rank(&b.version)));
        Ok(Listing { state: Migrated::new(&ledger, Vec::new()), migrations })
    }
}

impl Output for Listing {
    fn summary(&self) -> String {
        self.state.state()
    }

    fn write(&self, text: &mut Text) {
        text.line(Style::Plain, format!("Datasource: {}", self.state.datasource));
        for row in &self.migrations {
            let (style, mark) = match row.status {
                Status::Applied => (Style::Good, "  [x] "),
                Status::Pending => (Style::Plain, "  [ ] "),
                Status::Orphan => (Style::Warning, "  [?] "),
            };
            text.span(style, mark)
                .line(Style::Plain, format!("{} {}", row.version, row.name.as_deref().unwrap_or("(no file)")));
        }
        text.line(Style::Plain, self.summary());
    }
}
