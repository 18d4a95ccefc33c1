//! Keeps what is computed from many files in the per-user folder, so that the next process need not read them.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use project::{home, text};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Db, disk::Stamp};

#[derive(Serialize, Deserialize)]
struct Cached<T> {
    fingerprint: u64,
    value: T,
}

/// Gives the text of a file as it is on disk.
type Read<'a> = &'a (dyn Fn(&str) -> Option<String> + Sync);

impl Db {
    /// The value of these files, which are in `folder`. It holds until one of them, or this program, changes.
    pub fn cached<T>(&self, kind: &str, folder: &str, files: &[&str], compute: impl FnOnce(Read) -> T) -> T
    where
        T: Serialize + DeserializeOwned,
    {
        let (fingerprint, folder) = (self.fingerprint(folder, files), self.app().absolute(folder));
        let path = cache_path(kind, &folder);
        let cached =
            path.as_ref().ok().and_then(|path| serde_json::from_slice::<Cached<T>>(&fs::read(path).ok()?).ok());
        if let Some(cached) = cached.filter(|cached| cached.fingerprint == fingerprint) {
            return cached.value;
        }
        let cached = Cached { fingerprint, value: compute(&|file| text::read(&folder.join(file)).ok()) };
        // Without the cache the next run is only slower.
        let _ = path.and_then(|path| write(&path, &cached));
        cached.value
    }

    fn fingerprint(&self, folder: &str, files: &[&str]) -> u64 {
        let mut hasher = DefaultHasher::new();
        std::env::current_exe().ok().map(|program| Stamp::of(&program)).hash(&mut hasher);
        for file in files {
            (self.stamp(&format!("{folder}/{file}")), file).hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn cache_path(kind: &str, folder: &Path) -> io::Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    project::real_path(folder)?.hash(&mut hasher);
    Ok(home::folder()?.join(kind).join(format!("{:016x}.json", hasher.finish())))
}

fn write(path: &Path, cached: &impl Serialize) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let file = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&file, serde_json::to_vec(cached)?)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
