use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Context, Effect, Output, Result, Style, Text, Verb,
    migrate::{Listing, Migrated},
};

/// List the migrations, and which are applied.
#[derive(Deserialize, JsonSchema)]
pub struct Status {
    /// List only those not yet applied.
    #[serde(default)]
    pending: bool,
}

impl Verb for Status {
    const NAME: &'static str = "status";
    const EFFECT: Effect = Effect::ReadsDatabase;
    type Output = Listing;

    fn run(self, context: &Context) -> Result<Listing> {
        let mut listing = Listing::read(context)?;
        listing.migrations.retain(|row| !self.pending || listing.state.pending.contains(&row.version));
        Ok(listing)
    }
}

/// Show the newest applied migration's version.
#[derive(Deserialize, JsonSchema)]
pub struct Version {
    /// Also show the last and the next migration.
    #[serde(default)]
    detailed: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct CurrentVersion {
    #[serde(flatten)]
    state: Migrated,
    #[serde(skip)]
    details: Vec<String>,
}

impl Verb for Version {
    const NAME: &'static str = "version";
    const EFFECT: Effect = Effect::ReadsDatabase;
    type Output = CurrentVersion;

    fn run(self, context: &Context) -> Result<CurrentVersion> {
        let Listing { state, migrations } = Listing::read(context)?;
        let path_of = |version: Option<&String>| {
            let row = migrations.iter().find(|row| Some(&row.version) == version);
            row.and_then(|row| row.path.as_deref()).unwrap_or("none")
        };
        let details = [
            format!("Last applied: {}", path_of(Some(&state.version))),
            format!("Migrations: {}, of which {} pending", migrations.len(), state.pending.len()),
            format!("Next: {}", path_of(state.pending.first())),
        ];
        Ok(CurrentVersion { details: if self.detailed { details.into() } else { Vec::new() }, state })
    }
}

impl Output for CurrentVersion {
    fn summary(&self) -> String {
        format!("Database version: {}", self.state.version)
    }

    fn write(&self, text: &mut Text) {
        text.line(Style::Plain, self.summary());
        self.details.iter().for_each(|line| _ = text.line(Style::Plain, line));
    }
}
