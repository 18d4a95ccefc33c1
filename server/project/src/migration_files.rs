//! The migration files that Wheels picks up.

use crate::{App, Folder};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MigrationFile {
    pub version: String,
    pub name: String,
    pub path: String,
}

impl MigrationFile {
    /// Wheels silently ignores every file but `<3 to 14 digits>_<name without dots>.cfc`.
    pub fn from_path(path: &str) -> Option<Self> {
        let (stem, extension) = path.rsplit('/').next()?.split_once('.')?;
        let (version, name) = stem.split_once('_')?;
        let is_version = (3..=14).contains(&version.len()) && version.bytes().all(|byte| byte.is_ascii_digit());
        (is_version && !name.is_empty() && extension.eq_ignore_ascii_case("cfc")).then(|| Self {
            version: version.into(),
            name: name.into(),
            path: path.into(),
        })
    }

    pub fn number(&self) -> u64 {
        self.version.parse().unwrap_or_default()
    }
}

impl App {
    /// In rising order of version.
    pub fn migration_files(&self) -> Vec<MigrationFile> {
        let names = self.names_in(self.folder(Folder::Migrations));
        let paths = names.iter().map(|name| self.path_in(Folder::Migrations, name));
        let mut files: Vec<_> = paths.filter_map(|path| MigrationFile::from_path(&path)).collect();
        files.sort_by_key(MigrationFile::number);
        files
    }
}
