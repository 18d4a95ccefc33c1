use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::runtime::{engine_home, explain, with_monitor};
use crate::{Context, Effect, Error, Output, Result, Style, Surface, Text, Verb};

/// Download Lucee and the database drivers now. Otherwise, the first command that runs the app does so.
#[derive(Deserialize, JsonSchema)]
pub struct Install {}

#[derive(Serialize, JsonSchema)]
pub struct Installed {
    lucee: &'static str,
    jars: Vec<String>,
    /// What could not be fetched, and is not needed to start.
    notes: Vec<String>,
}

impl Verb for Install {
    const NAME: &'static str = "install";
    const EFFECT: Effect = Effect::ManagesEngine;
    const SURFACES: &'static [Surface] = Surface::FOR_PEOPLE;
    type Output = Installed;

    fn run(self, context: &Context) -> Result<Installed> {
        let home = engine_home()?;
        engine::working_java().map_err(|error| explain(error, None))?;
        let mut notes = Vec::new();
        let jars = match with_monitor(context, |monitor| engine::install_all(&home, monitor)) {
            // Few apps need it, and a download is to work with no network.
            Err(lack @ engine::Error::NoOracleDriver { .. }) => {
                let Error { message, hint, .. } = explain(lack, None);
                notes.push(format!("{message} Only an app on Oracle needs it. {hint}"));
                engine::install(&home, engine::Monitor::NONE)
            }
            outcome => outcome,
        };
        let jars = jars.map_err(|error| explain(error, None))?.all().map(|jar| jar.display().to_string()).collect();
        with_monitor(context, |monitor| engine::prepare(&home, monitor)).map_err(|error| explain(error, None))?;
        Ok(Installed { lucee: engine::LUCEE_VERSION, jars, notes })
    }
}

impl Output for Installed {
    fn summary(&self) -> String {
        format!("Lucee {} is installed, and the hashes of its {} jars are right.", self.lucee, self.jars.len())
    }

    fn write(&self, text: &mut Text) {
        for line in [&self.summary()].into_iter().chain(&self.notes) {
            text.line(Style::Plain, line);
        }
    }
}
