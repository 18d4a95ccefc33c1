//! Reads the app's files and folders, each once, and notes them as inputs of the value that is being derived.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use project::App;
use rayon::prelude::*;

use crate::{
    Db, Source,
    archive::{Archive, in_zipped_plugin},
    derived::Input,
    disk::{self, Child, Stamp, Watched},
};

impl Db {
    /// The file as it is now, unsaved edits included. The path must be spelt as on disk: see [`Db::find`].
    pub fn source(&self, path: &str) -> Option<Arc<Source>> {
        if let Some((zip, inner)) = in_zipped_plugin(path) {
            return self.archive(zip).source(inner, path);
        }
        self.read(&Input::File(path), |_| self.load(path))
    }

    fn archive(&self, path: &str) -> Arc<Archive> {
        self.derive(path, |db| {
            db.stamp(path);
            Archive::read(&db.app().absolute(path)).unwrap_or_default()
        })
    }

    fn load(&self, path: &str) -> Option<Arc<Source>> {
        let mut tables = self.tables();
        if let Some(buffer) = tables.buffers.get(path).cloned() {
            drop(tables);
            return Some(buffer.source(path).clone());
        }
        let slot = tables.files.get(path).cloned().unwrap_or_else(|| {
            let path = Arc::<str>::from(path);
            tables.newly_read.insert(path.clone());
            tables.files.entry(path).or_default().clone()
        });
        drop(tables);
        let read = || {
            let absolute = self.app().absolute(path);
            Watched::read(&absolute, || disk::read_source(&absolute, path))
        };
        slot.get_or_init(read).value.clone()
    }

    /// The size and times of a file on disk, for a value that is computed from it in some other way.
    pub(crate) fn stamp(&self, path: &str) -> Stamp {
        *self.read(&Input::Stamp(path), |_| Some(Arc::new(self.load_stamp(path)))).expect("every path has a stamp")
    }

    fn load_stamp(&self, path: &str) -> Stamp {
        let mut tables = self.tables();
        if !tables.stamps.contains_key(path) {
            tables.newly_read.insert(path.into());
            tables.stamps.insert(path.into(), Stamp::of(&self.app().absolute(path)));
        }
        tables.stamps[path]
    }

    /// Whether the file exists and parses as it is now.
    pub fn parses(&self, path: &str) -> bool {
        self.source(path).is_some_and(|source| !source.has_errors())
    }

    /// Parses these files on all cores. Those that do not exist are left out.
    pub fn sources(&self, paths: &[String]) -> Vec<Arc<Source>> {
        paths.par_iter().filter_map(|path| self.source(path)).collect()
    }

    /// The same, without making the value that is being derived depend on them.
    pub fn preload(&self, paths: &[String]) {
        self.untracked().sources(paths);
    }

    fn listing(&self, folder: &str) -> Arc<Watched<Vec<Child>>> {
        if let Some((zip, inner)) = in_zipped_plugin(folder) {
            return Arc::new(Watched::unstamped(self.archive(zip).children(inner)));
        }
        self.read(&Input::Folder(folder), |_| Some(self.list(folder))).expect("every folder has a listing")
    }

    fn list(&self, folder: &str) -> Arc<Watched<Vec<Child>>> {
        let mut tables = self.tables();
        if let Some(listing) = tables.folders.get(folder) {
            return listing.clone();
        }
        let absolute = self.app().absolute(folder);
        let unsaved = tables.buffers.keys().map(|path| &**path);
        let listing = Arc::new(Watched::read(&absolute, || disk::list(&absolute, folder, unsaved)));
        tables.folders.insert(folder.into(), listing.clone());
        listing
    }

    /// The file or folder that Wheels would take for `path`: letter case is ignored, and `..` stays inside the app.
    pub fn find(&self, path: &str) -> Option<String> {
        let mut found = String::with_capacity(path.len());
        for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                found.truncate((!found.is_empty()).then(|| found.rfind('/').unwrap_or(0))?);
                continue;
            }
            let (listing, lower) = (self.listing(&found), part.to_lowercase());
            let first = listing.value.partition_point(|child| child.lower < lower);
            let alike = listing.value[first..].iter().take_while(|child| child.lower == lower);
            found
                .extend([if found.is_empty() { "" } else { "/" }, &alike.min_by_key(|child| child.name != part)?.name]);
        }
        Some(found)
    }

    /// The names of the files and folders directly in a folder, sorted.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        self.listing(folder).value.iter().map(|child| child.name.clone()).collect()
    }

    /// The `.cfc` and `.cfm` files at any depth under a folder, sorted.
    pub fn files_under(&self, folder: &str) -> Vec<String> {
        self.walk(folder, &[])
    }

    /// The app's own `.cfc` and `.cfm` files: all but the framework, packages and plugins.
    pub fn files(&self) -> Vec<String> {
        self.own_files().0.clone()
    }

    /// Whether the path is among [`Db::files`].
    pub fn is_own_file(&self, path: &str) -> bool {
        self.own_files().0.binary_search_by(|own| own.as_str().cmp(path)).is_ok()
    }

    fn own_files(&self) -> Arc<OwnFiles> {
        const FOREIGN: &[&str] = &["vendor", "wheels", "plugins", "testbox", "wirebox", "modules"];
        self.derive_stable("", |db, _| OwnFiles(db.walk("", FOREIGN)))
    }

    fn walk(&self, start: &str, skipped: &[&str]) -> Vec<String> {
        let top = self.app().absolute(start);
        let mut followed = HashSet::new();
        let mut files = Vec::new();
        let mut folders = vec![start.to_owned()];
        while let Some(folder) = folders.pop() {
            for child in self.listing(&folder).value.iter().filter(|child| !child.name.starts_with('.')) {
                let path = join(&folder, &child.name);
                if !child.is_folder {
                    files.extend((child.lower.ends_with(".cfc") || child.lower.ends_with(".cfm")).then_some(path));
                    continue;
                }
                let is_other_app = folder.is_empty() && is_app_with_own_wheels(&top.join(&path));
                let is_foreign =
                    matches!(&*child.lower, "node_modules" | "web-inf") || skipped.contains(&&*path) || is_other_app;
                let repeats =
                    |to: &PathBuf| top.starts_with(to) || to.starts_with(&top) || !followed.insert(to.clone());
                if !is_foreign && !child.link.as_ref().is_some_and(repeats) {
                    folders.push(path);
                }
            }
        }
        files.sort();
        files
    }
}

#[derive(PartialEq)]
struct OwnFiles(Vec<String>);

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// The folder that holds a path of the app. That of the top is empty.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `create app` inside an app leaves another one there, and so does a copy for deploying.
fn is_app_with_own_wheels(folder: &Path) -> bool {
    folder.join("vendor/wheels").is_dir() || (folder.join("wheels").is_dir() && App::at(folder).is_some())
}
