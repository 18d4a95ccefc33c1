//! How a verb is declared, found, bound to its arguments and run. Nothing here knows a particular verb.

mod binder;
mod caller;
mod changes;
mod command;
mod consent;
mod context;
mod description;
mod effect;
mod error;
mod field;
mod indexes;
mod output;
mod report;
pub mod secrets;
mod surface;
mod text;
mod verb;
mod workspace;

pub use binder::{Arguments, check_arguments, usage};
pub use caller::{Caller, Progress};
pub use changes::Changes;
pub use command::{Command, CommandList};
pub use consent::Shown;
pub use context::{Context, app_home, home};
pub use description::Description;
pub use effect::Effect;
pub use error::{Code, Error, Result};
pub use field::{Field, Kind};
pub use output::{Form, Output, Problem};
pub use report::Report;
pub use surface::Surface;
pub use text::{Style, Text, counted, inert};
pub use verb::{Verb, VerbEntry, verb};
pub use workspace::{Workspace, guarded};
