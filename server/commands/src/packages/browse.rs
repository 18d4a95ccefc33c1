//! The verbs that only read. They work outside an app too.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    installed,
    registry::{Registry, check_name},
    release::Manifest,
    version::Wheels,
};
use crate::{Context, Effect, Output, Result, Style, Text, Verb, counted};

#[derive(Serialize, JsonSchema)]
pub struct Package {
    #[serde(flatten)]
    manifest: Manifest,
    latest: Option<String>,
    /// The version that `add` would choose for this app.
    compatible: Option<String>,
    installed: Option<String>,
}

impl Package {
    fn new(context: &Context, manifest: Manifest) -> Self {
        let app = context.app().ok();
        let compatible = app.and_then(|app| manifest.choose(&Wheels::of(app), None).ok());
        Self {
            latest: manifest.best(|_| true).map(|release| release.version.clone()),
            compatible: compatible.map(|release| release.version.clone()),
            installed: app.and_then(|app| installed::version(app, &manifest.name)),
            manifest,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Packages {
    packages: Vec<Package>,
}

fn those(context: &Context, is_wanted: impl Fn(&Manifest) -> bool) -> Result<Packages> {
    let wanted = Registry::new()?.all(context)?.into_iter().filter(is_wanted);
    Ok(Packages { packages: wanted.map(|manifest| Package::new(context, manifest)).collect() })
}

/// List the available packages.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    /// List only those with this tag.
    tag: Option<String>,
}

impl Verb for List {
    const NAME: &'static str = "list";
    const EFFECT: Effect = Effect::Reads;
    type Output = Packages;

    fn run(self, context: &Context) -> Result<Packages> {
        those(context, |it| self.tag.as_ref().is_none_or(|tag| it.tags.iter().any(|own| own.eq_ignore_ascii_case(tag))))
    }
}

/// Search their names, descriptions and tags.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// Words that must all occur.
    query: String,
}

impl Verb for Search {
    const NAME: &'static str = "search";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["query"];
    const EXAMPLE: &'static [&'static str] = &["turbo"];
    type Output = Packages;

    fn run(self, context: &Context) -> Result<Packages> {
        those(context, |it| {
            let text = format!("{} {} {}", it.name, it.description.as_deref().unwrap_or_default(), it.tags.join(" "));
            self.query.to_lowercase().split_whitespace().all(|word| text.to_lowercase().contains(word))
        })
    }
}

impl Output for Packages {
    const HOW_TO_NARROW: &'static str = "Use `search`, or pass a `tag`.";

    fn summary(&self) -> String {
        format!("{}.", counted(self.packages.len(), "package"))
    }

    fn write(&self, text: &mut Text) {
        let row = |it: &Package| {
            let [latest, installed, description] =
                [&it.latest, &it.installed, &it.manifest.description].map(|cell| cell.clone().unwrap_or_default());
            [it.manifest.name.clone(), latest, installed, description]
        };
        if !self.packages.is_empty() {
            text.table(["NAME", "LATEST", "INSTALLED", "DESCRIPTION"], &Vec::from_iter(self.packages.iter().map(row)));
        }
        text.line(Style::Plain, self.summary());
    }

    fn abridge(&mut self) {
        self.packages.iter_mut().for_each(|package| package.manifest.versions.clear());
    }
}

/// Describe a package.
#[derive(Deserialize, JsonSchema)]
pub struct Show {
    /// The package's name.
    name: String,
}

impl Verb for Show {
    const NAME: &'static str = "show";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["wheels-hotwire"];
    type Output = Package;

    fn run(self, context: &Context) -> Result<Package> {
        Ok(Package::new(context, Registry::new()?.require(context, check_name(&self.name)?)?))
    }
}

impl Output for Package {
    fn summary(&self) -> String {
        let Manifest { name, description, .. } = &self.manifest;
        format!("{name}: {}", description.as_deref().unwrap_or("no description."))
    }

    fn write(&self, text: &mut Text) {
        let it = &self.manifest;
        text.line(Style::Strong, self.summary());
        for (label, value) in [
            ("Homepage", it.homepage.clone()),
            ("Documentation", it.documentation.clone()),
            ("License", it.license.clone()),
            ("Maintainers", Some(it.maintainers.join(", "))),
            ("Tags", Some(it.tags.join(", "))),
            ("Installed", self.installed.clone()),
            ("Newest for this app", self.compatible.clone()),
        ] {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                text.line(Style::Plain, format!("{label}: {value}"));
            }
        }
        let rows = it.versions.iter().map(|it| [it.version.clone(), it.wheels_version.clone().unwrap_or_default()]);
        text.table(["VERSION", "FOR WHEELS"], &Vec::from_iter(rows));
    }
}

/// Show or refresh the cached list of packages.
#[derive(Deserialize, JsonSchema)]
pub struct AboutRegistry {
    /// What to do. By default, info.
    task: Option<Task>,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Task {
    Info,
    Refresh,
}

#[derive(Serialize, JsonSchema)]
pub struct RegistryInfo {
    repository: String,
    url: String,
    cache: PathBuf,
    /// How many packages the cache holds.
    cached: Option<usize>,
}

impl Verb for AboutRegistry {
    const NAME: &'static str = "registry";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["task"];
    const EXAMPLE: &'static [&'static str] = &["info"];
    type Output = RegistryInfo;

    fn run(self, context: &Context) -> Result<RegistryInfo> {
        let registry = Registry::new()?;
        if self.task == Some(Task::Refresh) {
            registry.refresh(context)?;
        }
        let cached = registry.cached().map(|(all, _)| all.len());
        Ok(RegistryInfo { repository: registry.repository, url: registry.index_url, cache: registry.cache, cached })
    }
}

impl Output for RegistryInfo {
    fn summary(&self) -> String {
        let cached = self.cached.map_or_else(|| "nothing".into(), |count| counted(count, "package"));
        format!("The registry is {}, with {cached} in the cache.", self.repository)
    }

    fn write(&self, text: &mut Text) {
        text.line(Style::Plain, self.summary());
        text.line(Style::Faint, format!("Index: {}\nCache: {}", self.url, self.cache.display()));
    }
}
