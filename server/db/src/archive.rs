//! Zipped plugins, which Wheels unpacks when it starts. Their files have paths such as `plugins/Money-1.0.zip/Money.cfc`.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufReader, Read},
    path::Path,
    sync::{Arc, OnceLock},
};

use project::text;

use crate::{Source, disk::Child};

const MAX_ZIP_BYTES: u64 = 64 << 20;
const MAX_ENTRIES: usize = 10_000;
/// Of all its CFML, unpacked. The sizes that a zip states for its entries are not trusted.
const MAX_TEXT_BYTES: u64 = 8 << 20;

/// The CFML files of a zip, each with its text. One that cannot be read, or is past a limit, has none.
#[derive(Default)]
pub(crate) struct Archive(BTreeMap<String, (String, OnceLock<Arc<Source>>)>);

impl Archive {
    pub fn read(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(|meta| meta.is_file() && meta.len() <= MAX_ZIP_BYTES)?;
        let mut zip = zip::ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
        if zip.len() > MAX_ENTRIES {
            return None;
        }
        let (mut archive, mut bytes_left) = (Self::default(), MAX_TEXT_BYTES);
        for position in 0..zip.len() {
            let entry = zip.by_index(position).ok()?;
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            let lower = name.to_lowercase();
            if !lower.ends_with(".cfc") && !lower.ends_with(".cfm") {
                continue;
            }
            let mut bytes = Vec::new();
            entry.take(bytes_left + 1).read_to_end(&mut bytes).ok()?;
            bytes_left = bytes_left.checked_sub(bytes.len() as u64)?;
            archive.0.insert(name, (text::decode(&bytes), OnceLock::new()));
        }
        Some(archive)
    }

    /// `path` is the whole path of the file that is called `inner` in the zip.
    pub fn source(&self, inner: &str, path: &str) -> Option<Arc<Source>> {
        let (text, parsed) = self.0.get(inner)?;
        Some(parsed.get_or_init(|| Arc::new(Source::new(path, text))).clone())
    }

    pub fn children(&self, folder: &str) -> Vec<Child> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let child = |below: &str| {
            let name = below.split('/').next().unwrap_or(below);
            Child { lower: name.to_lowercase(), name: name.into(), is_folder: name != below, link: None }
        };
        let mut children: Vec<_> = self.0.keys().filter_map(|path| path.strip_prefix(&prefix)).map(child).collect();
        children.sort();
        children.dedup();
        children
    }
}

/// The path of the zipped plugin that a path leads into, and the rest of the path.
pub fn in_zipped_plugin(path: &str) -> Option<(&str, &str)> {
    let below = path.strip_prefix("plugins/")?;
    let (name, inner) = below.split_once('/').unwrap_or((below, ""));
    name.ends_with(".zip").then(|| (&path[.."plugins/".len() + name.len()], inner))
}
