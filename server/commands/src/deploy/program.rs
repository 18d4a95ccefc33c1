//! Finds and runs the official `wheels` program.

use std::{
    env,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use super::secrets::Mask;
use crate::{Code, Context, Error, Progress, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub fn find() -> Result<PathBuf> {
    // Someone who has switched may have linked that name to this program.
    let own = env::current_exe().and_then(project::real_path).ok();
    which::which_all("wheels").into_iter().flatten().find(|path| project::real_path(path).ok() != own).ok_or_else(
        || {
            let message = "`deploy` needs the official Wheels CLI, and there is no `wheels` on PATH.";
            Error::new(Code::NoProgram, message, "Install it as described at https://wheels.dev.")
        },
    )
}

/// Returns the exit code and the lines of both outputs, each of which is also sent as progress when it comes.
pub fn run(context: &Context, program: &Path, arguments: &[String], root: &Path) -> Result<(Option<i32>, Vec<String>)> {
    let (mask, mut output) = (Mask::of(root), Vec::new());
    let exit_code = each_line(context, program, arguments, root, |line| {
        let line = mask.apply(line);
        (context.caller().on_progress)(Progress::output(&line));
        output.push(line);
    })?;
    Ok((exit_code, output))
}

/// What `wheels version` prints, which is nothing if it cannot run.
pub fn version_text(context: &Context, program: &Path, root: &Path) -> String {
    let mut text = String::new();
    _ = each_line(context, program, &["version".into()], root, |line| text.extend([line, "\n"]));
    text
}

fn each_line(
    context: &Context,
    program: &Path,
    arguments: &[String],
    root: &Path,
    mut on_line: impl FnMut(&str),
) -> Result<Option<i32>> {
    if context.is_cancelled() {
        return Err(Error::new(Code::Cancelled, "Cancelled.", "Nothing was run on your hosts."));
    }
    let failed = |error: io::Error| {
        Error::new(Code::NoProgram, format!("{} cannot be run: {error}.", program.display()), "Install it again.")
    };
    let (reader, writer) = io::pipe().map_err(failed)?;
    // Over MCP and LSP, this process's own input and output carry the protocol.
    let mut child = Command::new(program)
        .args(arguments)
        .current_dir(root)
        .stdin(Stdio::null())
        .stdout(writer.try_clone().map_err(failed)?)
        .stderr(writer)
        .spawn()
        .map_err(failed)?;
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|it| sender.send(it)));

    let mut has_ended = false;
    loop {
        if context.is_cancelled() {
            _ = child.kill().and_then(|()| child.wait());
            let hint = "It may have stopped halfway: see `deploy details` and `deploy lock status`.";
            return Err(Error::new(Code::Cancelled, "Cancelled.", hint));
        }
        match lines.recv_timeout(POLL_INTERVAL) {
            Ok(bytes) => {
                let plain = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string();
                on_line(plain.trim_end());
            }
            // Something that it started, such as a shared SSH connection, may keep the pipe open.
            Err(RecvTimeoutError::Timeout) if !has_ended => has_ended = child.try_wait().map_err(failed)?.is_some(),
            Err(_) => return Ok(child.wait().map_err(failed)?.code()),
        }
    }
}
