//! The registry: a GitHub repository with a `packages/<name>/manifest.json` for each package.

use std::{env, fs, path::PathBuf, time::Duration};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::release::Manifest;
use crate::{
    Code, Context, Error, Result,
    download::{download, way_out},
    home,
};

const REPOSITORY: &str = "wheels-dev/wheels-packages";
const CACHE_LIFE: Duration = Duration::from_secs(24 * 3600);

#[derive(Deserialize)]
struct Entry {
    name: String,
    #[serde(rename = "type")]
    kind: String,
}

pub struct Registry {
    pub repository: String,
    pub index_url: String,
    manifests_url: String,
    pub cache: PathBuf,
}

impl Registry {
    pub fn new() -> Result<Self> {
        let variable = |name| env::var(name).ok().filter(|value: &String| !value.is_empty());
        let repository = variable("WHEELS_PACKAGES_REGISTRY").unwrap_or_else(|| REPOSITORY.into());
        let mirror = variable("WHEELS_LSP_PACKAGES_URL");
        let host = |usual| mirror.as_deref().map_or(usual, |mirror| mirror.trim_end_matches('/'));
        let index_url = format!("{}/repos/{repository}/contents/packages?ref=main", host("https://api.github.com"));
        let manifests_url = format!("{}/{repository}/main/packages", host("https://raw.githubusercontent.com"));
        let cache = home()?.join("packages").join(format!("{}.json", &sha256(index_url.as_bytes())[..16]));
        Ok(Self { repository, index_url, manifests_url, cache })
    }

    /// Always fresh, because it decides what is installed. `None` if the registry does not have it.
    pub fn manifest(&self, name: &str) -> Result<Option<Manifest>> {
        let url = format!("{}/{name}/manifest.json", self.manifests_url);
        match download(&url) {
            Ok(json) => Ok(Some(Manifest { name: name.into(), ..parse(&url, &json)? })),
            Err(ureq::Error::StatusCode(404)) => Ok(None),
            Err(error) => Err(unreachable_at(&url, &error)),
        }
    }

    pub fn require(&self, context: &Context, name: &str) -> Result<Manifest> {
        self.manifest(name)?.ok_or_else(|| {
            Error::unknown("package", name, self.all(context).unwrap_or_default().iter().map(|known| &known.name))
        })
    }

    /// From the cache for a day, and after that too if the registry cannot be reached.
    pub fn all(&self, context: &Context) -> Result<Vec<Manifest>> {
        match self.cached() {
            Some((all, age)) if age < CACHE_LIFE => Ok(all),
            Some((all, _)) => self.refresh(context).or_else(|error| {
                context.warn(format!("This list is over a day old. {}", error.message));
                Ok(all)
            }),
            None => self.refresh(context),
        }
    }

    pub fn cached(&self) -> Option<(Vec<Manifest>, Duration)> {
        let age = fs::metadata(&self.cache).ok()?.modified().ok()?.elapsed().unwrap_or_default();
        Some((serde_json::from_slice(&fs::read(&self.cache).ok()?).ok()?, age))
    }

    pub fn refresh(&self, context: &Context) -> Result<Vec<Manifest>> {
        context.progress("Reading the registry");
        let index = download(&self.index_url).map_err(|error| unreachable_at(&self.index_url, &error))?;
        let entries: Vec<Entry> = parse(&self.index_url, &index)?;
        let mut all = Vec::new();
        for entry in entries.iter().filter(|entry| entry.kind == "dir" && check_name(&entry.name).is_ok()) {
            match self.manifest(&entry.name) {
                Ok(manifest) => all.extend(manifest),
                Err(error) if error.code == Code::NoNetwork => return Err(error),
                Err(error) => context.warn(format!("{} is left out. {}", entry.name, error.message)),
            }
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        // Without a cache, the next call only takes longer.
        _ = self.cache.parent().map(fs::create_dir_all);
        _ = serde_json::to_vec(&all).map(|json| fs::write(&self.cache, json));
        Ok(all)
    }
}

/// A name becomes a folder in `vendor/`, and part of an address.
pub fn check_name(name: &str) -> Result<&str> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || ['-', '_'].contains(&letter);
    if name.eq_ignore_ascii_case("wheels") {
        return Err(Error::bad_input("vendor/wheels is the framework, not a package.", "See `wheels-lsp install`."));
    }
    if name.is_empty() || !name.chars().all(is_allowed) {
        return Err(Error::bad_input(format!("`{name}` is not a package's name."), "`packages list` shows the names."));
    }
    Ok(name)
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn unreachable_at(url: &str, error: &ureq::Error) -> Error {
    Error::new(Code::NoNetwork, format!("{url} could not be downloaded: {error}."), way_out(error))
}

fn parse<T: serde::de::DeserializeOwned>(url: &str, json: &[u8]) -> Result<T> {
    serde_json::from_str(&project::text::decode(json)).map_err(|error| {
        Error::new(Code::Failed, format!("{url} is not in the registry's format: {error}."), "Tell its maintainers.")
    })
}
