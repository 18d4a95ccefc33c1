//! A copy of the app's code in the new layout, in the per-user folder. The upgrade is made and checked there, and
//! the plan is then the difference between the two.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use project::{
    App, has_extension, is_source,
    plan::Plan,
    text::{TextEdit, TextFile},
};
use syntax::is_one_of;
use tempfile::TempDir;

use super::{
    moves::{Moves, REWRITE_RULES, below},
    review::Review,
};
use crate::{Code, Error, Result, app_home};

pub(super) const FRAMEWORK: &str = "vendor/wheels";

/// Some rules read a page's scripts, or how the app is deployed.
const OTHER_CODE: &[&str] = &["js", "mjs", "json", "yml", "yaml"];
/// Settings and scripts are far smaller. Anything larger is data.
const LARGEST_OTHER_FILE: u64 = 1 << 20;
const NEVER_READ: &[&str] =
    &[".git", "node_modules", "WEB-INF", "wheels", FRAMEWORK, "vendor/testbox", "vendor/wirebox"];
/// The parts of Wheels that say nothing about an app.
const NOT_NEEDED_OF_WHEELS: &[&str] = &["tests", "rocketunit_tests", "public", "docs"];

pub struct Workbench<'a> {
    real: &'a App,
    pub moves: &'a Moves,
    root: PathBuf,
    /// The old path of each copied file, by its new one.
    origins: BTreeMap<String, String>,
    /// The new paths of what has been written or removed.
    touched: BTreeSet<String>,
    _folder: TempDir,
}

impl<'a> Workbench<'a> {
    pub fn copy(real: &'a App, moves: &'a Moves) -> Result<Self> {
        let home = app_home(real.root())?;
        let folder =
            fs::create_dir_all(&home).and_then(|()| TempDir::with_prefix_in("upgrade", &home)).map_err(failed)?;
        // Wheels 1 and 2 name the datasource after the app's folder.
        let root = folder.path().join(real.root().file_name().unwrap_or("app".as_ref()));
        let mut origins = BTreeMap::new();
        let (staying, moving): (Vec<_>, Vec<_>) =
            needed_files(real).into_iter().partition(|old| moves.apply(old) == *old);
        for old in staying.into_iter().chain(moving) {
            origins.entry(moves.apply(&old)).or_insert(old);
        }
        for (new, old) in &origins {
            copy_file(&real.absolute(old), &root.join(new))?;
        }
        Ok(Self { real, moves, root, origins, touched: BTreeSet::new(), _folder: folder })
    }

    pub fn app(&self) -> Result<App> {
        App::at(&self.root).ok_or_else(|| {
            Error::bad_input("The app has neither config/settings.cfm nor config/routes.cfm.", "Restore them first.")
        })
    }

    /// The new path and the old of each file that was copied.
    pub fn copied(&self) -> Vec<(String, String)> {
        self.origins.iter().map(|(new, old)| (new.clone(), old.clone())).collect()
    }

    /// The path as the copy spells it.
    pub fn find(&self, path: &str) -> Option<String> {
        App::at(&self.root)?.find(path)
    }

    pub fn read(&self, path: &str) -> Option<TextFile> {
        fs::read(self.root.join(path)).ok().map(TextFile::new)
    }

    pub fn write(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let file = self.root.join(path);
        self.touched.insert(path.into());
        fs::create_dir_all(file.parent().unwrap_or(&self.root)).and_then(|()| fs::write(&file, content)).map_err(failed)
    }

    /// `edits` are for the text that [`Workbench::read`] gives.
    pub fn edit(&mut self, path: &str, edits: &[TextEdit]) -> Result<()> {
        match self.read(path).filter(|_| !edits.is_empty()) {
            Some(file) => self.write(path, file.edited(edits)),
            None => Ok(()),
        }
    }

    pub fn remove(&mut self, path: &str) -> Result<()> {
        let Some(path) = self.find(path) else { return Ok(()) };
        self.touched.insert(path.clone());
        fs::remove_file(self.root.join(path)).map_err(failed)
    }

    pub fn add_framework(&self, source: &Path) -> Result<()> {
        for path in files_in(source, NOT_NEEDED_OF_WHEELS).into_iter().filter(|it| is_source(it) || !it.contains('/')) {
            copy_file(&source.join(&path), &self.root.join(FRAMEWORK).join(&path))?;
        }
        Ok(())
    }

