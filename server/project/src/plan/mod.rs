//! File changes that are first described, then previewed or applied as a whole.

mod apply;
mod journal;
mod lock;
mod rename;
mod rights;
mod trash;

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

pub use journal::Interrupted;
pub use lock::AppLock;
pub use rename::is_in_use;
pub use rights::is_read_only;
pub use trash::Discarded;

use crate::{
    app::spelt_as_on_disk,
    device_in,
    text::{self, TextEdit, TextFile},
};

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("{0} already exists")]
    Exists(String),
    #[error("{0} changed after the plan was made")]
    Stale(String),
    #[error("{0} lies outside the app")]
    Outside(String),
    #[error("{path} cannot be created, because Windows takes the name `{name}` for a device")]
    Device { path: String, name: String },
    #[error("another wheels-lsp process is still changing this app's files")]
    Busy,
    #[error("{path}: {source}")]
    Io { path: String, source: io::Error },
}

impl PlanError {
    fn io(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.as_ref().display().to_string(), source }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Create(Vec<u8>),
    /// Creates a copy of a whole folder.
    CopyFolder(PathBuf),
    /// Changes part of a file.
    Edit {
        before: Vec<u8>,
        after: Vec<u8>,
    },
    /// Overwrites a file, after copying it to the trash.
    Replace {
        before: Vec<u8>,
        after: Vec<u8>,
    },
    /// Removes a file with this content, after copying it to the trash.
    Delete(Vec<u8>),
    /// Moves the file at this other path here.
    MoveFrom(String),
    /// Leaves a file alone, for the given reason.
    Skip(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub action: Action,
}

impl Change {
    /// A unified diff. It is empty where no text changes, and for `.env` files, which hold secrets.
    pub fn diff(&self) -> String {
        let (old_name, before, after): (_, &[u8], &[u8]) = match &self.action {
            _ if self.path.split('/').any(|name| name.starts_with(".env")) => return String::new(),
            Action::Create(after) => ("/dev/null".into(), &[], after),
            Action::Edit { before, after } | Action::Replace { before, after } => {
                (format!("a/{}", self.path), before, after)
            }
            Action::Delete(before) => (format!("a/{}", self.path), before, &[]),
            Action::MoveFrom(from) => return format!("rename from {from}\nrename to {}\n", self.path),
            Action::CopyFolder(_) | Action::Skip(_) => return String::new(),
        };
        let (before, after) = (text::decode(before), text::decode(after));
        let is_deleted = matches!(self.action, Action::Delete(_));
        let new_name = if is_deleted { "/dev/null".into() } else { format!("b/{}", self.path) };
        similar::TextDiff::from_lines(&before, &after).unified_diff().header(&old_name, &new_name).to_string()
    }
}

#[derive(Debug, Clone)]
pub struct Plan {
    root: PathBuf,
    changes: Vec<Change>,
    notes: Vec<String>,
}

impl Plan {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), changes: Vec::new(), notes: Vec::new() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Tells the user something beside the changes, such as what is left to do by hand.
    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Plans a new file. One that exists, in any letter case, is an error unless `overwrite` is set.
    pub fn create(&mut self, path: &str, content: impl Into<Vec<u8>>, overwrite: bool) -> Result<(), PlanError> {
        refuse_device(path)?;
        let (path, after) = (spelt_as_on_disk(&self.root, path), content.into());
        let file = self.root.join(&path);
        let action = if file.symlink_metadata().is_err() {
            Action::Create(after)
        } else if overwrite {
            Action::Replace { before: fs::read(file).map_err(PlanError::io(&path))?, after }
        } else {
            return Err(PlanError::Exists(path));
        };
        self.push(path, action)
    }

    pub fn copy_folder(&mut self, source: &Path, path: &str) -> Result<(), PlanError> {
        self.push(path.into(), Action::CopyFolder(source.into()))
    }

    /// The file as it will be after the changes planned so far.
    pub fn read(&self, path: &str) -> Result<TextFile, PlanError> {
        let planned = self.changes.iter().find_map(|change| match &change.action {
            Action::Create(after) | Action::Edit { after, .. } | Action::Replace { after, .. } => {
                (change.path == path).then(|| after.clone())
            }
            Action::CopyFolder(_) | Action::Delete(_) | Action::MoveFrom(_) | Action::Skip(_) => None,
        });
        planned.map_or_else(|| fs::read(self.root.join(path)), Ok).map(TextFile::new).map_err(PlanError::io(path))
    }

    /// Plans `edits` to `file`, which came from [`Plan::read`].
    pub fn edit(&mut self, path: &str, file: &TextFile, edits: &[TextEdit]) -> Result<(), PlanError> {
        self.rewrite(path, file, file.edited(edits))
    }

    /// The same for edits that have been made already.
    pub fn rewrite(&mut self, path: &str, file: &TextFile, edited: Vec<u8>) -> Result<(), PlanError> {
        match self.changes.iter_mut().find(|change| change.path == path).map(|change| &mut change.action) {
            Some(Action::Create(after) | Action::Edit { after, .. } | Action::Replace { after, .. }) => *after = edited,
            _ => self.push(path.into(), Action::Edit { before: file.bytes().into(), after: edited })?,
        }
        Ok(())
    }

    /// Plans to delete a file. Its folder stays.
    pub fn delete(&mut self, path: &str) -> Result<(), PlanError> {
        let before = fs::read(self.root.join(path)).map_err(PlanError::io(path))?;
        self.push(path.into(), Action::Delete(before))
    }

    /// Plans to move a file, with the edits planned for it so far.
    pub fn move_file(&mut self, from: &str, to: &str) -> Result<(), PlanError> {
        refuse_device(to)?;
        if self.root.join(to).symlink_metadata().is_ok() {
            return Err(PlanError::Exists(to.into()));
        }
        self.push(to.into(), Action::MoveFrom(from.into()))
    }

    pub fn skip(&mut self, path: &str, reason: impl Into<String>) {
        self.changes.push(Change { path: path.into(), action: Action::Skip(reason.into()) });
    }

    fn push(&mut self, path: String, action: Action) -> Result<(), PlanError> {
        if !Path::new(&path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(PlanError::Outside(path));
        }
        self.changes.push(Change { path, action });
        Ok(())
    }
}

fn refuse_device(path: &str) -> Result<(), PlanError> {
    device_in(path).map_or(Ok(()), |name| Err(PlanError::Device { path: path.into(), name: name.into() }))
}
