use engine::jobs::rename_system_tables as job;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Code, Context, Effect, Error, Output, Result, Style, Text, Verb, runtime::Runtime};

/// Rename Wheels 3's c_o_r_e_* tables to wheels_*. The migrator keeps its own records in them.
#[derive(Deserialize, JsonSchema)]
pub struct RenameSystemTables {}

#[derive(Serialize, JsonSchema)]
pub struct Renamed {
    applied: bool,
    sql: Vec<String>,
}

impl Verb for RenameSystemTables {
    const NAME: &'static str = "rename-system-tables";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const PREVIEWS: bool = true;
    type Output = Renamed;

    fn run(self, context: &Context) -> Result<Renamed> {
        let dry_run = context.is_dry_run();
        let outcome = Runtime::with(context, |runtime| runtime.run(&job::RenameSystemTables { dry_run }))?;
        if !outcome.supported {
            let message = "This version of Wheels does not know the wheels_* tables.";
            return Err(Error::new(Code::Conflict, message, "Upgrade the app to Wheels 4 first."));
        }
        if !outcome.errors.is_empty() {
            let message = format!("The tables were not renamed: {}", outcome.errors.join(" "));
            return Err(Error::new(Code::Failed, message, "Look at the c_o_r_e_* and wheels_* tables, and try again."));
        }
        Ok(Renamed { applied: !dry_run && !outcome.sql.is_empty(), sql: outcome.sql })
    }
}

impl Output for Renamed {
    fn summary(&self) -> String {
        match (self.sql.is_empty(), self.applied) {
            (true, _) => "Nothing to rename: the database has no c_o_r_e_* tables.",
            (false, true) => "Renamed the c_o_r_e_* tables to wheels_*.",
            (false, false) => "Would rename the c_o_r_e_* tables to wheels_*.",
        }
        .into()
    }

    fn write(&self, text: &mut Text) {
        self.sql.iter().for_each(|statement| _ = text.line(Style::Faint, format!("  {statement}")));
        text.line(Style::Plain, self.summary());
    }
}
