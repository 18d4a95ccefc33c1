//! The version, settings and folders that the other views are built with.

use std::sync::Arc;

use project::{Folder, Inflector, WheelsVersion};

use super::Snapshot;
use crate::{Setting, Settings};

#[derive(Debug)]
pub struct Config {
    /// When the release is not known, the newest of its major version.
    pub version: WheelsVersion,
    pub settings: Settings,
    pub inflector: Inflector,
    pub models: Vec<String>,
    pub controllers: Vec<String>,
    pub views: String,
    pub(super) resource_controller_naming: String,
}

impl Config {
    pub fn at_least(&self, major: u32, minor: u32, patch: u32) -> bool {
        self.version >= WheelsVersion::new(major, minor, patch)
    }

    /// The function in which a model or a controller declares itself.
    pub fn constructor(&self) -> &'static str {
        if self.at_least(2, 0, 0) { "config" } else { "init" }
    }

    /// Whether none of these settings is computed.
    pub fn knows(&self, settings: &[&str]) -> bool {
        settings.iter().all(|name| self.settings.get(name) != Some(&Setting::Unknown))
    }
}

impl Snapshot {
    pub fn config(&self) -> Arc<Config> {
        self.derive("", |snapshot| {
            let (installation, settings) = (snapshot.installation(), Settings::read(snapshot));
            let folders = |setting, folder| {
                let moved =
                    settings.text(setting).unwrap_or_default().split(',').filter_map(|path| snapshot.find(path.trim()));
                let moved: Vec<String> = moved.filter(|path| !path.is_empty()).collect();
                if moved.is_empty() { vec![snapshot.folder(folder)] } else { moved }
            };
            Config {
                version: installation.version.unwrap_or(WheelsVersion::new(installation.major, u32::MAX, 0)),
                inflector: settings.inflector(),
                models: folders("modelPath", Folder::Models),
                controllers: folders("controllerPath", Folder::Controllers),
                views: folders("viewPath", Folder::Views).remove(0),
                resource_controller_naming: settings
                    .text("resourceControllerNaming")
                    .unwrap_or_default()
                    .to_lowercase(),
                settings,
            }
        })
    }

    /// A conventional folder, spelt as on disk.
    pub(super) fn folder(&self, folder: Folder) -> String {
        let conventional = self.app().folder(folder);
        self.find(conventional).unwrap_or_else(|| conventional.into())
    }
}
