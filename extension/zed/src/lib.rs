//! Tells Zed how to start wheels-lsp, as a language server and as an MCP server.

mod download;

use zed_extension_api::{
    self as zed, Command, ContextServerId, LanguageServerId, LanguageServerInstallationStatus, Os, Project, Result,
    Worktree,
};

const PROGRAM: &str = "wheels-lsp";

struct Wheels;

impl zed::Extension for Wheels {
    fn new() -> Self {
        Self
    }

    /// Zed asks only when its own setting, `lsp.wheels-lsp.binary.path`, is empty.
    fn language_server_command(&mut self, id: &LanguageServerId, worktree: &Worktree) -> Result<Command> {
        let show = || zed::set_language_server_installation_status(id, &LanguageServerInstallationStatus::Downloading);
        let program = worktree.which(PROGRAM).map_or_else(|| download::program(show), Ok).map_err(|cause| {
            format!("{PROGRAM} is not on PATH, and {cause}. Install it, or set lsp.{PROGRAM}.binary.path.")
        })?;
        // The shell's variables say how to reach the databases.
        Ok(Command::new(program).arg("lsp").envs(worktree.shell_env()))
    }

    fn context_server_command(&mut self, _: &ContextServerId, _: &Project) -> Result<Command> {
        // There is no worktree to search PATH with.
        let is_on_path = Command::new(PROGRAM).arg("--version").output().is_ok();
        let downloaded = if is_on_path { None } else { download::program(|| {}).ok() };
        Ok(downloaded.map_or_else(from_path, Command::new).args(["mcp", "wheels"]))
    }
}

/// Zed takes a bare name for a file of the extension.
fn from_path() -> Command {
    match zed::current_platform().0 {
        Os::Windows => Command::new(r"C:\Windows\System32\cmd.exe").args(["/c", PROGRAM]),
        Os::Mac | Os::Linux => Command::new("/usr/bin/env").arg(PROGRAM),
    }
}

zed::register_extension!(Wheels);
