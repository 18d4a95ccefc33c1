//! Runs CFML on a private Lucee, which starts on demand, is shared between processes and exits when idle.
//!
//! A [`PrivateEngine`] holds an app's lock and runs [`Job`]s on its engine. Each kind of job is one CFML component and one
//! Rust file in [`jobs`]. The CFML that receives them is in `driver/`, and the Java that keeps them apart in
//! `agent/`. Most jobs can also be done by the project's own server: see [`dev_server`].

mod activity;
mod datasources;
pub mod dev_server;
pub mod download;
mod error;
pub mod http;
mod ids;
pub mod jobs;
mod lock;
mod logs;
mod private;
mod secrets;
mod settings;
mod system;
mod text;
mod unreached;

pub use activity::{Activity, DatabaseName, LinesRun, Mail, Query};
pub use datasources::{ServerConfig, Variables, chosen_environment};
pub use error::{Error, Exception, Frame, Refusal, ServerError};
pub use jobs::compile::CompileError;
pub use jobs::{Database, Job, JobOptions, JobScope, MissingDatabase};
pub use logs::{LogEntry, log_entries};
pub use private::bundle::Bundle;
pub use private::fetch::{REPOSITORY_VARIABLE, can_fetch};
pub use private::jars::{Jars, install, install_all, is_installed, lucee_jar};
pub use private::java::{JAVA_VARIABLE, find_java, working_java};
pub use private::line::Line;
pub use private::pinned::LUCEE_VERSION;
pub use private::prepared::{PREPARED_VARIABLE, prepare};
pub use private::process::{RunningEngine, running_engines, stop_engine};
pub use private::session::{PrivateEngine, compile};
pub use secrets::Secrets;
pub use settings::{App, EngineConfig, EngineRole, Monitor};
pub use system::{detach, keep_handles_from_children};
pub use unreached::{ConnectionFault, Container, Unreached};
