//! Starts a server in the background, as a foreground `serve` in a process of its own.

use std::{
    env,
    process::{Command, Stdio},
    thread,
};

use engine::EngineConfig;

use super::{POLL_INTERVAL, ServerFolder, already_served};
use crate::{Code, Context, Error, Result, runtime::explain};

/// Returns its port, once it answers.
pub fn start(context: &Context, folder: &ServerFolder, settings: &EngineConfig, port: Option<u16>) -> Result<u16> {
    if folder.is_claimed() {
        return Err(already_served(None));
    }
    let failed = |cause: String| {
        let hint = format!("Its output is in {}.", folder.log().display());
        Error::new(Code::Failed, format!("The server did not start: {cause}."), hint)
    };
    let root = context.app()?.root();
    let log = folder.create("serve.log")?;
    let mut command = Command::new(env::current_exe().map_err(|error| failed(error.to_string()))?);
    command.arg("serve").args(port.map(|port| format!("--port={port}"))).current_dir(root);
    command.args(settings.app.as_ref().is_some_and(|app| app.allow_production).then_some("--yes"));
    command.stdin(Stdio::null()).stderr(log.try_clone().map_err(|error| failed(error.to_string()))?).stdout(log);
    engine::detach(&mut command);
    let mut child = command.spawn().map_err(|error| failed(error.to_string()))?;
    context.progress("Starting the server");
    let outcome = loop {
        let status = child.try_wait().ok().flatten();
        if let Some(state) = folder.state().filter(|state| state.pid == child.id()) {
            state.warning.into_iter().for_each(|warning| context.warn(warning));
            break state.outcome;
        } else if let Some(status) = status {
            break Err(failed(format!("it ended with {status}")));
        } else if context.is_cancelled() {
            _ = child.kill();
            break Err(explain(engine::Error::Cancelled, None));
        }
        thread::sleep(POLL_INTERVAL);
    };
    thread::spawn(move || child.wait());
    outcome
}
