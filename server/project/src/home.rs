//! The per-user folder: the only place outside an app that is written to.

use std::{
    env, io,
    path::{self, Path, PathBuf},
};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

/// `WHEELS_LSP_HOME`, else `wheels-lsp` in the platform's data folder. It may not exist yet.
pub fn folder() -> io::Result<PathBuf> {
    match env::var_os("WHEELS_LSP_HOME").filter(|value| !value.is_empty()) {
        Some(folder) => path::absolute(folder),
        None => Ok(etcetera::choose_base_strategy().map_err(io::Error::other)?.data_dir().join("wheels-lsp")),
    }
}

/// The folder that holds what is kept for the app at `root`: locks, trash and engine files.
pub fn app_folder(root: &Path) -> io::Result<PathBuf> {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    let hash = Sha256::digest(root.as_os_str().as_encoded_bytes());
    let hash: String = hash[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(folder()?.join("apps").join(format!("{name}-{hash}")))
}
