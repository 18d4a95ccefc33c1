//! Which file a client's path leads to, and whether it may be changed. Teams link one client's file to another's.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use project::plan::is_read_only;

use super::client::Client;

pub struct Place {
    /// With every link followed. Relative to the app, unless it lies outside.
    pub path: String,
    /// `None` for a file that does not exist yet.
    pub content: Option<Vec<u8>>,
    /// Why it must stay as it is, as a clause.
    pub obstacle: Option<&'static str>,
}

impl Place {
    /// The error says, as a clause, why the file cannot even be read.
    pub fn of(root: &Path, path: &str) -> Result<Self, String> {
        let unreadable = |error: io::Error| format!("it cannot be read: {error}");
        let root = project::real_path(root).map_err(unreadable)?;
        let named = root.join(path);
        let file = followed(&named).map_err(unreadable)?;
        let inside = file.strip_prefix(&root).ok().map(|path| path.to_string_lossy().replace('\\', "/"));

        let is_dangling = named.ancestors().any(|part| part.is_symlink() && !part.exists());
        // Creating whatever a link names would let a project choose where we write.
        if is_dangling && !Client::all_paths(&root).any(|known| inside.as_deref() == Some(known)) {
            return Err("it is behind a link that leads nowhere".into());
        }
        let content = match file.exists() {
            true if !file.is_file() => return Err("it is not a file".into()),
            true => Some(fs::read(&file).map_err(unreadable)?),
            false => None,
        };
        let folder = file.ancestors().skip(1).find_map(|folder| fs::metadata(folder).ok());
        let obstacle = if inside.is_none() {
            Some("a link leads it outside the app")
        } else if is_read_only(&file) {
            Some("it is read-only")
        } else if cfg!(unix) && folder.is_some_and(|folder| folder.permissions().readonly()) {
            Some("its folder is read-only")
        } else {
            None
        };
        Ok(Self { path: inside.unwrap_or_else(|| file.display().to_string()), content, obstacle })
    }
}

/// Whether deleting the file at `path` would leave a client's link leading nowhere.
pub fn is_linked_to(root: &Path, path: &str) -> bool {
    let file = followed(&root.join(path)).ok();
    Client::all_paths(root).any(|other| other != path && followed(&root.join(other)).ok() == file)
}

/// As `canonicalize`, but the path need not exist.
fn followed(path: &Path) -> io::Result<PathBuf> {
    let missing = match project::real_path(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => error,
        other => return other,
    };
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(missing)?;
    let folder = followed(folder)?;
    match fs::read_link(folder.join(name)) {
        Ok(target) => followed(&folder.join(target)),
        Err(_) => Ok(folder.join(name)),
    }
}
