//! What an editor needs to know about particular verbs, so that the language server need name none.

mod choices;
mod migrations;
mod status;

pub use choices::{Choice, Choices, choices, is_for_shells};
pub use migrations::{MigrationRow, migrations};
pub use status::{Status, status};
