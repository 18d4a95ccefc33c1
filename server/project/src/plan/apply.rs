//! Writes a plan to disk: all of it, or none.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::{Action, AppLock, Change, Plan, PlanError};

enum Undo<'a> {
    RemoveFile(PathBuf),
    RemoveFolder(PathBuf),
    Restore(PathBuf, &'a [u8]),
    MoveBack {
        from: PathBuf,
        to: PathBuf,
    },
    /// Dropped unused, it removes the file that was set aside.
    PutBack(TempPath, PathBuf),
}

impl Plan {
    /// Returns the trash folder, if a file was copied there.
    pub fn apply(&self, lock: &AppLock) -> Result<Option<PathBuf>, PlanError> {
        self.changes.iter().try_for_each(|change| self.verify(change))?;
        let trash = self.fill_trash(lock)?;
        let mut undo = Vec::new();
        for change in &self.changes {
            if let Err(error) = perform(change, &self.root, &mut undo) {
                // The first failure is the one to report, so a failure to undo does not replace it.
                undo.into_iter().rev().for_each(|step| _ = step.run());
                return Err(PlanError::io(&change.path)(error));
            }
        }
        Ok(trash)
    }

    fn verify(&self, change: &Change) -> Result<(), PlanError> {
        let path = self.root.join(&change.path);
        let as_planned = match &change.action {
            Action::Skip(_) => return Ok(()),
            Action::Create(_) | Action::CopyFolder(_) | Action::MoveFrom(_) => path.symlink_metadata().is_err(),
            Action::Edit { before, .. } | Action::Replace { before, .. } | Action::Delete(before) => {
                fs::read(&path).is_ok_and(|now| now == *before)
            }
        };
        let real = |path: &Path| path.ancestors().find_map(|existing| dunce::canonicalize(existing).ok());
        if !real(&path).zip(real(&self.root)).is_some_and(|(path, root)| path.starts_with(root)) {
            return Err(PlanError::Outside(change.path.clone()));
        }
        if as_planned { Ok(()) } else { Err(PlanError::Stale(change.path.clone())) }
    }

    fn fill_trash(&self, lock: &AppLock) -> Result<Option<PathBuf>, PlanError> {
        let mut trash = None;
        for change in &self.changes {
            let (Action::Replace { before, .. } | Action::Delete(before)) = &change.action else { continue };
            let folder = trash.get_or_insert_with(|| {
                lock.folder.join("trash").join(jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f").to_string())
            });
            let copy = folder.join(&change.path);
            create_parents(&copy, &mut Vec::new())
                .and_then(|()| fs::write(&copy, before))
                .map_err(PlanError::io(&copy))?;
        }
        Ok(trash)
    }
}

impl Undo<'_> {
    fn run(self) -> io::Result<()> {
        match self {
            Self::RemoveFile(path) => fs::remove_file(path),
            Self::RemoveFolder(path) => fs::remove_dir_all(path),
            Self::Restore(path, content) => write_atomically(&path, content),
            Self::MoveBack { from, to } => fs::rename(from, to),
            Self::PutBack(aside, path) => Ok(aside.persist(path)?),
        }
    }
}

fn perform<'a>(change: &'a Change, root: &Path, undo: &mut Vec<Undo<'a>>) -> io::Result<()> {
    let path = root.join(&change.path);
    match &change.action {
        Action::Skip(_) => {}
        Action::Create(content) => {
            create_parents(&path, undo)?;
            write_atomically(&path, content)?;
            undo.push(Undo::RemoveFile(path));
        }
        Action::CopyFolder(source) => {
            create_parents(&path, undo)?;
            undo.push(Undo::RemoveFolder(path.clone()));
            copy_folder(source, &path)?;
        }
        Action::Edit { before, after } | Action::Replace { before, after } => {
            // Renaming onto a symbolic link would replace the link instead of its file.
            let path = dunce::canonicalize(path)?;
            write_atomically(&path, after)?;
            undo.push(Undo::Restore(path, before));
        }
        Action::MoveFrom(old) => {
            create_parents(&path, undo)?;
            fs::rename(root.join(old), &path)?;
            undo.push(Undo::MoveBack { from: path, to: root.join(old) });
        }
        Action::Delete(_) => {
            // Moved aside, so that undoing brings back its permissions, or the link that it was.
            let aside = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?.into_temp_path();
            fs::rename(&path, &aside)?;
            undo.push(Undo::PutBack(aside, path));
        }
    }
    Ok(())
}

