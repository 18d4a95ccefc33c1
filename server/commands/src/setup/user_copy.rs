//! A copy of the running program and its bundle in the per-user folder. The original may lie in an extension's folder,
//! which goes with the next update.

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use engine::Bundle;
use ignore::WalkBuilder;

use crate::{Code, Error, Result, home};

pub fn path() -> Result<PathBuf> {
    Ok(home()?.join("bin").join(format!("wheels-lsp{EXE_SUFFIX}")))
}

/// Brings the copy that `setup` made, if it did, up to the running version.
pub fn refresh_user_copy() -> Result<()> {
    let copy = path()?;
    if copy.exists() { write(&copy) } else { Ok(()) }
}

pub fn write(copy: &Path) -> Result<()> {
    env::current_exe().and_then(|running| copy_all(&running, copy)).map_err(|error| {
        let message = format!("wheels-lsp could not be copied to {}: {error}.", copy.display());
        Error::new(Code::Failed, message, "Put wheels-lsp on PATH, or set WHEELS_LSP_HOME to a writable folder.")
    })
}

fn copy_all(running: &Path, copy: &Path) -> io::Result<()> {
    let folder = copy.parent().unwrap_or(copy);
    fs::create_dir_all(folder)?;
    // Each window of an editor asks for the copy after an update.
    let lock = File::create(folder.join(".lock"))?;
    lock.lock()?;
    let program = fs::read(running)?;
    if let Some(bundle) = Bundle::own() {
        copy_bundle(bundle, &program, copy)?;
    }
    if fs::read(copy).ok() == Some(program) {
        return Ok(());
    }
    let draft = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(running, &draft)?;
    if cfg!(windows) {
        // A program that an agent is running can be renamed there, but not replaced.
        _ = fs::rename(copy, copy.with_extension("old"));
    }
    Ok(draft.persist(copy)?)
}

/// Each version gets a folder of its own, since an agent or its engine may be running from the one before.
fn copy_bundle(bundle: &Bundle, program: &[u8], copy: &Path) -> io::Result<()> {
    let files = files_with_sizes(&bundle.folder)?;
    let mut hasher = DefaultHasher::new();
    (program, &files).hash(&mut hasher);
    let name = Path::new("bundles").join(format!("{:016x}", hasher.finish()));
    let folder = copy.with_file_name(&name);

    let present = files_with_sizes(&folder).unwrap_or_default();
    for (file, _) in files.iter().filter(|file| !present.contains(file)) {
        copy_with_time(&bundle.folder.join(file), &folder.join(file))?;
    }

    let previous = Bundle::beside(copy).map(|previous| previous.folder);
    if previous.as_ref() == Some(&folder) {
        return Ok(());
    }
    let draft = copy.with_file_name(".draft");
    fs::write(&draft, name.as_os_str().as_encoded_bytes())?;
    fs::rename(draft, copy.with_file_name(Bundle::NAME))?;
    for other in fs::read_dir(copy.with_file_name("bundles"))?.flatten().map(|entry| entry.path()) {
        if other != folder && Some(&other) != previous.as_ref() {
            _ = fs::remove_dir_all(other);
        }
    }
    Ok(())
}

/// Relative to `folder`, and in order.
fn files_with_sizes(folder: &Path) -> io::Result<Vec<(PathBuf, u64)>> {
    let mut files = Vec::new();
    for entry in WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build() {
        let path = entry.map_err(io::Error::other)?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(folder).map_err(io::Error::other)?.into(), path.metadata()?.len()));
        }
    }
    Ok(files)
}

/// Java's shared classes hold only for jars whose time has not changed.
fn copy_with_time(source: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(target.parent().unwrap_or(target))?;
    let (mut original, mut copy) = (File::open(source)?, File::create(target)?);
    let metadata = original.metadata()?;
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(metadata.modified()?)?;
    copy.set_permissions(metadata.permissions())
}
