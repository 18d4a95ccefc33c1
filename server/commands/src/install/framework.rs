//! A folder that holds Wheels.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use project::WheelsVersion;

use super::Range;

pub struct Framework {
    pub folder: PathBuf,
    /// A source checkout has none.
    pub version: Option<WheelsVersion>,
    pub major: u32,
}

impl Framework {
    pub fn at(folder: &Path) -> Option<Self> {
        // An app's own models have a Model.cfc too.
        let is_wheels = ["Model.cfc", "model.cfm"].iter().any(|name| folder.join(name).is_file())
            && ["Dispatch.cfc", "BuildInfo.cfc"].iter().any(|name| folder.join(name).is_file());
        is_wheels.then(|| Self::known_to_be_at(folder.into()))
    }

    pub fn known_to_be_at(folder: PathBuf) -> Self {
        Self { version: WheelsVersion::in_framework(&folder), major: WheelsVersion::major_in(&folder), folder }
    }

    /// Without a number it fits unless its major version cannot.
    pub fn fits(&self, range: &Range) -> bool {
        self.version.map_or_else(|| range.lowest_of(self.major).is_some(), |version| range.admits(version))
    }
}

impl fmt::Display for Framework {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.version {
            Some(version) => write!(formatter, "Wheels {version}"),
            None => write!(formatter, "Wheels {} with no release number", self.major),
        }
    }
}
