//! Chooses a release of Wheels, and downloads it into the per-user folder, once.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use project::WheelsVersion;
use sha2::{Digest, Sha512};

use super::{Range, archive, framework::Framework};
use crate::{Code, Context, Error, Result, download::download, home};

const RELEASES: &str = "https://github.com/wheels-dev/wheels/releases/download";

/// The best first, for an app that exists. 4.1 refuses the `default=""` that the migrations of 4.0's generators have.
const KNOWN: [&str; 23] = [
    "4.0.5", "4.0.4", "4.0.3", "4.0.2", "4.0.1", "4.0.0", "3.0.0", "2.5.1", "2.5.0", "2.4.0", "2.3.0", "2.2.0",
    "2.1.0", "2.0.2", "2.0.1", "2.0.0", "1.4.6", "4.1.2", "4.1.1", "4.1.0", "4.0.6", "4.2.1", "4.2.0",
];

/// It mends faults of security in all earlier releases.
const FOR_NEW_APPS: WheelsVersion = WheelsVersion::new(4, 1, 2);

/// The newest first.
pub fn known_releases() -> Vec<&'static str> {
    let mut names = KNOWN.to_vec();
    names.sort_by_key(|name| std::cmp::Reverse(WheelsVersion::parse(name)));
    names
}

pub struct Release {
    /// Such as `4.0.5` or `3.0.0-rc.1+2`.
    pub name: String,
    pub version: WheelsVersion,
}

impl Release {
    pub fn within(range: &Range) -> Result<Self> {
        let named = |name: String| Some(Self { version: WheelsVersion::parse(&name)?, name });
        let known = KNOWN.map(String::from).into_iter();
        // A range that is newer than the list names a release itself.
        let names = range.pin().into_iter().chain(known).chain(range.lowest().map(|lowest| lowest.to_string()));
        names.filter_map(named).find(|release| range.admits(release.version)).ok_or_else(|| {
            Error::bad_input(format!("No release of Wheels is within {range}."), "Name one, as in --wheels=4.0.5.")
        })
    }

    pub fn for_new_apps() -> Self {
        Self { name: FOR_NEW_APPS.to_string(), version: FOR_NEW_APPS }
    }

    pub fn folder(&self) -> Result<PathBuf> {
        Ok(home()?.join("frameworks").join(&self.name))
    }

    pub fn unpacked(&self, context: &Context) -> Result<PathBuf> {
        let folder = self.folder()?;
        if self.version.major == FOR_NEW_APPS.major && self.version < FOR_NEW_APPS {
            context.warn(format!(
                "Wheels {FOR_NEW_APPS} fixes security faults in {}. `wheels-lsp upgrade --to={FOR_NEW_APPS}` shows \
                 what moving to it takes.",
                self.name
            ));
        }
        if Framework::at(&folder).is_none() {
            context.progress(format!("Downloading Wheels {}", self.name));
            self.download_to(&folder)?;
        }
        Ok(folder)
    }

    fn download_to(&self, folder: &Path) -> Result<()> {
        let releases = env::var("WHEELS_LSP_RELEASES_URL").ok().filter(|url| !url.is_empty());
        let releases = releases.as_deref().unwrap_or(RELEASES).trim_end_matches('/');
        let in_url = |text: &str| text.replace('+', "%2B");
        let core = |name: &str| in_url(&format!("/v{name}/wheels-core-{name}"));
        for stem in self.published_names().iter().map(|name| format!("{releases}{}", core(name))) {
            let url = format!("{stem}.zip");
            if let Some(zip) = fetch(&url)? {
                verify(&stem, &zip)?;
                return self.unpack(&url, zip, folder, |draft| self.check_version(draft));
            }
        }
        // Up to Wheels 2, only the tag's source is there for every release. It has no checksum.
        let repository = releases.trim_end_matches("/releases/download");
        let tags = self.published_names().into_iter().flat_map(|name| [format!("v{name}"), name]);
        for tag in tags.filter(|_| self.version.major <= 2) {
            let url = format!("{repository}/archive/refs/tags/{}.zip", in_url(&tag));
            if let Some(zip) = fetch(&url)? {
                return self.unpack(&url, zip, folder, |draft| self.record_version(draft));
            }
        }
        let message = format!("Wheels {} is not among the releases at {releases}.", self.name);
        let hint = "Name another with --wheels, or set WHEELS_FRAMEWORK_PATH to a copy of its vendor/wheels folder. \
                    For a build that only ForgeBox has, run `box install`.";
        Err(Error::new(Code::NoNetwork, message, hint))
    }

