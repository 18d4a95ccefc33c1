//! Which Wheels an app runs on.

use std::{fmt, path::Path};

use serde_json::Value;

use crate::text;

pub(crate) const FRAMEWORK_FOLDERS: [&str; 2] = ["vendor/wheels", "wheels"];
const MANIFESTS: [&str; 2] = ["wheels.json", "box.json"];
const START_UP: [&str; 2] = ["onapplicationstart.cfc", "onapplicationstart.cfm"];
/// Files of the framework, each with the major version that brought it.
const MARKS: [(&str, u32); 3] = [("WheelsTest.cfc", 4), ("BuildInfo.cfc", 4), ("Global.cfc", 3)];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WheelsVersion {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl WheelsVersion {
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self { major, minor, patch }
    }

    /// Reads `4.0.5`, `3.0.0-rc.1+33` or a range such as `^2.5`. Build placeholders and `0.0.0` are no version.
    pub fn parse(text: &str) -> Option<Self> {
        let release = text.trim_start_matches(['^', '~', '>', '=', 'v', ' ']).split(['-', '+', ' ']).next()?;
        let mut numbers = release.split('.').map(|number| number.parse().ok());
        let major = numbers.next().flatten().filter(|&major| major > 0)?;
        Some(Self::new(major, numbers.next().flatten().unwrap_or(0), numbers.next().flatten().unwrap_or(0)))
    }

    /// `4`, `4.1` or `4.0.4`.
    pub fn short(self) -> String {
        self.to_string().trim_end_matches(".0").into()
    }

    /// The files of an app on which its version depends.
    pub fn evidence() -> Vec<String> {
        let start_up = START_UP.map(|name| format!("events/{name}"));
        let inside = MANIFESTS.into_iter().chain(MARKS.map(|(name, _)| name)).chain(["Model.cfc", "model.cfm"]);
        let inside: Vec<_> = inside.map(String::from).chain(start_up).collect();
        let paths =
            FRAMEWORK_FOLDERS.iter().flat_map(|folder| inside.iter().map(move |name| format!("{folder}/{name}")));
        let own =
            ["box.json", "Application.cfc", "public/Application.cfc", "config/routes.cfm", "app/config/routes.cfm"];
        paths.chain(own.map(String::from)).collect()
    }

    /// What the copy of Wheels in this folder says of itself. A source checkout says nothing.
    pub fn in_framework(framework: &Path) -> Option<Self> {
        let from_manifest = |name: &&str| in_manifest(&framework.join(name));
        let from_code = |name: &&str| in_start_up_code(&framework.join("events").join(name));
        (MANIFESTS.iter().find_map(from_manifest)).or_else(|| START_UP.iter().find_map(from_code))
    }

    /// That of the copy of Wheels in this folder.
    pub fn major_in(framework: &Path) -> u32 {
        Self::in_framework(framework).map_or_else(|| Self::major_by_files(framework), |version| version.major)
    }

    /// For a copy of Wheels that has no release number.
    pub(crate) fn major_by_files(framework: &Path) -> u32 {
        MARKS.into_iter().find(|(name, _)| framework.join(name).exists()).map_or(2, |(_, major)| major)
    }
}

impl fmt::Display for WheelsVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

fn in_manifest(path: &Path) -> Option<WheelsVersion> {
    let manifest: Value = serde_json::from_str(&text::read(path).ok()?).ok()?;
    WheelsVersion::parse(manifest["version"].as_str()?)
}

// Every release up to 3.0 has this very line, and looking for it spares parsing a large file on each command.
fn in_start_up_code(path: &Path) -> Option<WheelsVersion> {
    let code = text::read(path).ok()?;
    WheelsVersion::parse(code.split_once("wheels.version = \"")?.1.split('"').next()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_releases_and_ranges_but_not_placeholders() {
        assert_eq!(WheelsVersion::parse("3.0.0-SNAPSHOT+12"), Some(WheelsVersion::new(3, 0, 0)));
        assert_eq!(WheelsVersion::parse("^2.5"), Some(WheelsVersion::new(2, 5, 0)));
        assert_eq!(WheelsVersion::parse("@build.version@"), None);
        assert_eq!(WheelsVersion::parse("0.0.0-dev"), None);
    }
}
