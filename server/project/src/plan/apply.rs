//! Writes a plan to disk: all of it, or none. All that takes time or space comes first, and then only renames.

use std::{
    collections::HashMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{
    Action, AppLock, Change, Plan, PlanError,
    journal::{Content, Journal, Step},
    rights, trash,
};

impl Plan {
    /// Returns the trash folder, if a file was copied there.
    pub fn apply(&self, lock: &AppLock) -> Result<Option<PathBuf>, PlanError> {
        self.changes.iter().try_for_each(|change| self.verify(change))?;
        self.refuse_rival_edits()?;
        let id = trash::new_id();
        let trash = Self::trash_folder(lock, &id);
        let prepared = self.fill_trash(&trash).and_then(|is_filled| Ok((is_filled, self.stage(lock, id)?)));
        let (is_filled, journal) = prepared.inspect_err(|_| _ = fs::remove_dir_all(&trash))?;
        for step in 0..journal.steps.len() {
            if let Err(error) = journal.perform(step) {
                // If undoing fails too, the journal stays open and the next command tries again.
                if (0..step).rev().try_for_each(|step| journal.undo(step)).is_ok() {
                    journal.close(lock);
                }
                return Err(PlanError::io(journal.steps[step].path())(error));
            }
        }
        journal.close(lock);
        Ok(is_filled.then_some(trash))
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
        let real = |path: &Path| path.ancestors().find_map(|existing| crate::real_path(existing).ok());
        if !real(&path).zip(real(&self.root)).is_some_and(|(path, root)| path.starts_with(root)) {
            return Err(PlanError::Outside(change.path.clone()));
        }
        if !as_planned {
            return Err(PlanError::Stale(change.path.clone()));
        }
        // A rename asks only the folder, so it would get past the file's own permissions.
        if change.rewritten().is_some() && rights::is_read_only(&path) {
            let cause = io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only");
            return Err(PlanError::io(&change.path)(cause));
        }
        Ok(())
    }

    /// Through a link, two paths can be one file, and then the later edit would wipe out the earlier one.
    fn refuse_rival_edits(&self) -> Result<(), PlanError> {
        let mut seen = HashMap::new();
        for change in &self.changes {
            let Some(after) = change.rewritten() else { continue };
            let file = crate::real_path(self.root.join(&change.path)).map_err(PlanError::io(&change.path))?;
            if let Some((other_path, other_after)) = seen.insert(file, (&change.path, after))
                && *other_path != change.path
                && other_after != after
            {
                let cause = format!("a link makes it the same file as {other_path}, which needs a different change");
                return Err(PlanError::io(&change.path)(io::Error::other(cause)));
            }
        }
        Ok(())
    }

    /// Opens the journal, and writes every draft and backup. No file of the app changes yet.
    fn stage(&self, lock: &AppLock, id: String) -> Result<Journal, PlanError> {
        let mut journal = Journal::new(&self.root, id);
        let (changes, steps): (Vec<_>, _) = self.changes.iter().filter_map(|it| Some((it, self.step(it)?))).unzip();
        journal.steps = steps;
        let folders = changes.iter().flat_map(|change| Path::new(&change.path).ancestors().skip(1));
        journal.folders = folders.filter(|folder| !self.root.join(folder).exists()).map(Path::to_owned).collect();
        journal.folders.sort();
        journal.folders.dedup();
        let staged = journal.open(lock).and_then(|()| {
            changes.iter().enumerate().try_for_each(|(step, change)| {
                self.stage_step(&journal, step, &change.action).map_err(PlanError::io(&change.path))
            })
        });
        staged.inspect_err(|_| journal.close(lock)).map(|()| journal)
    }

    fn step(&self, change: &Change) -> Option<Step> {
        let path = PathBuf::from(&change.path);
        Some(match &change.action {
            Action::Skip(_) => return None,
            Action::Create(after) => Step::Write { path, before: None, after: Some(Content::of(after)) },
            Action::CopyFolder(_) => Step::Write { path, before: None, after: Some(Content::Folder) },
            Action::Edit { before, after } | Action::Replace { before, after } if before == after => return None,
            Action::Edit { before, after } | Action::Replace { before, after } => {
                // Renaming onto a symbolic link would replace the link instead of its file.
                let real = |path: &Path| crate::real_path(self.root.join(path)).ok();
                let target = || Some(real(&path)?.strip_prefix(real(Path::new(""))?).ok()?.to_owned());
                let path = target().unwrap_or(path);
                Step::Write { path, before: Some(Content::of(before)), after: Some(Content::of(after)) }
            }
            Action::Delete(before) => Step::Write { path, before: Some(Content::of(before)), after: None },
            Action::MoveFrom(from) => Step::Move { from: from.into(), to: path },
        })
    }

    fn stage_step(&self, journal: &Journal, step: usize, action: &Action) -> io::Result<()> {
        let (path, draft) = (self.root.join(journal.steps[step].path()), journal.draft(step));
        create_folder(path.parent().unwrap_or(&self.root))?;
        match action {
            Action::Create(content) => {
                fs::File::create_new(&draft)?.write_all(content)?;
                rights::give_to_owner_of_folder(&draft);
                Ok(())
            }
            Action::CopyFolder(source) => copy_folder(source, &draft),
            Action::Edit { before, after } | Action::Replace { before, after } => {
                rights::write_like(&path, &journal.backup(step), before)?;
                rights::write_like(&path, &draft, after)
            }
            Action::Delete(_) | Action::MoveFrom(_) | Action::Skip(_) => Ok(()),
        }
    }
}

impl Change {
    /// The new content of a file that exists, if it differs from the old.
    fn rewritten(&self) -> Option<&[u8]> {
        match &self.action {
            Action::Edit { before, after } | Action::Replace { before, after } if before != after => Some(after),
            _ => None,
        }
    }
}

fn create_folder(folder: &Path) -> io::Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    fs::create_dir_all(folder)?;
    missing.into_iter().rev().for_each(rights::give_to_owner_of_folder);
    Ok(())
}

