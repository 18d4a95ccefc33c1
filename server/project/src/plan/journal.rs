//! The steps of a plan, noted before the first one, so that the next process can undo those of one that was killed.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{AppLock, PlanError, rename::rename, rights};

const FILE: &str = "journal.json";

/// Paths are relative to the app.
#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    #[serde(skip)]
    root: PathBuf,
    /// Part of the names of its drafts and backups.
    id: String,
    /// The folders to make, outer ones first.
    pub folders: Vec<PathBuf>,
    pub steps: Vec<Step>,
}

/// One rename or removal, which the system does entirely or not at all.
#[derive(Serialize, Deserialize)]
pub(super) enum Step {
    /// `None` stands for a path with nothing at it.
    Write {
        path: PathBuf,
        before: Option<Content>,
        after: Option<Content>,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum Content {
    File([u8; 32]),
    Folder,
}

impl Content {
    pub fn of(bytes: &[u8]) -> Self {
        Self::File(Sha256::digest(bytes).into())
    }

    fn at(path: &Path) -> Option<Self> {
        if path.is_dir() { Some(Self::Folder) } else { fs::read(path).ok().map(|bytes| Self::of(&bytes)) }
    }
}

/// What became of half a plan, with the files that it had changed.
#[derive(Debug, PartialEq, Eq)]
pub enum Interrupted {
    Undone(Vec<PathBuf>),
    /// Somebody has worked on its files since, which undoing could spoil.
    Kept(Vec<PathBuf>),
}

impl Journal {
    pub fn new(root: &Path, id: String) -> Self {
        Self { root: root.into(), id, folders: Vec::new(), steps: Vec::new() }
    }

    pub fn open(&self, lock: &AppLock) -> Result<(), PlanError> {
        let file = lock.folder.join(FILE);
        let json = serde_json::to_vec(self).map_err(io::Error::from);
        _ = fs::remove_file(&file);
        json.and_then(|json| rights::create_private(&file)?.write_all(&json)).map_err(PlanError::io(&file))
    }

    /// Where a step's new content waits. It lies beside its file, as a rename cannot leave the file system.
    pub fn draft(&self, step: usize) -> PathBuf {
        self.beside(step, "new")
    }

    /// Where a step's old content waits, so that undoing needs no free space.
    pub fn backup(&self, step: usize) -> PathBuf {
        self.beside(step, "old")
    }

    fn beside(&self, step: usize, extension: &str) -> PathBuf {
        self.root.join(self.steps[step].path()).with_file_name(format!(".wheels-lsp-{}-{step}.{extension}", self.id))
    }

    pub fn perform(&self, step: usize) -> io::Result<()> {
        let path = self.root.join(self.steps[step].path());
        match &self.steps[step] {
            Step::Write { before: Some(_), after: Some(_), .. } => rights::put(&self.draft(step), &path),
            Step::Write { before: None, after: Some(_), .. } => rename(self.draft(step), path),
            Step::Write { after: None, .. } => rename(path, self.backup(step)),
            Step::Move { from, .. } => rename(self.root.join(from), path),
        }
    }

    pub fn undo(&self, step: usize) -> Result<(), PlanError> {
        let path = self.root.join(self.steps[step].path());
        let undone = match &self.steps[step] {
            Step::Write { before: Some(_), .. } => rights::put(&self.backup(step), &path),
            Step::Write { before: None, .. } => rename(path, self.draft(step)),
            Step::Move { from, .. } => rename(path, self.root.join(from)),
        };
        undone.map_err(PlanError::io(self.steps[step].path()))
    }

    /// Removes the drafts, the backups, the new folders that stayed empty, and then the journal.
    pub fn close(&self, lock: &AppLock) {
        for scrap in (0..self.steps.len()).flat_map(|step| [self.draft(step), self.backup(step)]) {
            _ = if scrap.is_dir() { fs::remove_dir_all(scrap) } else { fs::remove_file(scrap) };
        }
        self.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(self.root.join(folder)));
        _ = fs::remove_file(lock.folder.join(FILE));
    }

    /// Whether the step has left its mark. `None` if its file is neither as before nor as after it.
    fn is_done(&self, step: usize) -> Option<bool> {
        let at = |path: &PathBuf| Content::at(&self.root.join(path));
        match &self.steps[step] {
            Step::Move { from, to } => (at(from).is_some() != at(to).is_some()).then(|| at(to).is_some()),
            Step::Write { path, before, after } => {
                let moved = self.steps[step..].iter().find_map(|later| match later {
                    Step::Move { from, to } if from == path => at(to),
                    _ => None,
                });
                let now = at(path).or(moved);
                (now == *before || now == *after).then_some(now != *before)
            }
        }
    }

    fn can_undo(&self, step: usize) -> bool {
        !matches!(self.steps[step], Step::Write { before: Some(_), .. }) || self.backup(step).symlink_metadata().is_ok()
    }
}

impl Step {
    pub fn path(&self) -> &Path {
        let (Self::Write { path, .. } | Self::Move { to: path, .. }) = self;
        path
    }
}

impl AppLock {
    /// Whether a plan is being applied, or was cut off. `folder` is the app's per-user folder.
    pub fn has_open_plan(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    /// Clears up after a process that was killed. `None` if its plan is there in full, or not at all.
    pub fn recover(&self, root: &Path) -> Result<Option<Interrupted>, PlanError> {
        let Ok(json) = fs::read(self.folder.join(FILE)) else { return Ok(None) };
        // Nothing is done before the journal is whole.
        let empty = |_| Journal::new(root, String::new());
        let journal = Journal { root: root.into(), ..serde_json::from_slice(&json).unwrap_or_else(empty) };
        let states: Vec<_> = (0..journal.steps.len()).map(|step| journal.is_done(step)).collect();
        let done: Vec<_> = (0..states.len()).filter(|&step| states[step] == Some(true)).collect();
        let paths = done.iter().map(|&step| journal.steps[step].path().to_owned()).collect();
        let outcome = if done.is_empty() || !states.contains(&Some(false)) {
            None
        } else if states.contains(&None) || !done.iter().all(|&step| journal.can_undo(step)) {
            Some(Interrupted::Kept(paths))
        } else {
            done.iter().rev().try_for_each(|&step| journal.undo(step))?;
            Some(Interrupted::Undone(paths))
        };
        journal.close(self);
        Ok(outcome)
    }
}
