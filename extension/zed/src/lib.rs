//! Tells Zed how to start wheels-lsp, as a language server and as an MCP server.

use zed_extension_api::{self as zed, Command, ContextServerId, LanguageServerId, Os, Project, Result, Worktree};

const PROGRAM: &str = "wheels-lsp";

struct Wheels;

impl zed::Extension for Wheels {
    fn new() -> Self {
        Self
    }

    /// Zed asks only when its own setting, `lsp.wheels-lsp.binary.path`, is empty.
    fn language_server_command(&mut self, _: &LanguageServerId, worktree: &Worktree) -> Result<Command> {
        let missing = || format!("{PROGRAM} is not on PATH. Install it, or set lsp.{PROGRAM}.binary.path.");
        // The shell's variables say where Java is, and how to reach the databases.
        Ok(Command::new(worktree.which(PROGRAM).ok_or_else(missing)?).arg("lsp").envs(worktree.shell_env()))
    }

    /// There is no worktree to search PATH with, and Zed takes a bare name for a file of the extension.
    fn context_server_command(&mut self, _: &ContextServerId, _: &Project) -> Result<Command> {
        let launcher = match zed::current_platform().0 {
            Os::Windows => Command::new(r"C:\Windows\System32\cmd.exe").arg("/c"),
            Os::Mac | Os::Linux => Command::new("/usr/bin/env"),
        };
        Ok(launcher.args([PROGRAM, "mcp", "wheels"]))
    }
}

zed::register_extension!(Wheels);