fn copy_folder(source: &Path, target: &Path) -> io::Result<()> {
    for entry in ignore::WalkBuilder::new(source).standard_filters(false).follow_links(true).build() {
        let entry = entry.map_err(io::Error::other)?;
        let copy = target.join(entry.path().strip_prefix(source).map_err(io::Error::other)?);
        if entry.path().is_dir() {
            fs::create_dir_all(&copy)?
        } else {
            _ = fs::copy(entry.path(), &copy)?
        }
        rights::give_to_owner_of_folder(&copy);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{plan::Interrupted, text::TextEdit};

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

    /// Every path with its text, hidden ones and folders included.
    fn tree(plan: &Plan) -> Vec<(PathBuf, Option<String>)> {
        let walk = ignore::WalkBuilder::new(plan.root()).standard_filters(false).sort_by_file_path(Ord::cmp).build();
        let entry = |path: &Path| (path.strip_prefix(plan.root()).unwrap().into(), fs::read_to_string(path).ok());
        walk.map(|found| entry(found.unwrap().path())).collect()
    }

    fn five_steps() -> (tempfile::TempDir, Plan, AppLock) {
        let (folder, mut plan, lock) = setting();
        ["gone.cfm", "other.cfm"].iter().for_each(|name| fs::write(plan.root().join(name), name).unwrap());
        plan.edit("old.cfm", &plan.read("old.cfm").unwrap(), &[TextEdit::insert(0, "b")]).unwrap();
        plan.create("deep/er/new.cfm", "new", false).unwrap();
        plan.move_file("old.cfm", "moved/old.cfm").unwrap();
        plan.delete("gone.cfm").unwrap();
        plan.create("other.cfm", "replaced", true).unwrap();
        (folder, plan, lock)
    }

    fn die_after(steps: usize, plan: &Plan, lock: &AppLock) {
        let journal = plan.stage(lock, "id".into()).unwrap();
        (0..steps).for_each(|step| journal.perform(step).unwrap());
    }

    #[test]
    fn a_plan_that_is_cut_off_after_any_step_ends_up_undone_or_whole() {
        let (_folder, whole, lock) = five_steps();
        let before = tree(&whole);
        whole.apply(&lock).unwrap();
        for steps in 0..=5 {
            let (_folder, plan, lock) = five_steps();
            die_after(steps, &plan, &lock);
            let outcome = lock.recover(plan.root()).unwrap();
            assert_eq!(matches!(outcome, Some(Interrupted::Undone(_))), (1..5).contains(&steps));
            assert_eq!(tree(&plan), if steps == 5 { tree(&whole) } else { before.clone() });
            assert!(!AppLock::has_open_plan(&lock.folder));
        }
    }

    #[test]
    fn half_a_plan_that_was_worked_on_is_kept() {
        let (_folder, plan, lock) = five_steps();
        die_after(2, &plan, &lock);
        fs::write(plan.root().join("deep/er/new.cfm"), "typed since").unwrap();

        assert_eq!(lock.recover(plan.root()).unwrap(), Some(Interrupted::Kept(vec!["old.cfm".into()])));
        let texts: Vec<_> = tree(&plan).into_iter().filter_map(|(_, text)| text).collect();
        assert_eq!(texts, ["typed since", "gone.cfm", "bold", "other.cfm"]);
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
    fn a_read_only_file_stops_the_whole_plan() {
        let (_folder, plan, lock) = five_steps();
        let before = tree(&plan);
        let mut permissions = fs::metadata(plan.root().join("other.cfm")).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(plan.root().join("other.cfm"), permissions).unwrap();

        assert_eq!(plan.apply(&lock).unwrap_err().to_string(), "other.cfm: the file is read-only");
        assert_eq!(tree(&plan), before);
    }

    #[cfg(unix)]
    #[test]
    fn two_different_edits_of_one_file_through_a_link_are_refused() {
        let (_folder, mut plan, lock) = setting();
        std::os::unix::fs::symlink("old.cfm", plan.root().join("link.cfm")).unwrap();
        plan.create("old.cfm", "one", true).unwrap();
        let mut agreeing = plan.clone();
        plan.create("link.cfm", "other", true).unwrap();
        assert!(plan.apply(&lock).unwrap_err().to_string().contains("the same file as old.cfm"));

        agreeing.create("link.cfm", "one", true).unwrap();
        agreeing.apply(&lock).unwrap();
        assert_eq!(fs::read_to_string(plan.root().join("link.cfm")).unwrap(), "one");
    }

    #[cfg(unix)]
    #[test]
    fn drafts_backups_and_undone_files_have_the_rights_of_their_file() {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

        let (_folder, plan, lock) = five_steps();
        let file = plan.root().join("old.cfm");
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        // These work only as root, and only on some file systems. The rest of the test holds without them.
        _ = chown(&file, Some(1234), Some(5678));
        _ = xattr::set(&file, "user.label", b"mine");
        let rights = |path: &Path| {
            let found = fs::metadata(path).unwrap();
            (found.mode(), found.uid(), found.gid(), xattr::get(path, "user.label").ok())
        };
        let before = rights(&file);

        let journal = plan.stage(&lock, "id".into()).unwrap();
        assert_eq!([rights(&journal.draft(0)), rights(&journal.backup(0))], [before.clone(), before.clone()]);
        assert_eq!(rights(&lock.folder.join("journal.json")).0 & 0o777, 0o600);
        journal.perform(0).unwrap();
        assert_eq!(rights(&file), before);
        assert!(matches!(lock.recover(plan.root()).unwrap(), Some(Interrupted::Undone(_))));
        assert_eq!(rights(&file), before);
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
