//! CommandBox's `server.json` and the official CLI's `lucee.json`, and the other files that they lead to.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::reading::{file_named, member, read_json};

pub struct ServerFiles {
    pub root: PathBuf,
    pub command_box: JsonFile,
    pub lucee: JsonFile,
}

/// One that is missing or broken holds nothing.
#[derive(Default)]
pub struct JsonFile {
    pub path: Option<PathBuf>,
    json: Value,
}

impl JsonFile {
    fn at(path: Option<PathBuf>) -> Self {
        Self { json: path.as_ref().and_then(|path| read_json(path).ok()).unwrap_or_default(), path }
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().try_fold(&self.json, |object, key| member(object, key))
    }

    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str().map(str::trim).filter(|text| !text.is_empty())
    }
}

impl ServerFiles {
    pub fn of(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            command_box: JsonFile::at(file_named(root, "server.json").or_else(|| only_named_server(root))),
            lucee: JsonFile::at(file_named(root, "lucee.json")),
        }
    }

    pub fn web_root(&self) -> PathBuf {
        let named = self.command_box.text(&["web", "webroot"]).or(self.lucee.text(&["webroot"]));
        self.path(named.unwrap_or("public"))
    }

    /// From the app's root, as any system writes it.
    pub fn path(&self, written: &str) -> PathBuf {
        self.root.join(written.trim().replace('\\', "/")).components().collect()
    }

    /// The files of variables, of which a later one wins. They need not exist.
    pub fn variable_files(&self) -> Vec<PathBuf> {
        let named = self.command_box.text(&["dotenvFile"]).into_iter().flat_map(|list| list.split(','));
        let named = named.chain(self.lucee.text(&["envFile"])).map(|name| self.path(name));
        [self.web_root().join(".env"), self.root.join(".env")].into_iter().chain(named).collect()
    }
}

/// `server-NAME.json`. Among several, nothing says which is meant.
fn only_named_server(root: &Path) -> Option<PathBuf> {
    let is_named_server = |name: String| name.starts_with("server-") && name.ends_with(".json");
    let entries = fs::read_dir(root).ok()?.flatten();
    let mut found = entries.filter(|entry| is_named_server(entry.file_name().to_string_lossy().to_lowercase()));
    found.next().filter(|_| found.next().is_none()).map(|entry| entry.path())
}
