//! What the tests of several modules need.

use std::fs;

use project::App;
use tempfile::TempDir;

pub fn empty_app(folder: &TempDir) -> App {
    fs::create_dir(folder.path().join("config")).unwrap();
    fs::write(folder.path().join("config/routes.cfm"), "").unwrap();
    App::at(folder.path()).unwrap()
}
