//! Finds the app that a command or a file belongs to.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::App;

const LEVELS_BELOW: usize = 3;
const NEVER_APPS: &[&str] = &["node_modules", "vendor", "WEB-INF"];

#[derive(Debug, thiserror::Error)]
pub enum DiscoverError {
    #[error("there is no Wheels app at, above or within three levels below {}", .0.display())]
    NoApp(PathBuf),
    #[error("{} holds several Wheels apps: {}", .0.display(), .1.join(", "))]
    SeveralApps(PathBuf, Vec<String>),
}

impl App {
    /// The nearest app at or above `path`.
    pub fn containing(path: &Path) -> Option<Self> {
        path.ancestors().find_map(Self::at)
    }

    /// The nearest app at or above `folder`, else the only one below it.
    pub fn discover(folder: &Path) -> Result<Self, DiscoverError> {
        Self::containing(folder).map_or_else(|| Self::only_within(folder), Ok)
    }

    /// The app at `folder`, else the only one below it.
    pub fn only_within(folder: &Path) -> Result<Self, DiscoverError> {
        let mut apps = Self::all_within(folder);
        if apps.len() > 1 {
            let name = |app: &App| app.root().strip_prefix(folder).unwrap_or(app.root()).display().to_string();
            return Err(DiscoverError::SeveralApps(folder.into(), apps.iter().map(name).collect()));
        }
        apps.pop().ok_or_else(|| DiscoverError::NoApp(folder.into()))
    }

    /// Every app at or within three levels below `folder`, apart from those inside another app.
    pub fn all_within(folder: &Path) -> Vec<Self> {
        let mut apps = Vec::new();
        collect(folder, LEVELS_BELOW, &mut apps);
        apps.sort_by(|a, b| a.root().cmp(b.root()));
        apps
    }
}

fn collect(folder: &Path, levels: usize, apps: &mut Vec<App>) {
    if let Some(app) = App::at(folder) {
        apps.push(app);
    } else if levels > 0 {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let skipped = name.as_encoded_bytes().starts_with(b".") || NEVER_APPS.iter().any(|never| name == *never);
            if !skipped && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                collect(&entry.path(), levels - 1, apps);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Folder, Layout};

    fn tree(paths: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for path in paths.iter().map(|path| folder.path().join(path)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    #[test]
    fn an_old_app_may_lie_in_a_folder_named_app_and_have_the_earliest_wheels() {
        let folder =
            tree(&["app/config/routes.cfm", "app/models/Post.cfc", "app/wheels/Dispatch.cfc", "app/wheels/model.cfm"]);
        let app = App::discover(folder.path()).unwrap();
        assert_eq!((app.layout(), app.framework()), (Layout::Flat, Some(app.root().join("wheels"))));
    }

    #[test]
    fn finds_the_app_above_in_either_layout() {
        let nested = tree(&["config/routes.cfm", "app/models/post.cfc"]);
        let app = App::discover(&nested.path().join("app/models")).unwrap();
        assert_eq!(app.layout(), Layout::Nested);
        assert_eq!(app.find("app/models/Post.cfc").unwrap().to_lowercase(), "app/models/post.cfc");

        let flat = tree(&["config/settings.cfm", "models/Post.cfc"]);
        let app = App::discover(&flat.path().join("models")).unwrap();
        assert_eq!(app.folder(Folder::Migrations), "migrator/migrations");
    }

    #[test]
    fn takes_an_app_below_only_when_it_is_alone() {
        let one = tree(&["a/b/shop/config/routes.cfm", "node_modules/x/config/routes.cfm"]);
        assert!(App::discover(one.path()).unwrap().root().ends_with("shop"));

        let two = tree(&["shop/config/routes.cfm", "blog/config/routes.cfm"]);
        assert!(matches!(App::discover(two.path()), Err(DiscoverError::SeveralApps(_, apps)) if apps.len() == 2));

        let too_deep = tree(&["a/b/c/shop/config/routes.cfm"]);
        assert!(matches!(App::discover(too_deep.path()), Err(DiscoverError::NoApp(_))));
    }
}
