//! Versions and ranges as Wheels' package loader reads them, which is neither Cargo's way nor CommandBox's.
//!
//! A part that is missing or no number counts as 0, so `4.x` and `4` both mean exactly 4.0.0. Labels do not count.

use project::App;

pub type Number = [u64; 3];

const OPERATORS: [&str; 7] = [">=", "<=", ">", "<", "=", "^", "~"];

/// Before this release, an operator with a space after it was a condition of its own, on version 0.
const JOINS_OPERATORS_SINCE: Number = [4, 0, 4];

pub fn number(text: &str) -> Number {
    let text = text.trim();
    let release = text.strip_prefix(['v', 'V']).unwrap_or(text).split(['-', '+']).next().unwrap_or_default();
    let mut parts = release.split('.').filter(|part| !part.is_empty()).map(|part| {
        let digits = part.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
        digits.parse().unwrap_or(0)
    });
    [(); 3].map(|()| parts.next().unwrap_or(0))
}

/// Whether a user can have meant this. Wheels takes any word for version 0.
pub fn is_range(text: &str) -> bool {
    let conditions = conditions(text, true);
    let is_sound = |condition: &String| {
        let version = split(condition).1.trim_start_matches(['v', 'V']);
        condition == "*" || version.starts_with(|first: char| first.is_ascii_digit()) && !version.contains([',', '|'])
    };
    conditions.iter().all(is_sound)
}

/// The app's own Wheels, whose version decides what loads.
pub struct Wheels {
    /// A source checkout has no number.
    number: Option<Number>,
    pub major: u32,
}

impl Wheels {
    pub fn of(app: &App) -> Self {
        let number = app.wheels_version().map(|version| [version.major, version.minor, version.patch].map(u64::from));
        Self { number, major: app.wheels_major() }
    }

    pub fn name(&self) -> String {
        match self.number {
            Some([major, minor, patch]) => format!("{major}.{minor}.{patch}"),
            None => format!("{}.x", self.major),
        }
    }

    /// Whether it loads a package with this `wheelsVersion`. A checkout of Wheels 4 loads any.
    pub fn loads(&self, range: &str) -> bool {
        self.number.is_none() && self.major >= 4 || self.is_meant_by(range)
    }

    /// For this, a source checkout counts as the newest of its major version's first series.
    pub fn is_meant_by(&self, range: &str) -> bool {
        self.satisfies(self.number.unwrap_or([self.major.into(), 0, u64::MAX]), range)
    }

    pub fn satisfies(&self, version: Number, range: &str) -> bool {
        let joins = self.number.is_none_or(|own| own >= JOINS_OPERATORS_SINCE || self.major < 4);
        conditions(range, joins).iter().all(|condition| {
            let is_cut_off = joins && OPERATORS.contains(&condition.as_str());
            !is_cut_off && meets(version, condition)
        })
    }
}

pub fn satisfies(version: Number, range: &str) -> bool {
    Wheels { number: Some(JOINS_OPERATORS_SINCE), major: 4 }.satisfies(version, range)
}

fn conditions(range: &str, joins_operators: bool) -> Vec<String> {
    let mut words = range.trim().split(' ').filter(|word| !word.is_empty());
    let mut conditions = Vec::new();
    while let Some(word) = words.next() {
        let target = (joins_operators && OPERATORS.contains(&word)).then(|| words.next()).flatten();
        conditions.push([word, target.unwrap_or_default()].concat());
    }
    conditions
}

fn split(condition: &str) -> (&'static str, &str) {
    let signed = OPERATORS.iter().find_map(|operator| Some((*operator, condition.strip_prefix(operator)?)));
    signed.unwrap_or(("=", condition))
}

fn meets(version: Number, condition: &str) -> bool {
    let (operator, target) = split(condition);
    let target = number(target);
    let shares = |parts: usize| version >= target && version[..parts] == target[..parts];
    match operator {
        _ if condition == "*" => true,
        ">=" => version >= target,
        "<=" => version <= target,
        ">" => version > target,
        "<" => version < target,
        "~" => shares(2),
        "^" => shares(target.iter().position(|&part| part != 0).map_or(3, |first| first + 1)),
        _ => version == target,
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_missing_part_is_zero() {
        let admits = |range: &str| satisfies([4, 0, 5], range);
        assert!(
            ["", "*", ">=4.0", ">= 4.0 <5", "^4.0.1", "~4", "v4.0.5", "4.0.5-rc.1", ">4.0"].into_iter().all(admits)
        );
        assert!(!["4.x", "4", "4.0", "<=4.0", "^3", ">=4.1", ">=", "^3 || ^4", "latest"].into_iter().any(admits));
        assert!([">=", "latest", "1 || 2", ">=1,<2"].into_iter().all(|text| !is_range(text)));
    }

    #[test]
    fn before_4_0_4_a_space_cuts_an_operator_off() {
        let old = Wheels { number: Some([4, 0, 3]), major: 4 };
        assert!(old.loads(">=4.0") && !old.loads(">= 4.0") && old.loads(">= 4.0.3"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn two_bounds_admit_what_lies_between(bounds in prop::array::uniform3([0..3u64, 0..12u64, 0..2u64]), gap in " {0,2}") {
            let [low, high, version] = bounds;
            let [from, to] = [low, high].map(|[major, minor, patch]| format!("{major}.{minor}.{patch}"));
            prop_assert_eq!(satisfies(version, &format!(">={gap}{from} <{gap}{to}")), low <= version && version < high);
        }
    }
}
