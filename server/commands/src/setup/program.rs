//! How the files name this program.

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs, io,
    path::{Path, PathBuf},
};

use crate::{Code, Error, Result, home};

const PLAIN_NAME: &str = "wheels-lsp";

pub struct Program {
    pub name: String,
    /// The running program may lie in an extension's folder, which goes with the next update. A copy stays.
    pub is_user_copy: bool,
}

impl Program {
    pub fn for_this_user() -> Result<Self> {
        Ok(match which::which(PLAIN_NAME) {
            Ok(_) => Self { name: PLAIN_NAME.into(), is_user_copy: false },
            Err(_) => Self { name: user_copy()?.to_string_lossy().into(), is_user_copy: true },
        })
    }

    /// Makes sure that the name leads to a program.
    pub fn install(&self) -> Result<()> {
        if self.is_user_copy { copy_self_to(self.name.as_ref()) } else { Ok(()) }
    }
}

/// Brings the copy that `setup` made, if it did, up to the running version.
pub fn refresh_user_copy() -> Result<()> {
    let copy = user_copy()?;
    if copy.exists() { copy_self_to(&copy) } else { Ok(()) }
}

/// The file may have been written on any system.
pub fn is_ours(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program).to_ascii_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name) == PLAIN_NAME
}

fn user_copy() -> Result<PathBuf> {
    Ok(home()?.join("bin").join(format!("{PLAIN_NAME}{EXE_SUFFIX}")))
}

fn copy_self_to(copy: &Path) -> Result<()> {
    env::current_exe().and_then(|running| replace(&running, copy)).map_err(|error| {
        let message = format!("wheels-lsp could not be copied to {}: {error}.", copy.display());
        Error::new(Code::Failed, message, "Put wheels-lsp on PATH, or set WHEELS_LSP_HOME to a writable folder.")
    })
}

fn replace(source: &Path, copy: &Path) -> io::Result<()> {
    if fs::read(copy).ok() == Some(fs::read(source)?) {
        return Ok(());
    }
    let folder = copy.parent().unwrap_or(copy);
    fs::create_dir_all(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(source, &draft)?;
    if cfg!(windows) {
        // A program that an agent is running can be renamed there, but not replaced.
        _ = fs::rename(copy, copy.with_extension("old"));
    }
    Ok(draft.persist(copy)?)
}
