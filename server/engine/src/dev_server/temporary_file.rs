//! A file that is in the app's web root for the length of one request.

use std::{fs, path::PathBuf};

use crate::{App, Error, error::At, ids::random_id};

/// The rewrite rules of every Wheels template pass these folders through.
const FOLDERS: [&str; 3] = ["files", "javascripts", "stylesheets"];
const PREFIX: &str = "wheels-lsp-";
/// CommandBox's rules rewrite every address, CFML files too, unless it begins like one of those folders.
const PAGE_PREFIX: &str = "files-wheels-lsp-";

pub struct TemporaryFile {
    /// Its address below the app's subpath.
    pub target: String,
    path: PathBuf,
    own_folder: Option<PathBuf>,
}

/// Not one that is a link out of the app: another app's server may serve that too.
fn folders(app: &App) -> impl Iterator<Item = (&'static str, PathBuf)> {
    let root = app.root.canonicalize().unwrap_or_else(|_| app.root.clone());
    FOLDERS.into_iter().map(|name| (name, app.web_root.join(name))).filter(move |(_, path)| {
        let existing = if path.symlink_metadata().is_ok() { path } else { &app.web_root };
        existing.canonicalize().is_ok_and(|real| real.starts_with(&root) && real.is_dir())
    })
}

impl TemporaryFile {
    /// A file that the server sends as it is.
    pub fn text(app: &App, content: &str) -> Result<Self, Error> {
        let outside = || std::io::Error::other("it lies outside the app");
        let (name, folder) = folders(app).next().ok_or_else(outside).at(&app.web_root)?;
        let file_name = format!("{PREFIX}{}.txt", random_id());
        let own_folder = fs::create_dir(&folder).is_ok().then(|| folder.clone());
        Self { target: format!("/{name}/{file_name}"), path: folder.join(file_name), own_folder }.holding(content)
    }

    /// A CFML page, beside `index.cfm`: Wheels refuses one that lies deeper, and its `Application.cfc` finds the app's
    /// folders from the page that was asked for.
    pub fn page(app: &App, code: &str) -> Result<Self, Error> {
        let file_name = format!("{PAGE_PREFIX}{}.cfm", random_id());
        Self { target: format!("/{file_name}"), path: app.web_root.join(file_name), own_folder: None }.holding(code)
    }

    fn holding(self, content: &str) -> Result<Self, Error> {
        fs::write(&self.path, content).at(&self.path)?;
        Ok(self)
    }

    /// Removes what a process that was killed left behind.
    pub fn sweep(app: &App) {
        let is_ours = |name: &str| {
            let id =
                name.strip_prefix(PAGE_PREFIX).or(name.strip_prefix(PREFIX)).and_then(|rest| rest.split('.').next());
            id.is_some_and(|id| id.len() == 32 && id.bytes().all(|digit| digit.is_ascii_hexdigit()))
        };
        let places = folders(app).take(1).flat_map(|(_, folder)| [folder, app.web_root.clone()]);
        let entries = places.filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name().to_str().is_some_and(is_ours)) {
            _ = fs::remove_file(entry.path());
        }
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
        _ = self.own_folder.as_ref().map(fs::remove_dir);
    }
}
