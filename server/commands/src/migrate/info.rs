use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{apply::development_ledger, ledger::rank, outcome::Migrated};
use crate::{Context, Effect, Output, Result, Style, Text, Verb, runtime::Runtime};

/// List the migrations, and which are applied.
#[derive(Deserialize, JsonSchema)]
pub struct Info {}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    #[serde(flatten)]
    pub state: Migrated,
    pub migrations: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    pub version: String,
    name: Option<String>,
    pub path: Option<String>,
    status: Status,
}

#[derive(Serialize, JsonSchema)]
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
        Listing::read(context)
    }
}

impl Listing {
    pub fn read(context: &Context) -> Result<Self> {
        let ledger = Runtime::with(context, development_ledger)?;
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
        Ok(Self { state: Migrated::new(&ledger, Vec::new()), migrations })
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
