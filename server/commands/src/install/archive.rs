//! Takes the framework's folder out of a release's zip file.

use std::{
    fs,
    io::{self, Cursor, Read},
    path::Path,
};

use zip::ZipArchive;

const MAX_UNPACKED_BYTES: u64 = 500 << 20;

/// The folder is `wheels/`, at the top of a release and one level down in a tag's source. Links are left out.
pub fn extract_wheels(zip: Vec<u8>, target: &Path) -> io::Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(zip))?;
    let mut paths = Vec::new();
    for index in 0..archive.len() {
        let path = archive.by_index_raw(index)?.enclosed_name();
        paths.push(path.ok_or_else(|| io::Error::other("it holds a path that leads outside"))?);
    }
    let marker = paths.iter().filter(|path| path.ends_with("wheels/Model.cfc")).min_by_key(|path| path.iter().count());
    let folder =
        marker.and_then(|marker| marker.parent()).ok_or_else(|| io::Error::other("it does not hold Wheels"))?;

    let mut room = MAX_UNPACKED_BYTES;
    for (index, path) in paths.iter().enumerate() {
        let (entry, Ok(inside)) = (archive.by_index(index)?, path.strip_prefix(folder)) else { continue };
        if entry.is_file() {
            let file = target.join(inside);
            fs::create_dir_all(file.parent().unwrap_or(target))?;
            let size = io::copy(&mut entry.take(room + 1), &mut fs::File::create(file)?)?;
            room = room.checked_sub(size).ok_or_else(|| io::Error::other("it unpacks to over 500 MB"))?;
        }
    }
    Ok(())
}
