//! Keeps the API of each copy of Wheels in the per-user folder, so that the framework is parsed once.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Api, read};
use crate::{home, index::disk::Stamp};

#[derive(Serialize, Deserialize)]
struct Kept {
    fingerprint: u64,
    api: Api,
}

pub fn read(framework: &Path) -> Api {
    let fingerprint = fingerprint(framework);
    let path = cache_path(framework);
    let kept = path.as_ref().ok().and_then(|path| serde_json::from_slice::<Kept>(&fs::read(path).ok()?).ok());
    if let Some(kept) = kept.filter(|kept| kept.fingerprint == fingerprint) {
        return kept.api;
    }
    let kept = Kept { fingerprint, api: Api::read(framework) };
    // Without the cache the next run is only slower.
    let _ = path.and_then(|path| write(&path, &kept));
    kept.api
}

/// Changes with any file that is read, and with this program.
fn fingerprint(framework: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    std::env::current_exe().ok().map(|program| Stamp::of(&program)).hash(&mut hasher);
    for (_, path) in read::files(framework) {
        (Stamp::of(&framework.join(&path)), path).hash(&mut hasher);
    }
    hasher.finish()
}

fn cache_path(framework: &Path) -> io::Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    dunce::canonicalize(framework)?.hash(&mut hasher);
    Ok(home::folder()?.join("api").join(format!("{:016x}.json", hasher.finish())))
}

fn write(path: &Path, kept: &Kept) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&file, serde_json::to_vec(kept)?)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