fn create_parents(path: &Path, undo: &mut Vec<Undo>) -> io::Result<()> {
    let missing: Vec<&Path> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        undo.push(Undo::RemoveFolder(folder.into()));
    }
    Ok(())
}

fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    // Opened by hand so that the file gets ordinary permissions, not a temporary file's owner-only ones.
    let mut draft =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |draft| fs::File::create_new(draft))?;
    draft.as_file_mut().write_all(content)?;
    if let Ok(existing) = fs::metadata(path) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}

fn copy_folder(source: &Path, target: &Path) -> io::Result<()> {
    for entry in ignore::WalkBuilder::new(source).standard_filters(false).follow_links(true).build() {
        let entry = entry.map_err(io::Error::other)?;
        let copy = target.join(entry.path().strip_prefix(source).map_err(io::Error::other)?);
        if entry.path().is_dir() { fs::create_dir_all(copy)? } else { _ = fs::copy(entry.path(), copy)? }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::TextEdit;

    fn setting() -> (tempfile::TempDir, Plan, AppLock) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("app");
        fs::create_dir(&root).unwrap();
        fs::write(root.join("old.cfm"), "old").unwrap();
        let lock = AppLock::acquire(&folder.path().join("home")).unwrap();
        (folder, Plan::new(&root), lock)
    }

    #[test]
    fn a_failure_undoes_the_earlier_changes() {
        let (_folder, mut plan, lock) = setting();
        let file = plan.read("old.cfm").unwrap();
        plan.edit("old.cfm", &file, &[TextEdit::insert(0, "b")]).unwrap();
        plan.create("deep/er/new.cfm", "new", false).unwrap();
        plan.move_file("old.cfm", "moved/old.cfm").unwrap();
        plan.create("moved/old.cfm/under-a-file.cfm", "", false).unwrap();

        assert!(matches!(plan.apply(&lock), Err(PlanError::Io { .. })));
        assert_eq!(fs::read_to_string(plan.root().join("old.cfm")).unwrap(), "old");
        assert_eq!(fs::read_dir(plan.root()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_that_changed_since_is_left_alone() {
        let (_folder, mut plan, lock) = setting();
        plan.create("old.cfm", "planned", true).unwrap();
        fs::write(plan.root().join("old.cfm"), "typed meanwhile").unwrap();

        assert!(matches!(plan.apply(&lock), Err(PlanError::Stale(_))));
        assert_eq!(fs::read_to_string(plan.root().join("old.cfm")).unwrap(), "typed meanwhile");
    }

    #[test]
    fn a_replaced_file_goes_to_the_trash() {
        let (_folder, mut plan, lock) = setting();
        assert!(matches!(plan.create("OLD.cfm", "new", false), Err(PlanError::Exists(_))));
        plan.create("old.cfm", "new", true).unwrap();

        let trash = plan.apply(&lock).unwrap().unwrap();
        assert_eq!(fs::read_to_string(trash.join("old.cfm")).unwrap(), "old");
        assert_eq!(fs::read_to_string(plan.root().join("old.cfm")).unwrap(), "new");
    }

    #[test]
    fn a_deleted_file_goes_to_the_trash_and_comes_back_on_failure() {
        let (_folder, mut plan, lock) = setting();
        plan.delete("old.cfm").unwrap();
        let mut failing = plan.clone();
        failing.copy_folder(&plan.root().join("missing"), "copy").unwrap();
        assert!(failing.apply(&lock).is_err());
        assert_eq!(fs::read_to_string(plan.root().join("old.cfm")).unwrap(), "old");

        let trash = plan.apply(&lock).unwrap().unwrap();
        assert_eq!(fs::read_to_string(trash.join("old.cfm")).unwrap(), "old");
        assert_eq!(fs::read_dir(plan.root()).unwrap().count(), 0);
    }

    #[test]
    fn nothing_is_written_outside_the_app() {
        let (_folder, mut plan, _lock) = setting();
        assert!(matches!(plan.create("../x.cfm", "", false), Err(PlanError::Outside(_))));
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(_folder.path(), plan.root().join("link")).unwrap();
            plan.create("link/x.cfm", "", false).unwrap();
            assert!(matches!(plan.apply(&_lock), Err(PlanError::Outside(_))));
        }
    }
}
