//! Which packages Wheels will load, as its loader decides from their `package.json`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::version::{Wheels, number};

/// The text of each `package.json`, by its folder in `vendor/`.
pub type Manifests = BTreeMap<String, String>;

/// Why Wheels leaves a package out.
#[derive(Debug, PartialEq)]
pub enum Obstacle {
    Invalid(&'static str),
    ForOtherWheels(String),
    /// `found` is the version that is there.
    Requires {
        name: String,
        range: String,
        found: Option<String>,
    },
    ReplacedBy(String),
    Cycle,
}

struct Package<'a> {
    folder: &'a str,
    name: String,
    version: String,
    wheels_version: String,
    requires: Vec<(String, String)>,
    replaces: Vec<(String, String)>,
    suggests: Vec<(String, String)>,
}

impl<'a> Package<'a> {
    fn read(folder: &'a str, json: &str) -> Result<Self, &'static str> {
        let manifest: Value = jsonc_parser::parse_to_serde_value(json, &Default::default()).unwrap_or_default();
        let manifest = manifest.as_object().ok_or("is not a JSON object")?;
        let member = |key: &str| manifest.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value);
        let text = |key| member(key).map(simple).filter(|text| !text.is_empty());
        let ranges = |key| {
            let entries = member(key).and_then(Value::as_object).into_iter().flatten();
            entries.map(|(name, range)| (name.clone(), simple(range))).collect()
        };
        Ok(Self {
            folder,
            name: text("name").ok_or("has no name")?,
            version: text("version").ok_or("has no version")?,
            wheels_version: text("wheelsVersion").unwrap_or_default(),
            requires: ranges("requires"),
            replaces: ranges("replaces"),
            suggests: ranges("suggests"),
        })
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn loads_after(&self, other: &Self) -> bool {
        self.requires.iter().chain(&self.suggests).any(|(name, _)| other.is_named(name))
    }
}

fn simple(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().into(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

/// The packages that will not load, by folder. Each of the loader's steps sees what the one before has left.
pub fn obstacles(wheels: &Wheels, manifests: &Manifests) -> BTreeMap<String, Obstacle> {
    let (mut obstacles, mut packages) = (BTreeMap::new(), Vec::new());
    for (folder, json) in manifests {
        match Package::read(folder, json) {
            Ok(package) => packages.push(package),
            Err(reason) => _ = obstacles.insert(folder.clone(), Obstacle::Invalid(reason)),
        }
    }
    packages.sort_by_key(|package| package.folder.to_lowercase());
    for step in [replaced, unmet, in_cycles, for_other_wheels] {
        obstacles.extend(step(wheels, &packages));
        packages.retain(|package| !obstacles.contains_key(package.folder));
    }
    obstacles
}

type Found = BTreeMap<String, Obstacle>;

/// Of two that replace each other, the first by name stays.
fn replaced(wheels: &Wheels, packages: &[Package]) -> Found {
    let mut found = Found::new();
    for package in packages {
        if found.contains_key(package.folder) {
            continue;
        }
        for (name, range) in &package.replaces {
            let others = packages.iter().filter(|other| other.is_named(name) && other.folder != package.folder);
            for other in others.filter(|other| wheels.satisfies(number(&other.version), range)) {
                found.insert(other.folder.into(), Obstacle::ReplacedBy(package.folder.into()));
            }
        }
    }
    found
}

fn unmet(wheels: &Wheels, packages: &[Package]) -> Found {
    let lack = |(name, range): &(String, String)| {
        let found = packages.iter().find(|other| other.is_named(name)).map(|other| other.version.clone());
        let is_met = found.as_ref().is_some_and(|version| wheels.satisfies(number(version), range));
        (!is_met).then(|| Obstacle::Requires { name: name.clone(), range: range.clone(), found })
    };
    let obstacle = |package: &Package| Some((package.folder.into(), package.requires.iter().find_map(lack)?));
    packages.iter().filter_map(obstacle).collect()
}

/// Those that never get their turn: the members of a cycle, and whatever waits for one.
fn in_cycles(_: &Wheels, packages: &[Package]) -> Found {
    let mut waiting: Vec<_> = packages.iter().collect();
    while let Some(ready) = waiting.iter().position(|package| !waiting.iter().any(|other| package.loads_after(other))) {
        waiting.remove(ready);
    }
    waiting.into_iter().map(|package| (package.folder.into(), Obstacle::Cycle)).collect()
}

fn for_other_wheels(wheels: &Wheels, packages: &[Package]) -> Found {
    let unsuited = packages.iter().filter(|package| !wheels.loads(&package.wheels_version));
    unsuited.map(|package| (package.folder.into(), Obstacle::ForOtherWheels(package.wheels_version.clone()))).collect()
}

impl Obstacle {
    /// Follows "Wheels would not load NAME: ".
    pub fn cause(&self) -> String {
        match self {
            Self::Invalid(reason) => format!("its package.json {reason}"),
            Self::ForOtherWheels(range) => format!("its package.json says that it is for Wheels {range}"),
            Self::Requires { name, range, found: None } => {
                format!("it requires {}, which would be missing or replaced", format!("{name} {range}").trim_end())
            }
            Self::Requires { name, range, found: Some(found) } => format!("it requires {name} {range}, not {found}"),
            Self::ReplacedBy(other) => format!("{other} replaces it"),
            Self::Cycle => "it waits for packages that require or suggest each other".into(),
        }
    }

    /// For somebody who wants to add the package.
    pub fn way_out(&self) -> String {
        match self {
            Self::Requires { name, range, .. } => {
                let range = if range.is_empty() { "*" } else { range };
                format!("First run `wheels-lsp packages add \"{name}@{range}\"`.")
            }
            Self::ReplacedBy(other) => format!("Use {other}, or remove it first."),
            _ => "Choose another version with NAME@RANGE, or tell the package's maintainers.".into(),
        }
    }
}
