//! How the files name this program.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::user_copy;
use crate::Result;

const PLAIN_NAME: &str = "wheels-lsp";

pub struct Program {
    pub name: String,
    /// What the name leads to.
    pub file: PathBuf,
    pub is_user_copy: bool,
}

impl Program {
    pub fn for_app(root: &Path) -> Result<Self> {
        Ok(match on_path(root) {
            Some(file) => Self { name: PLAIN_NAME.into(), file, is_user_copy: false },
            None => {
                let file = user_copy::path()?;
                Self { name: file.to_string_lossy().into(), file, is_user_copy: true }
            }
        })
    }

    /// For a portable entry that names `written`, when this user has nothing but the copy.
    pub fn why_not_started(&self, written: &str) -> String {
        let cause = match written.contains(['/', '\\']) {
            true => "The entry names a program of its own, which setup does not start",
            false => "The entry needs wheels-lsp on PATH, where you do not have it",
        };
        let folder = self.file.parent().unwrap_or(&self.file).display();
        format!("{cause}. It stays, because others may rely on it. Run setup, with {folder} added to PATH.")
    }

    /// Makes sure that the name leads to a program.
    pub fn install(&self) -> Result<()> {
        if self.is_user_copy { user_copy::write(&self.file) } else { Ok(()) }
    }
}

/// The file may have been written on any system.
pub fn is_ours(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program).to_ascii_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name) == PLAIN_NAME
}

/// Whether the name can serve other users too: it is a bare name, a relative path, or a path with a variable.
pub fn is_portable(program: &str) -> bool {
    let is_absolute = program.starts_with(['/', '\\']) || program.as_bytes().get(1) == Some(&b':');
    !is_absolute || program.contains(['$', '{', '%'])
}

/// Passes over a program that the project supplies, as it can where PATH has `.` or `node_modules/.bin`.
fn on_path(root: &Path) -> Option<PathBuf> {
    let real = |path: &Path| project::real_path(path).ok();
    let running = env::current_exe().ok().and_then(|path| real(&path));
    let is_the_users = |file: &PathBuf| {
        let is_in_app = real(root).zip(file.parent().and_then(real)).is_some_and(|(root, it)| it.starts_with(root));
        !is_in_app || real(file) == running
    };
    let path = env::var_os("PATH")?;
    let folders = env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute())).ok();
    which::which_in_global(PLAIN_NAME, folders.filter(|folders| !folders.is_empty())).ok()?.find(is_the_users)
}
