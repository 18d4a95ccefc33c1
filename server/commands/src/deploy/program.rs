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

use engine::Secrets;

use crate::{Code, Context, Error, Progress, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub fn find() -> Result<PathBuf> {
    // Someone who has switched may have linked that name to this program.
    let own = env::current_exe().and_then(dunce::canonicalize).ok();
    which::which_all("wheels").into_iter().flatten().find(|path| dunce::canonicalize(path).ok() != own).ok_or_else(
        || {
            let message = "`deploy` needs the official Wheels CLI, and there is no `wheels` on PATH.";
            Error::new(Code::NoProgram, message, "Install it as described at https://wheels.dev.")
        },
    )
}

/// Returns the exit code and the lines of both outputs, each of which is also sent as progress when it comes.
pub fn run(context: &Context, program: &Path, arguments: &[String], root: &Path) -> Result<(Option<i32>, Vec<String>)> {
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

    let (secrets, mut output) = (secrets(root), Vec::new());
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
                let line = secrets.redact(plain.trim_end());
                (context.caller().on_progress)(Progress::output(&line));
                output.push(line);
            }
            // Something that it started, such as a shared SSH connection, may keep the pipe open.
            Err(RecvTimeoutError::Timeout) if !has_ended => has_ended = child.try_wait().map_err(failed)?.is_some(),
            Err(_) => return Ok((child.wait().map_err(failed)?.code(), output)),
        }
    }
}

fn secrets(root: &Path) -> Secrets {
    let mut secrets = Secrets::of(root);
    let files = root.join(".kamal").read_dir().into_iter().flatten().flatten();
    files
        .filter(|file| file.file_name().as_encoded_bytes().starts_with(b"secrets"))
        .for_each(|it| secrets.add_file(&it.path()));
    secrets
}
