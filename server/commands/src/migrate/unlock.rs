use engine::jobs::migration_lock::{Holder, MigrationLock};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Code, Context, Effect, Error, Output, Result, Verb, runtime::Runtime};

/// Remove the migration lock that a dead process left. Wheels takes this lock from 4.2, so that only one process
/// migrates at a time.
#[derive(Deserialize, JsonSchema)]
pub struct Unlock {}

#[derive(Serialize, JsonSchema)]
pub struct Unlocked {
    /// Whether this version of Wheels has the lock.
    supported: bool,
    /// Who held it.
    holder: Option<Holder>,
    released: bool,
}

impl Verb for Unlock {
    const NAME: &'static str = "unlock";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const PREVIEWS: bool = true;
    type Output = Unlocked;

    fn run(self, context: &Context) -> Result<Unlocked> {
        Runtime::with(context, |runtime| {
            let found = runtime.run(&MigrationLock { remove: None })?;
            let unchanged = || Unlocked { supported: found.supported, holder: found.holder.clone(), released: false };
            let Some(holder) = &found.holder else { return Ok(unchanged()) };
            if !holder.expired {
                let question = Error::needs_consent(format!(
                    "A process on {} holds the migration lock of {}. If it is still at work, removing the lock lets \
                     two migrate at once.",
                    holder.host,
                    runtime.database_in_words()
                ));
                context.require_consent(question.with(unchanged()), &holder.owner)?;
            }
            if context.is_dry_run() {
                return Ok(unchanged());
            }
            match runtime.run(&MigrationLock { remove: Some(holder.clone()) })?.holder {
                None => Ok(Unlocked { released: true, ..unchanged() }),
                Some(newer) => Err(Error::new(
                    Code::Conflict,
                    format!("The lock stays, because a process on {} has just taken or renewed it.", newer.host),
                    "Wait for that process to finish.",
                )),
            }
        })
    }
}

impl Output for Unlocked {
    fn summary(&self) -> String {
        match &self.holder {
            None if !self.supported => "Nothing to do: this version of Wheels has no migration lock.".into(),
            None => "Nothing to do: nothing holds the migration lock.".into(),
            Some(Holder { host, held_for_seconds, .. }) => {
                let action = if self.released { "Removed" } else { "Would remove" };
                format!("{action} the migration lock that a process on {host} took {held_for_seconds} seconds ago.")
            }
        }
    }
}
