//! `migrate`: plans from the files and the database's record, has the engine take the steps, and reads the record back.

mod apply;
mod diff;
mod doctor;
mod info;
pub mod last_seen;
mod ledger;
mod losses;
mod moves;
mod outcome;
mod rename_system_tables;
mod script;
mod unlock;

pub use apply::{Target, apply, development_ledger, read_ledger};
pub use diff::Diff;
pub use info::Listing;
pub use ledger::{Ledger, contents};
pub use losses::{apply_with_consent, foreseen_losses, losses_in_words};
pub use outcome::Migrated;
pub use script::Script;

use crate::{Command, verb};

pub const COMMAND: Command = Command {
    default_verb: Some("latest"),
    ..Command::new(
        "migrate",
        "Apply, revert or list database migrations.",
        &[
            verb::<moves::Latest>(),
            verb::<moves::Up>(),
            verb::<moves::Down>(),
            verb::<moves::To>(),
            verb::<moves::Redo>(),
            verb::<info::Info>(),
            verb::<doctor::Doctor>(),
            verb::<Diff>(),
            verb::<moves::Forget>(),
            verb::<moves::Pretend>(),
            verb::<unlock::Unlock>(),
            verb::<rename_system_tables::RenameSystemTables>(),
        ],
    )
};
