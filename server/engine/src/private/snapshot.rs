//! Lucee's folder as its first start leaves it, in a small zip. Unpacking that is much quicker than such a start.
//!
//! Nearly all of the folder is copies of what Lucee's jar holds, so of those the zip only says where they come from.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufReader, Cursor, Read, Seek, Write},
    path::Path,
    thread,
};

use ignore::WalkBuilder;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

const COPIES: &str = "copies.json";
const CONFIG: &str = "context/.CFConfig.json";
/// These name the folder's own path or tell one server from another. Lucee makes them anew.
const OWN_FILES: [&str; 5] = ["felix-cache", "context/cfclasses", "context/id", "context/logs", "context/temp"];
const OWN_SETTINGS: [&str; 2] = ["mappings", "salt"];
/// Lucee's core and extensions are zips inside its jar.
const INNER_ZIPS: [&str; 2] = [".lco", ".lex"];
/// How the paths begin of Lucee's core and its logging. Every start reads over a thousand classes from these zips.
const READ_AT_START: [&str; 2] = ["patches/", "bundles/org.lucee.log4j-"];
/// A smaller file is quicker to take from the snapshot itself.
const SMALLEST_COPY: usize = 16_000;

/// An entry of Lucee's jar, or an entry of that.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Origin {
    entry: String,
    inner: Option<String>,
}

/// With the path in Lucee's folder.
type Copy = (Origin, String);

/// Writes the `snapshot` of `folder`.
pub fn take(folder: &Path, lucee_jar: &Path, snapshot: &Path) -> io::Result<()> {
    let origins = origins_in(lucee_jar)?;
    let (mut zip, options) = (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    let mut copies: Vec<Copy> = Vec::new();
    for entry in WalkBuilder::new(folder).standard_filters(false).build().skip(1) {
        let path = entry.map_err(io::Error::other)?.into_path();
        let relative = path.strip_prefix(folder).map_err(io::Error::other)?;
        let name = relative.to_string_lossy().replace('\\', "/");
        if OWN_FILES.iter().any(|own| relative.starts_with(own)) {
            continue;
        }
        if path.is_dir() {
            zip.add_directory(name, options)?;
            continue;
        }
        let bytes = if name == CONFIG { shared_settings(&path)? } else { fs::read(&path)? };
        match origins.get(&(bytes.len() as u64, crc32fast::hash(&bytes))).filter(|_| bytes.len() >= SMALLEST_COPY) {
            Some(origin) => copies.push((origin.clone(), name)),
            None => {
                zip.start_file(name, options)?;
                zip.write_all(&bytes)?;
            }
        }
    }
    copies.sort();
    zip.start_file(COPIES, options)?;
    serde_json::to_writer(&mut zip, &copies)?;
    let unfinished = snapshot.with_extension("unfinished");
    fs::write(&unfinished, zip.finish()?.into_inner())?;
    fs::rename(unfinished, snapshot)
}

/// Fills `folder`. It fails for a damaged snapshot, as each entry of a zip has a checksum.
pub fn unpack(snapshot: &Path, lucee_jar: &Path, folder: &Path) -> io::Result<()> {
    ZipArchive::new(Cursor::new(fs::read(snapshot)?))?.extract(folder)?;
    let copies: Vec<Copy> = serde_json::from_slice(&fs::read(folder.join(COPIES))?)?;
    fs::remove_file(folder.join(COPIES))?;
    let by_entry: Vec<_> = copies.chunk_by(|one, other| one.0.entry == other.0.entry).collect();
    let workers = thread::available_parallelism().map_or(1, usize::from).min(4);
    let work = |worker| {
        let mut jar = open(lucee_jar)?;
        by_entry.iter().skip(worker).step_by(workers).try_for_each(|copies| copy_from_entry(&mut jar, copies, folder))
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|worker| scope.spawn(move || work(worker))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("unpacking does not panic"))
    })
}

/// All `copies` come from one entry of the jar.
fn copy_from_entry(jar: &mut ZipArchive<impl Read + Seek>, copies: &[Copy], folder: &Path) -> io::Result<()> {
    let entry = read(jar, &copies[0].0.entry)?;
    for alike in copies.chunk_by(|one, other| one.0 == other.0) {
        let (origin, first) = (&alike[0].0, folder.join(&alike[0].1));
        let bytes = match &origin.inner {
            Some(inner) => &read(&mut ZipArchive::new(Cursor::new(&entry))?, inner)?,
            None => &entry,
        };
        if READ_AT_START.iter().any(|start| alike[0].1.starts_with(start)) {
            fs::write(&first, uncompressed(bytes)?)?;
        } else {
            fs::write(&first, bytes)?;
        }
        for path in alike[1..].iter().map(|(_, name)| folder.join(name)) {
            // Some file systems have no links.
            fs::hard_link(&first, &path).or_else(|_| fs::copy(&first, &path).map(drop))?;
        }
    }
    Ok(())
}

/// The same zip, with entries that need no inflating.
fn uncompressed(zip: &[u8]) -> io::Result<Vec<u8>> {
    let (mut source, mut copy) = (ZipArchive::new(Cursor::new(zip))?, ZipWriter::new(Cursor::new(Vec::new())));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for index in 0..source.len() {
        let mut entry = source.by_index(index)?;
        let options = options.last_modified_time(entry.last_modified().unwrap_or_default());
        copy.start_file(entry.name()?, options)?;
        io::copy(&mut entry, &mut copy)?;
    }
    Ok(copy.finish()?.into_inner())
}

/// By size and checksum.
fn origins_in(lucee_jar: &Path) -> io::Result<HashMap<(u64, u32), Origin>> {
    let (mut jar, mut origins) = (open(lucee_jar)?, HashMap::new());
    for (entry, content) in listing(&mut jar)? {
        if INNER_ZIPS.iter().any(|extension| entry.ends_with(extension)) {
            for (inner, content) in listing(&mut ZipArchive::new(Cursor::new(read(&mut jar, &entry)?))?)? {
                origins.entry(content).or_insert(Origin { entry: entry.clone(), inner: Some(inner) });
            }
        }
        origins.insert(content, Origin { entry, inner: None });
    }
    Ok(origins)
}

/// The name, size and checksum of each entry.
fn listing(zip: &mut ZipArchive<impl Read + Seek>) -> io::Result<Vec<(String, (u64, u32))>> {
    let count = zip.len();
    let describe = |index| {
        let entry = zip.by_index_raw(index)?;
        Ok((entry.name()?.into_owned(), (entry.size(), entry.crc32())))
    };
    (0..count).map(describe).collect()
}

fn shared_settings(config: &Path) -> io::Result<Vec<u8>> {
    let mut settings: Map<String, Value> = serde_json::from_slice(&fs::read(config)?)?;
    settings.retain(|name, _| !OWN_SETTINGS.contains(&name.as_str()));
    Ok(serde_json::to_vec(&settings)?)
}

fn open(jar: &Path) -> io::Result<ZipArchive<BufReader<File>>> {
    Ok(ZipArchive::new(BufReader::new(File::open(jar)?))?)
}

fn read(zip: &mut ZipArchive<impl Read + Seek>, name: &str) -> io::Result<Vec<u8>> {
    let mut entry = zip.by_name(name)?;
    let mut bytes = Vec::with_capacity(entry.size() as usize);
    entry.read_to_end(&mut bytes)?;
    Ok(bytes)
}
