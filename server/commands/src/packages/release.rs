//! The versions of a package, and which of them suits an app.

use schemars::JsonSchema;
use semver::Prerelease;
use serde::{Deserialize, Serialize};

use super::version::{self, Number, Wheels};
use crate::{Code, Error, Result};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    pub version: String,
    pub wheels_version: Option<String>,
    /// Both are missing until the registry has mirrored the release.
    pub tarball: Option<String>,
    pub sha256: Option<String>,
}

/// Sorts versions from old to new. An empty label, which is a final release's, is the highest.
pub fn age(version: &str) -> (Number, Prerelease) {
    let label = version.split('+').next().and_then(|rest| rest.split_once('-'));
    let label = label.and_then(|(_, label)| Prerelease::new(label).ok());
    (version::number(version), label.unwrap_or(Prerelease::EMPTY))
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Manifest {
    pub name: String,
    pub description: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub homepage: Option<String>,
    pub documentation: Option<String>,
    pub license: Option<String>,
    #[serde(default)]
    pub maintainers: Vec<String>,
    pub versions: Vec<Release>,
}

impl Manifest {
    /// The highest release that `is_wanted`. A pre-release counts only if there is no other.
    pub fn best(&self, is_wanted: impl Fn(&Release) -> bool) -> Option<&Release> {
        let rank = |release: &&Release| {
            let (number, label) = age(&release.version);
            (label.is_empty(), number, label)
        };
        self.versions
            .iter()
            .filter(|release| version::is_range(&release.version) && is_wanted(release))
            .max_by_key(rank)
    }

    pub fn choose(&self, wheels: &Wheels, wanted: Option<&str>) -> Result<&Release> {
        // Wheels cannot tell a pre-release from its final release, but somebody who names one can.
        let is_named = |release: &Release| Some(release.version.as_str()) == wanted;
        let is_wanted = |release: &Release| match wanted {
            _ if self.versions.iter().any(is_named) => is_named(release),
            Some(range) => version::satisfies(version::number(&release.version), range),
            None => true,
        };
        let is_published = |release: &Release| release.tarball.is_some();
        let best_that = |suits: fn(&Wheels, &str) -> bool| {
            self.best(|release| {
                let range = release.wheels_version.as_deref().unwrap_or_default();
                is_published(release) && is_wanted(release) && suits(wheels, range)
            })
        };
        best_that(Wheels::is_meant_by).or_else(|| best_that(Wheels::loads)).ok_or_else(|| {
            let offer = |release: &Release| match &release.wheels_version {
                _ if !is_published(release) => format!("{} (not published yet)", release.version),
                Some(range) => format!("{} (for Wheels {range})", release.version),
                None => release.version.clone(),
            };
            let within = wanted.map(|range| format!(" within {range}")).unwrap_or_default();
            let offers = self.versions.iter().map(offer).collect::<Vec<_>>().join(", ");
            Error::new(
                Code::Conflict,
                format!("No version of {}{within} suits this app's Wheels {}.", self.name, wheels.name()),
                format!("The registry has: {offers}. In a range, Wheels reads a missing number or an `x` as 0."),
            )
        })
    }
}
