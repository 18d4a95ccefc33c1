//! A release's tarball, checked and unpacked in memory before anything is written.

use std::{
    collections::BTreeMap,
    io::{self, Read},
    path::Component,
};

use super::{
    registry::{sha256, unreachable_at},
    release::Release,
};
use crate::{Code, Error, Result, download::download};

const MAX_UNPACKED_BYTES: u64 = 200 << 20;

/// By path inside the package's folder.
#[derive(Default)]
pub struct Contents {
    pub files: BTreeMap<String, Vec<u8>>,
    /// Links and devices, which are not installed.
    pub left_out: Vec<String>,
}

pub fn fetch(name: &str, release: &Release) -> Result<Contents> {
    let unusable = |cause: String| {
        let message = format!("{name} {} cannot be installed: {cause}.", release.version);
        Error::new(Code::Failed, message, "Nothing was changed. Tell the registry's maintainers.")
    };
    let published = release.tarball.as_ref().zip(release.sha256.as_ref().filter(|hash| !hash.is_empty()));
    let (url, expected) = published.ok_or_else(|| unusable("the registry has no SHA-256 hash for it".into()))?;
    let tarball = download(url).map_err(|error| unreachable_at(url, &error))?;
    if !sha256(&tarball).eq_ignore_ascii_case(expected) {
        return Err(unusable("its archive does not have the SHA-256 hash that the registry records".into()));
    }
    unpack(name, &tarball).map_err(|error| unusable(error.to_string()))
}

fn unpack(name: &str, tarball: &[u8]) -> io::Result<Contents> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(tarball));
    let (mut contents, mut room) = (Contents::default(), MAX_UNPACKED_BYTES);
    for entry in archive.entries()? {
        let mut entry = entry?;
        let (kind, path) = (entry.header().entry_type(), entry.path()?.into_owned());
        room = room.checked_sub(entry.size().max(512)).ok_or_else(|| io::Error::other("it unpacks to over 200 MB"))?;
        // The tar of macOS adds a `._name` for each file's attributes.
        let is_metadata = path.file_name().is_some_and(|file| file.as_encoded_bytes().starts_with(b"._"));
        if kind.is_dir() || kind.is_pax_global_extensions() || is_metadata {
            continue;
        }
        let parts = path.components().filter(|part| *part != Component::CurDir).map(|part| match part {
            // These would be separators on Windows.
            Component::Normal(part) => part.to_str().filter(|part| !part.contains(['\\', ':'])),
            _ => None,
        });
        let inside = match parts.collect::<Option<Vec<_>>>().as_deref() {
            Some([folder, rest @ ..]) if *folder == name && !rest.is_empty() => rest.join("/"),
            _ => return Err(io::Error::other(format!("its archive holds {path:?}, which is outside {name}/"))),
        };
        if kind.is_file() {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            contents.files.insert(inside, bytes);
        } else {
            contents.left_out.push(inside);
        }
    }
    match contents.files.contains_key("package.json") {
        true => Ok(contents),
        false => Err(io::Error::other(format!("its archive has no {name}/package.json"))),
    }
}