    /// A tag does not always have the build number that `box.json` has.
    fn published_names(&self) -> Vec<String> {
        let plain = self.name.split('+').next().unwrap_or_default();
        let mut names = vec![self.name.clone(), plain.into()];
        names.extend((plain == "3.0.0").then(|| "3.0.0+33".into()));
        names.dedup();
        names
    }

    fn check_version(&self, draft: &Path) -> Result<(), String> {
        let framework = Framework::at(draft).ok_or("it does not hold Wheels")?;
        let is_this = Range::parse(&self.name).is_some_and(|exactly| framework.fits(&exactly));
        if is_this { Ok(()) } else { Err(format!("it holds {framework}")) }
    }

    /// As CommandBox does. The source of 2.5.1 calls itself 2.5.0.
    fn record_version(&self, draft: &Path) -> Result<(), String> {
        let manifest = serde_json::json!({ "slug": "cfwheels", "version": self.name });
        fs::write(draft.join("box.json"), format!("{manifest:#}\n")).map_err(|error| error.to_string())?;
        self.check_version(draft)
    }

    /// Unpacked beside its place and then moved, so that nobody sees half of it.
    fn unpack(
        &self,
        url: &str,
        zip: Vec<u8>,
        folder: &Path,
        finish: impl FnOnce(&Path) -> Result<(), String>,
    ) -> Result<()> {
        let not_kept = |error| {
            let message = format!("Wheels {} cannot be kept in {}: {error}.", self.name, folder.display());
            Error::new(Code::Failed, message, "Check the permissions and the free space there.")
        };
        let parent = folder.parent().unwrap_or(folder);
        let scratch = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(not_kept)?;
        let draft = scratch.path().join("wheels");
        archive::extract_wheels(zip, &draft).map_err(|error| unusable(url, error))?;
        finish(&draft).map_err(|reason| unusable(url, reason))?;
        if Framework::at(folder).is_some() {
            // Another process was quicker.
            return Ok(());
        }
        _ = fs::remove_dir_all(folder);
        fs::rename(draft, folder).or_else(|error| Framework::at(folder).map(drop).ok_or(error)).map_err(not_kept)
    }
}

const WAY_OUT: &str = "Try again, or set WHEELS_FRAMEWORK_PATH to the vendor/wheels folder of an app or checkout.";

/// `None` if the server does not have it.
fn fetch(url: &str) -> Result<Option<Vec<u8>>> {
    match download(url) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(ureq::Error::StatusCode(404)) => Ok(None),
        Err(error) => Err(Error::new(Code::NoNetwork, format!("{url} could not be downloaded: {error}."), WAY_OUT)),
    }
}

fn verify(stem: &str, zip: &[u8]) -> Result<()> {
    let digest = hex::encode(Sha512::digest(zip));
    // Earlier releases have the second name.
    let checksum = match fetch(&format!("{stem}.zip.sha512"))? {
        None => fetch(&format!("{stem}.sha512"))?,
        found => found,
    };
    let reason = match checksum {
        Some(checksum) if checksum.to_ascii_lowercase().starts_with(digest.as_bytes()) => return Ok(()),
        Some(_) => "it does not match its published checksum",
        None => "no checksum is published for it",
    };
    Err(unusable(&format!("{stem}.zip"), reason))
}

fn unusable(url: &str, reason: impl std::fmt::Display) -> Error {
    Error::new(Code::NoFramework, format!("{url} cannot be used: {reason}."), WAY_OUT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_gets_the_best_release_within_it() {
        for (range, name) in [
            ("^4.0.0", Some("4.0.5")),
            ("*", Some("4.0.5")),
            ("<4.0.3", Some("4.0.2")),
            ("^3.0.0-SNAPSHOT+824", Some("3.0.0")),
            ("^2.4.0", Some("2.5.1")),
            ("~2.4", Some("2.4.0")),
            ("^4.1", Some("4.1.2")),
            (">4.2.0", Some("4.2.1")),
            ("v3.0.0-rc.1+2", Some("3.0.0-rc.1+2")),
            (">4 <3", None),
            ("0.9.3", None),
        ] {
            let chosen = Release::within(&Range::parse(range).unwrap()).ok().map(|release| release.name);
            assert_eq!(chosen.as_deref(), name, "{range}");
        }
    }
}
