//! A range of Wheels' versions, as CommandBox reads it in `box.json`.

use std::fmt;

use project::WheelsVersion;
use semver::{Version, VersionReq};

/// CommandBox's words for the newest version.
const NEWEST: [&str; 3] = ["be", "stable", "latest"];

pub struct Range {
    text: String,
    /// Labels such as `-rc.1` are left out, since a copy of Wheels does not always know its own.
    alternatives: Vec<VersionReq>,
}

impl Range {
    /// Reads `4.0.5`, `4.x`, `^3.0.0-rc.1`, `>=2.4 <3`, `2.4 - 2.5` or `^3 || ^4`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let alternatives = match NEWEST.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            true => vec![VersionReq::STAR],
            false => text.split("||").map(alternative).collect::<Option<_>>()?,
        };
        Some(Self { text: text.into(), alternatives })
    }

    pub fn of_major(major: u32) -> Self {
        Self::parse(&format!("{major}.x")).expect("a number and `.x` is a range")
    }

    pub fn is_any(&self) -> bool {
        self.alternatives.contains(&VersionReq::STAR)
    }

    pub fn admits(&self, version: WheelsVersion) -> bool {
        let version = Version::new(version.major.into(), version.minor.into(), version.patch.into());
        self.alternatives.iter().any(|alternative| alternative.matches(&version))
    }

    /// The lowest version of the major version that is in the range, if any is.
    pub fn lowest_of(&self, major: u32) -> Option<WheelsVersion> {
        let starts = self.edges().chain([WheelsVersion::new(major, 0, 0)]);
        starts.filter(|version| version.major == major && self.admits(*version)).min()
    }

    pub fn lowest(&self) -> Option<WheelsVersion> {
        self.edges().filter(|version| self.admits(*version)).min()
    }

    /// The versions at which the range may begin: each that it names, and the next ones.
    fn edges(&self) -> impl Iterator<Item = WheelsVersion> {
        self.alternatives.iter().flat_map(|alternative| &alternative.comparators).flat_map(|named| {
            let [major, minor, patch] = [Some(named.major), named.minor, named.patch]
                .map(|number| u32::try_from(number.unwrap_or(0)).unwrap_or(u32::MAX).min(u32::MAX - 1));
            [(major, minor, patch), (major, minor, patch + 1), (major, minor + 1, 0), (major + 1, 0, 0)]
                .map(|(major, minor, patch)| WheelsVersion::new(major, minor, patch))
        })
    }

    /// The one release that it names, with its label, such as `3.0.0-rc.1+2`.
    pub fn pin(&self) -> Option<String> {
        Version::parse(self.text.trim_start_matches(['=', 'v', 'V', ' '])).ok().map(|version| version.to_string())
    }
}

/// In Cargo's spelling, commas join the conditions and a bare version needs `=`.
fn alternative(text: &str) -> Option<VersionReq> {
    if let Some((low, high)) = text.split_once(" - ") {
        return alternative(&format!(">={low} <={high}"));
    }
    let (mut conditions, mut operator) = (Vec::new(), String::new());
    for word in text.split([' ', ',']) {
        let (sign, version) = word.split_at(word.find(|letter| !"<>=^~".contains(letter)).unwrap_or(word.len()));
        operator += sign;
        if version.is_empty() {
            continue;
        }
        let number = version.trim_start_matches(['v', 'V']).split(['-', '+']).next()?;
        if !number.split('.').all(|part| ["*", "x", "X"].contains(&part)) {
            conditions.push(format!("{}{number}", if operator.is_empty() { "=" } else { &operator }));
        }
        operator.clear();
    }
    match (operator.is_empty(), conditions.is_empty()) {
        (false, _) => None,
        (true, true) => Some(VersionReq::STAR),
        (true, false) => conditions.join(",").parse().ok(),
    }
}

impl fmt::Display for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn reads_ranges_as_apps_write_them() {
        let admits = |text: &str| Range::parse(text).unwrap().admits(WheelsVersion::new(3, 0, 2));
        for text in [
            "",
            "*",
            "x",
            "BE",
            "3",
            "3.x",
            "3.0.*",
            "v3.0.2",
            "3.0.2+7",
            "^3.0.1-snapshot+1151",
            "~3.0",
            "<=3.0",
            ">= 2.4 < 4",
            "2.4 - 3.0",
            "^2 || ^3",
            "3.0.2-SNAPSHOT.rc.1+1053",
        ] {
            assert!(admits(text), "{text}");
        }
        for text in ["3.0.1", "^3.1.0", "^2.5", ">3.0", "2.x || 4.x", "2.0 - 3.0.1"] {
            assert!(!admits(text), "{text}");
        }
        for text in [">=", "^@build.version@", "${VERSION}", "wheels-dev/wheels#develop", "../core", "-1", "4.0.5.1"] {
            assert!(Range::parse(text).is_none(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_lowest_version_is_the_first_that_is_admitted(
            text in r"((\^|~|>|>=|<|<=|=|) ?[1-3](\.[0-3]){0,2}( | \|\| )){1,2}[<>]=?[1-3]",
            major in 1..5u32,
        ) {
            let range = Range::parse(&text).unwrap();
            let mut all = (0..6).flat_map(|minor| (0..6).map(move |patch| WheelsVersion::new(major, minor, patch)));
            prop_assert_eq!(range.lowest_of(major), all.find(|version| range.admits(*version)));
        }

        #[test]
        fn a_pin_is_safe_in_a_path(text in r"[v=^ ]?[0-9]{1,11}(\.[0-9x]){0,2}[-+/.a-z0-9 é]{0,6}") {
            if let Some(range) = Range::parse(&text) {
                prop_assert!(range.lowest().is_none_or(|lowest| range.admits(lowest)));
                prop_assert!(range.pin().is_none_or(|pin| !pin.contains(['/', ' ']) && !pin.contains("..")));
            }
        }
    }
}