    /// Each file is edited where it is, and then moved.
    pub fn plan(&self, plan: &mut Plan, review: &mut Review) -> Result<()> {
        let (mut edited, mut deleted) = (BTreeSet::new(), BTreeSet::new());
        for new in &self.touched {
            match (self.origins.get(new), self.read(new)) {
                (None, Some(file)) => plan.create(new, file.bytes(), true)?,
                (None, None) => {}
                (Some(old), None) => {
                    plan.delete(old)?;
                    deleted.insert(old.as_str());
                }
                (Some(old), Some(file)) if self.real.read(old).is_ok_and(|now| now.bytes() == file.bytes()) => {}
                (Some(old), Some(file)) => {
                    plan.create(old, file.bytes(), true)?;
                    edited.insert(old.as_str());
                }
            }
        }
        let mut mover = Mover { bench: self, plan, review, edited, deleted };
        self.moves.sources().try_for_each(|old| mover.move_path(old, old))
    }
}

struct Mover<'a> {
    bench: &'a Workbench<'a>,
    plan: &'a mut Plan,
    review: &'a mut Review,
    /// Old paths.
    edited: BTreeSet<&'a str>,
    deleted: BTreeSet<&'a str>,
}

impl Mover<'_> {
    /// A folder in which nothing else happens is moved whole, which for one of uploads is one rename.
    fn move_path(&mut self, old: &str, top: &str) -> Result<()> {
        let Workbench { real, moves, touched, .. } = self.bench;
        let new = moves.apply(old);
        let has_own_move = old != top && moves.sources().any(|source| source == old);
        if has_own_move || self.deleted.contains(old) {
            return Ok(());
        }
        let is_taken = real.absolute(&new).symlink_metadata().is_ok();
        if !real.absolute(old).is_dir() || real.absolute(old).is_symlink() {
            return if is_taken { self.keep_both(old, &new) } else { Ok(self.plan.move_file(old, &new)?) };
        }
        let is_inside = |path: &str, folder: &str| below(path, folder).is_some_and(|rest| !rest.is_empty());
        let changes_inside = self.edited.iter().chain(&self.deleted).any(|path| is_inside(path, old))
            || touched.iter().any(|path| is_inside(path, &new))
            || moves.pairs().any(|(from, to)| is_inside(from, old) || is_inside(to, &new));
        if is_taken || changes_inside {
            return real.names_in(old).iter().try_for_each(|name| self.move_path(&format!("{old}/{name}"), top));
        }
        Ok(self.plan.move_file(old, &new)?)
    }

    /// An upgrade that was begun by hand may have copied the file.
    fn keep_both(&mut self, old: &str, new: &str) -> Result<()> {
        let bytes = |path| fs::read(self.bench.real.absolute(path)).ok();
        if bytes(old).is_some_and(|own| Some(own) == bytes(new)) {
            return Ok(self.plan.delete(old)?);
        }
        self.review.look(old, 1, format!("This was not moved, because {new} exists and differs. Keep one of the two."));
        Ok(())
    }
}

/// What the rules and the steps of an upgrade read.
fn needed_files(app: &App) -> Vec<String> {
    let schema = wheels::Snapshot::of(app.clone()).options().as_ref().as_ref().ok().and_then(|it| it.schema.clone());
    let is_needed = |path: &String| {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_small = || app.absolute(path).metadata().is_ok_and(|file| file.len() <= LARGEST_OTHER_FILE);
        is_source(path)
            || (folder == "plugins" && name.ends_with(".zip"))
            || is_one_of(name, REWRITE_RULES)
            || ((folder.is_empty() || name.starts_with("Dockerfile") || has_extension(name, OTHER_CODE)) && is_small())
            || *path == schema.as_ref().map_or("db/schema.sql", |named| &named.0)
            || path == project::BASELINE_FILE
    };
    files_in(app.root(), NEVER_READ).into_iter().filter(is_needed).collect()
}

/// Paths from `root`. Links are left out, since an edit through one could reach a file twice.
fn files_in(root: &Path, skipped: &[&str]) -> Vec<String> {
    let skipped: Vec<_> = skipped.iter().map(|path| root.join(path)).collect();
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).filter_entry(move |entry| !skipped.iter().any(|path| path == entry.path()));
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/"))).collect()
}

/// Without its permissions, since a copy of a read-only file must be writable too.
fn copy_file(source: &Path, target: &Path) -> Result<()> {
    let copied = fs::create_dir_all(target.parent().unwrap_or(target))
        .and_then(|()| io::copy(&mut fs::File::open(source)?, &mut fs::File::create(target)?));
    copied.map(drop).map_err(|error| failed(io::Error::other(format!("{}: {error}", source.display()))))
}

fn failed(error: io::Error) -> Error {
    let hint = "Nothing was changed. Check the permissions, and the free space in the per-user folder.";
    Error::new(Code::Failed, format!("The app could not be copied to try the upgrade on: {error}."), hint)
}
