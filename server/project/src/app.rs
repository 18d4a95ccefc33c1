//! An app on disk and where its files live. Paths inside an app are relative, with `/`.

use std::{
    fs,
    hash::{Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use crate::{Dependency, WheelsVersion, text::TextFile, version::FRAMEWORK_FOLDERS};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Code under `app/` and the web root in `public/`: Wheels 3 and 4.
    Nested,
    /// Code and web root at the top: Wheels 1 to 3.
    Flat,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Folder {
    Models,
    Controllers,
    Views,
    Migrations,
    Events,
    Global,
    Config,
    Plugins,
    Tests,
}

/// Two are equal if they have the same root, so an app stays the same one when its folders are moved.
#[derive(Debug, Clone)]
pub struct App {
    root: PathBuf,
    layout: Layout,
    config: &'static str,
    /// The version that the code is written for, where that is not the one installed.
    assumed: Option<WheelsVersion>,
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

impl Eq for App {}

impl Hash for App {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.root.hash(state);
    }
}

impl App {
    /// The app whose root is exactly `folder`.
    pub fn at(folder: &Path) -> Option<Self> {
        let has = |path: &str| folder.join(path).exists();
        let has_code =
            |prefix: &str| ["controllers", "models", "views"].iter().any(|name| has(&[prefix, name].concat()));
        let is_config = |config: &&str| has(&format!("{config}/routes.cfm")) || has(&format!("{config}/settings.cfm"));
        // Early builds of Wheels 3 keep their configuration under `app/`.
        let config = ["config", "app/config"].into_iter().find(is_config);
        let layout = if !has_code("app/") && has_code("") { Layout::Flat } else { Layout::Nested };
        let is_app = match layout {
            // A whole app of Wheels 1 or 2, in a folder that happens to be named `app`.
            Layout::Nested if config != Some("config") && holds_wheels(&folder.join("app/wheels")) => false,
            Layout::Nested => config.is_some() || has_code("app/") && has("vendor/wheels"),
            Layout::Flat if holds_wheels(&folder.join("wheels")) => true,
            Layout::Flat if folder.ends_with("app") && folder.with_file_name("public").exists() => false,
            Layout::Flat => config.is_some(),
        };
        let root = is_app.then(|| crate::real_path(folder).ok()).flatten()?;
        Some(Self { root, layout, config: config.unwrap_or("config"), assumed: None })
    }

    /// The app as this version of Wheels reads it, whichever one is installed.
    pub fn assuming(&self, version: WheelsVersion) -> Self {
        Self { assumed: Some(version), ..self.clone() }
    }

    /// The app as it is now, if its folders have been moved to another layout.
    pub fn rearranged(&self) -> Option<Self> {
        Self::at(&self.root).filter(|now| (now.layout, now.config) != (self.layout, self.config))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn folder(&self, folder: Folder) -> &'static str {
        let nested = match folder {
            Folder::Models => "app/models",
            Folder::Controllers => "app/controllers",
            Folder::Views => "app/views",
            Folder::Migrations => "app/migrator/migrations",
            Folder::Events => "app/events",
            Folder::Global => "app/global",
            Folder::Config => return self.config,
            Folder::Plugins => return "plugins",
            Folder::Tests => return "tests",
        };
        match self.layout {
            Layout::Nested => nested,
            Layout::Flat => &nested["app/".len()..],
        }
    }

    /// `name` inside `folder`, as a path of the app.
    pub fn path_in(&self, folder: Folder, name: &str) -> String {
        format!("{}/{name}", self.folder(folder))
    }

    /// The folder that holds `Application.cfc`.
    pub fn web_root(&self) -> PathBuf {
        match self.layout {
            Layout::Nested => self.root.join("public"),
            Layout::Flat => self.root.clone(),
        }
    }

    /// The app's own copy of Wheels, if it is installed.
    pub fn framework(&self) -> Option<PathBuf> {
        let is_assumed = |folder: &PathBuf| self.assumed.is_none_or(|it| it.major == WheelsVersion::major_in(folder));
        self.frameworks().find(is_assumed)
    }

    /// An upgrade that was begun by hand may have left the old copy beside the new one.
    pub fn frameworks(&self) -> impl Iterator<Item = PathBuf> {
        FRAMEWORK_FOLDERS.iter().map(|path| self.root.join(path)).filter(|path| holds_wheels(path))
    }

    /// Those for development come last. The error says why `box.json` cannot be read.
    pub fn dependencies(&self) -> Result<Vec<Dependency>, String> {
        let Some(path) = self.find("box.json") else { return Ok(Vec::new()) };
        Dependency::parse(self.read(&path).map_err(|error| error.to_string())?.text())
    }

    /// `None` when nothing on disk says, as with a source checkout that has no release number.
    pub fn wheels_version(&self) -> Option<WheelsVersion> {
        self.assumed.or_else(|| match self.framework() {
            Some(framework) => WheelsVersion::in_framework(&framework),
            None => WheelsVersion::parse(&self.dependencies().ok()?.into_iter().find(Dependency::is_wheels)?.wanted),
        })
    }

    /// The major version, told from the framework's files or the app's own when there is no release number.
    pub fn wheels_major(&self) -> u32 {
        if let Some(version) = self.wheels_version() {
            return version.major;
        }
        self.framework().map_or_else(|| self.major_by_code(), |framework| WheelsVersion::major_by_files(&framework))
    }

    /// The major version that the start-up file and the routes are written for.
    pub fn major_by_code(&self) -> u32 {
        let mentions = |path: &str, words: &str| {
            let file = self.find(path).and_then(|path| self.read(&path).ok());
            file.is_some_and(|file| file.text().to_lowercase().contains(words))
        };
        let routes = self.path_in(Folder::Config, "routes.cfm");
        let start = if self.layout() == Layout::Nested { "public/Application.cfc" } else { "Application.cfc" };
        let has_old_routes = || ["addroute(", "drawroutes("].iter().any(|call| mentions(&routes, call));
        match self.layout() {
            _ if mentions(start, "wheels.injector") => 4,
            _ if mentions(start, "wirebox.system") => 3,
            _ if has_old_routes() && !mentions(&routes, "mapper(") => 1,
            Layout::Nested if !mentions("Application.cfc", "wheels/functions.cfm") => 4,
            _ => 2,
        }
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// `None` for a path outside the app.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let inside = match path.strip_prefix(&self.root) {
            Ok(inside) => inside.to_owned(),
            // Editors may reach the app through a symbolic link, and the file may not exist yet.
            Err(_) => {
                let is_root = |folder: &&Path| crate::real_path(folder).is_ok_and(|folder| folder == self.root);
                path.strip_prefix(path.ancestors().find(is_root)?).ok()?.to_owned()
            }
        };
        Some(inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    /// The existing file or folder that Wheels would take for `path`, which it matches ignoring letter case.
    pub fn find(&self, path: &str) -> Option<String> {
        Some(spelt_as_on_disk(&self.root, path)).filter(|found| self.absolute(found).exists())
    }

    pub fn read(&self, path: &str) -> io::Result<TextFile> {
        fs::read(self.absolute(path)).map(TextFile::new)
    }

    /// Every file below `folder`, sorted. Hidden files are left out.
    pub fn files_under(&self, folder: &str) -> Vec<String> {
        let walk = ignore::WalkBuilder::new(self.absolute(folder)).standard_filters(false).hidden(true).build();
        let files = walk.flatten().filter(|entry| entry.path().is_file());
        let mut paths: Vec<String> = files.filter_map(|entry| self.relative(entry.path())).collect();
        paths.sort();
        paths
    }

    /// The names directly inside `folder`, sorted. A missing folder has none.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = names_in(&self.absolute(folder)).collect();
        names.sort();
        names
    }
}

/// `path`, with each part that already exists under `root` in the letter case that it has there.
pub(crate) fn spelt_as_on_disk(root: &Path, path: &str) -> String {
    let mut folder = root.to_owned();
    let spell = |part: &str| {
        // Asking whether it exists would not tell its spelling, on a disk that ignores letter case.
        let alike: Vec<_> = names_in(&folder).filter(|name| name.eq_ignore_ascii_case(part)).collect();
        let is_exact = alike.iter().any(|name| name == part);
        let name = alike.into_iter().next().filter(|_| !is_exact).unwrap_or_else(|| part.to_string());
        folder.push(&name);
        name
    };
    path.split('/').map(spell).collect::<Vec<_>>().join("/")
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}

/// Wheels 1.0 has no `Model.cfc`.
fn holds_wheels(folder: &Path) -> bool {
    folder.join("Model.cfc").exists() || ["Dispatch.cfc", "model.cfm"].iter().all(|name| folder.join(name).exists())
}
