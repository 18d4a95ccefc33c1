//! Which Wheels an app runs on.

use std::{fmt, path::Path};

use serde_json::Value;

use crate::{App, Layout, text};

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

    pub(crate) fn of(app: &App) -> Option<Self> {
        let Some(framework) = app.framework() else {
            let dependencies = ["/dependencies/wheels-core", "/dependencies/cfwheels"];
            return dependencies.iter().find_map(|pointer| in_manifest(&app.absolute("box.json"), pointer));
        };
        let from_manifest = |name: &&str| in_manifest(&framework.join(name), "/version");
        let from_code = |name: &&str| in_start_up_code(&framework.join("events").join(name));
        (["wheels.json", "box.json"].iter().find_map(from_manifest))
            .or_else(|| ["onapplicationstart.cfc", "onapplicationstart.cfm"].iter().find_map(from_code))
    }

    pub(crate) fn likely_major(app: &App) -> u32 {
        match (app.framework(), app.layout()) {
            (Some(framework), _) if framework.join("WheelsTest.cfc").exists() => 4,
            (Some(framework), _) if framework.join("Global.cfc").exists() => 3,
            (None, Layout::Nested) => 4,
            _ => 2,
        }
    }
}

impl fmt::Display for WheelsVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

fn in_manifest(path: &Path, pointer: &str) -> Option<WheelsVersion> {
    let manifest: Value = serde_json::from_str(&text::read(path).ok()?).ok()?;
    WheelsVersion::parse(manifest.pointer(pointer)?.as_str()?)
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
