//! Carries a file's owner and permissions over to the files that stand in for it.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Write},
    path::Path,
};

/// Whether the file is marked read-only, which binds root too, or the system would not let us write it.
pub fn is_read_only(file: &Path) -> bool {
    let is_denied =
        |error: io::Error| matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem);
    fs::metadata(file).is_ok_and(|found| found.permissions().readonly())
        || OpenOptions::new().write(true).open(file).is_err_and(is_denied)
}

/// A new file that only its owner can open.
pub(super) fn create_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Writes a new file that is at no moment open to anybody who cannot open `model`.
pub(super) fn write_like(model: &Path, path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = create_private(path)?;
    file.write_all(content)?;
    system::copy_rights(model, &file)
}

/// Puts the content of `stand_in` at `path`, and keeps the owner of a file that is there.
pub(super) fn put(stand_in: &Path, path: &Path) -> io::Result<()> {
    if !system::has_other_owner(stand_in, path) {
        return super::rename::rename(stand_in, path);
    }
    // Only root can give a file away, so a teammate's file is written where it is.
    let (before, after) = (fs::read(path)?, fs::read(stand_in)?);
    let overwrite = |content: &[u8]| {
        let mut file = OpenOptions::new().write(true).open(path)?;
        file.write_all(content)?;
        file.set_len(content.len() as u64)
    };
    overwrite(&after).inspect_err(|_| _ = overwrite(&before))
}

pub(super) use system::give_to_owner_of_folder;

#[cfg(unix)]
mod system {
    use std::{
        fs::{self, File, Permissions},
        io,
        os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown},
        path::Path,
    };

    use xattr::FileExt;

    pub fn copy_rights(model: &Path, file: &File) -> io::Result<()> {
        let wanted = fs::metadata(model)?;
        _ = fchown(file, Some(wanted.uid()), Some(wanted.gid()));
        let got = file.metadata()?;
        if (got.uid(), got.gid()) != (wanted.uid(), wanted.gid()) {
            // With another owner or group, the same mode would let other people in.
            return Ok(());
        }
        // Access lists and labels. The list that a folder hands down may be wider than the model's.
        _ = file.remove_xattr("system.posix_acl_access");
        for name in xattr::list_deref(model).into_iter().flatten() {
            if let Ok(Some(value)) = xattr::get_deref(model, &name) {
                _ = file.set_xattr(&name, &value);
            }
        }
        file.set_permissions(Permissions::from_mode(wanted.mode() & 0o7777))
    }

    pub fn has_other_owner(one: &Path, other: &Path) -> bool {
        let owner = |path: &Path| fs::metadata(path).ok().map(|found| (found.uid(), found.gid()));
        owner(one).zip(owner(other)).is_some_and(|(one, other)| one != other)
    }

    /// What root creates in somebody's app, as it does in a container, must be theirs to edit.
    pub fn give_to_owner_of_folder(path: &Path) {
        let folder = path.parent().and_then(|folder| fs::metadata(folder).ok());
        if let Some((folder, own)) = folder.zip(fs::symlink_metadata(path).ok())
            && own.uid() == 0
            && folder.uid() != 0
        {
            _ = lchown(path, Some(folder.uid()), Some(folder.gid()));
        }
    }
}

/// There, a file takes its rights from its folder.
#[cfg(not(unix))]
mod system {
    use std::{fs::File, io, path::Path};

    pub fn copy_rights(_: &Path, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn has_other_owner(_: &Path, _: &Path) -> bool {
        false
    }

    pub fn give_to_owner_of_folder(_: &Path) {}
}
