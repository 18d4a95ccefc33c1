//! Runs CFML on a private Lucee, which starts on demand, is shared between processes and exits when idle.
//!
//! A [`Session`] holds an app's lock and runs [`Job`]s on its engine. Each kind of job is one CFML component and one
//! Rust file in [`jobs`]. The CFML that receives them is in `driver/`, and the Java that keeps them apart in
//! `agent/`. Most jobs can also be done by the project's own server: see [`dev_server`].

mod activity;
mod agent;
mod datasources;
pub mod dev_server;
mod error;
mod folder;
mod freshness;
pub mod http;
mod jars;
mod java;
pub mod jobs;
mod order;
mod process;
mod reuse;
mod secrets;
mod session;
mod settings;

pub use activity::{Activity, DatabaseName, Mail};
pub use datasources::{ServerConfig, chosen_environment};
pub use error::{Error, Exception, Frame, Refusal};
pub use jars::{Jars, LUCEE_VERSION, install, is_installed, lucee_jar};
pub use java::find_java;
pub use jobs::compile::{CompileError, compile};
pub use jobs::{Database, Job, Scope};
pub use process::{RunningEngine, running_engines};
pub use secrets::Secrets;
pub use session::Session;
pub use settings::{App, Settings, Watch};
