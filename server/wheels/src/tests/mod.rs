mod api;
mod controllers;
mod live;
mod models;
mod routes;
mod schema;

use std::fs;

use tempfile::TempDir;

use super::*;
use project::App;

struct Fixture(TempDir);

impl Fixture {
    /// An app of the newest Wheels, which is not installed.
    fn new(files: &[(&str, &str)]) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        fixture.write("config/routes.cfm", "");
        files.iter().for_each(|(path, text)| fixture.write(path, text));
        fixture
    }

    fn on_version(self, version: &str) -> Self {
        self.write("box.json", &format!(r#"{{"dependencies": {{"wheels-core": "{version}"}}}}"#));
        self
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn app(&self) -> App {
        App::at(self.0.path()).unwrap()
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::of(self.app())
    }
}

fn script(code: &str) -> String {
    format!("<cfscript>{code}</cfscript>")
}

fn migration(up: &str) -> String {
    format!(
        r#"component extends="wheels.migrator.Migration" {{ function up() {{ transaction {{ try {{ {up} }} catch (any e) {{ throw(e); }} }} }} }}"#
    )
}

fn model(config: &str) -> String {
    format!(r#"component extends="wheels.Model" {{ function config() {{ {config} }} }}"#)
}

const MIGRATION: &str = "app/migrator/migrations/001_first.cfc";
