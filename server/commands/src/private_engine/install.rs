use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::runtime::{engine_home, explain, with_monitor};
use crate::{Context, Effect, Output, Result, Surface, Verb};

/// Fetch the engine's jars now, rather than at the first migration or test.
#[derive(Deserialize, JsonSchema)]
pub struct Install {}

#[derive(Serialize)]
pub struct Installed {
    lucee: &'static str,
    jars: Vec<String>,
}

impl Verb for Install {
    const NAME: &'static str = "install";
    const EFFECT: Effect = Effect::ManagesEngine;
    const SURFACES: &'static [Surface] = super::SURFACES;
    type Output = Installed;

    fn run(self, context: &Context) -> Result<Installed> {
        let home = engine_home()?;
        let install =
            |monitor: engine::Monitor| engine::working_java().and_then(|_| engine::install_all(&home, monitor));
        let jars = with_monitor(context, install).map_err(|error| explain(error, None))?;
        Ok(Installed { lucee: engine::LUCEE_VERSION, jars: jars.all().map(|jar| jar.display().to_string()).collect() })
    }
}

impl Output for Installed {
    fn summary(&self) -> String {
        format!("Lucee {} is installed, and the hashes of its {} jars are right.", self.lucee, self.jars.len())
    }
}
