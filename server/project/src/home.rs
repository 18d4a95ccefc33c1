//! The per-user folder: the only place outside an app that is written to.

#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::{
    env, fs, io,
    path::{self, Path, PathBuf},
};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

const APPS: &str = "apps";
/// All that we keep at the top of the folder.
const OWN_NAMES: [&str; 7] = ["api", APPS, "bin", "engine", "frameworks", "packages", "settings.toml"];
const HASH_BYTES: usize = 6;

/// `WHEELS_LSP_HOME`, else `wheels-lsp` in the platform's data folder.
///
/// It is created here and closed to other users, so that nothing which writes below it has to think of that.
pub fn folder() -> io::Result<PathBuf> {
    let named = env::var_os("WHEELS_LSP_HOME").filter(|value| !value.is_empty());
    let folder = match &named {
        Some(folder) => path::absolute(folder)?,
        None => etcetera::choose_base_strategy().map_err(io::Error::other)?.data_dir().join("wheels-lsp"),
    };
    // Where this fails, a command that only reads still works, and one that writes names its file.
    if named.is_some() && is_shared(&folder) {
        app_folders_in(&folder).iter().for_each(|app| _ = close(app));
    } else {
        _ = create_private(&folder);
    }
    Ok(folder)
}

/// Whether the folder serves other purposes too, as /tmp does. Its permissions are then not ours to change.
fn is_shared(folder: &Path) -> bool {
    #[cfg(unix)]
    if fs::metadata(folder).is_ok_and(|found| found.permissions().mode() & 0o1000 != 0) {
        return true;
    }
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| !OWN_NAMES.iter().any(|name| entry.file_name() == *name))
}

/// Creates a folder that only its owner can enter, or closes the one that is there.
pub fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(folder)?;
    // Some file systems have no modes to set.
    _ = close(folder);
    Ok(())
}

#[cfg(unix)]
fn close(folder: &Path) -> io::Result<()> {
    let mode = fs::metadata(folder)?.permissions().mode() & 0o7777;
    if mode & 0o077 == 0 { Ok(()) } else { fs::set_permissions(folder, fs::Permissions::from_mode(mode & !0o077)) }
}

/// There, the user's data folder is already closed to others.
#[cfg(not(unix))]
fn close(_: &Path) -> io::Result<()> {
    Ok(())
}

/// The folder that holds what is kept for the app at `root`: locks, trash and engine files.
pub fn app_folder(root: &Path) -> io::Result<PathBuf> {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    let hash = Sha256::digest(root.as_os_str().as_encoded_bytes());
    let hash = hex::encode(&hash[..HASH_BYTES]);
    Ok(folder()?.join(APPS).join(format!("{name}-{hash}")))
}

/// The folders of all apps, also of those that have been moved or deleted since.
pub fn app_folders() -> io::Result<Vec<PathBuf>> {
    Ok(app_folders_in(&folder()?))
}

fn app_folders_in(home: &Path) -> Vec<PathBuf> {
    let is_hash = |text: &str| text.len() == 2 * HASH_BYTES && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let entries = fs::read_dir(home.join(APPS)).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().split_once('-').is_some_and(|(_, hash)| is_hash(hash)))
        .map(|entry| entry.path())
        .collect();
    folders.sort();
    folders
}
