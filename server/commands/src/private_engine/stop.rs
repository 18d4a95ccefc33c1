use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::row::EngineRow;
use crate::{Code, Context, Effect, Error, Output, Result, Surface, Verb, counted, runtime::engine_home};

/// Stop this app's engine, even in the middle of a command. Outside an app, stop every engine.
#[derive(Deserialize, JsonSchema)]
pub struct Stop {}

#[derive(Serialize, JsonSchema)]
pub struct Stopped {
    stopped: Vec<EngineRow>,
}

impl Verb for Stop {
    const NAME: &'static str = "stop";
    const EFFECT: Effect = Effect::ManagesEngine;
    // An agent should not stop an engine that others are using.
    const SURFACES: &'static [Surface] = Surface::FOR_PEOPLE;
    type Output = Stopped;

    fn run(self, context: &Context) -> Result<Stopped> {
        let root = match context.app() {
            Ok(app) => Some(app.root()),
            // A mistyped --root must not stop everybody's engine.
            Err(error) if context.directory() != context.caller().directory => return Err(error),
            Err(_) => None,
        };
        let mut engines = engine::running_engines(&engine_home()?);
        engines.retain(|engine| root.is_none() || engine.app_root.as_deref() == root);
        let stuck: Vec<_> = engines.iter().filter(|engine| !engine.stop()).collect();
        match stuck.first() {
            Some(stuck) => {
                Err(Error::new(Code::Failed, "An engine did not stop.", format!("End process {} yourself.", stuck.pid)))
            }
            None => Ok(Stopped { stopped: engines.iter().map(EngineRow::from).collect() }),
        }
    }
}

impl Output for Stopped {
    fn summary(&self) -> String {
        match self.stopped.len() {
            0 => "No engine was running.".into(),
            count => format!("Stopped {}.", counted(count, "engine")),
        }
    }
}
