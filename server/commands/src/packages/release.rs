//! The versions of a package, and which of them suits an app.

use project::App;
use semver::{Version, VersionReq};
use serde::{Deserialize, Serialize};

use super::registry::Manifest;
use crate::{Code, Error, Result};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    pub version: String,
    pub wheels_version: Option<String>,
    /// Both are missing until the registry has mirrored the release.
    pub tarball: Option<String>,
    pub sha256: Option<String>,
}

/// The app's own version of Wheels, by which a release is judged.
pub struct Wheels(Version);

impl Wheels {
    /// A source checkout has no number, and counts as the newest of its major version's first series.
    pub fn of(app: &App) -> Self {
        Self(match app.wheels_version() {
            Some(known) => Version::new(known.major.into(), known.minor.into(), known.patch.into()),
            None => Version::new(app.wheels_major().into(), 0, u64::MAX),
        })
    }

    pub fn accepts(&self, release: &Release) -> bool {
        range(release.wheels_version.as_deref().unwrap_or_default()).is_some_and(|range| range.matches(&self.0))
    }

    fn name(&self) -> String {
        if self.0.patch == u64::MAX { format!("{}.0.x", self.0.major) } else { self.0.to_string() }
    }
}

/// As Wheels writes them: spaces join conditions, and a bare version means itself.
pub fn range(text: &str) -> Option<VersionReq> {
    let (mut conditions, mut operator) = (Vec::new(), String::new());
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let (sign, version) = word.split_at(word.find(|it: char| !"<>=^~".contains(it)).unwrap_or(word.len()));
        operator += sign;
        if !version.is_empty() {
            let is_bare = operator.is_empty() && version != "*";
            conditions.push(format!(
                "{}{}",
                if is_bare { "=" } else { &operator },
                version.trim_start_matches(['v', 'V'])
            ));
            operator.clear();
        }
    }
    if conditions.is_empty() && operator.is_empty() {
        Some(VersionReq::STAR)
    } else {
        conditions.join(",").parse().ok()
    }
}

impl Release {
    pub fn number(&self) -> Option<Version> {
        self.version.trim_start_matches('v').parse().ok()
    }
}

impl Manifest {
    /// The highest release that `is_wanted`. A pre-release counts only if there is no other.
    pub fn best(&self, is_wanted: impl Fn(&Release) -> bool) -> Option<&Release> {
        let rank = |release: &&Release| release.number().map(|number| (number.pre.is_empty(), number));
        self.versions.iter().filter(|release| release.number().is_some() && is_wanted(release)).max_by_key(rank)
    }

    pub fn choose(&self, wheels: &Wheels, wanted: Option<&VersionReq>) -> Result<&Release> {
        let is_wanted = |release: &Release| wanted.zip(release.number()).is_none_or(|(range, it)| range.matches(&it));
        let is_published = |release: &Release| release.tarball.is_some();
        self.best(|release| is_published(release) && wheels.accepts(release) && is_wanted(release)).ok_or_else(|| {
            let offer = |release: &Release| match &release.wheels_version {
                _ if !is_published(release) => format!("{} (not published yet)", release.version),
                Some(range) => format!("{} (for Wheels {range})", release.version),
                None => release.version.clone(),
            };
            let within = wanted.map(|range| format!(" within {range}")).unwrap_or_default();
            Error::new(
                Code::Conflict,
                format!("No version of {}{within} suits this app's Wheels {}.", self.name, wheels.name()),
                format!("The registry has: {}.", self.versions.iter().map(offer).collect::<Vec<_>>().join(", ")),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn reads_ranges_as_wheels_writes_them() {
        let admits = |text: &str| range(text).unwrap().matches(&Version::new(4, 0, 5));
        assert!(["", "*", ">=4.0", ">= 4.0 <5", "^4.0.1", "~4.0", "v4.0.5", "4.x", "4"].into_iter().all(admits));
        assert!(!["4.0.1", ">=3.0 <4.0", "^3", ">=4.1"].into_iter().any(admits));
        assert!([">=", "latest", "1 || 2"].into_iter().all(|text| range(text).is_none()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn two_bounds_admit_what_lies_between(bounds in prop::array::uniform3((0..3u64, 0..12u64)), gap in " {0,2}") {
            let [low, high, it] = bounds.map(|(major, minor)| Version::new(major, minor, 0));
            prop_assert_eq!(range(&format!(">={gap}{low} <{gap}{high}")).unwrap().matches(&it), low <= it && it < high);
        }
    }
}
