//! Downloads the Wheels release archive into the per-user folder, once.

use std::{
    env, fs,
    io::{self, Cursor},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha512};

use super::framework::is_wheels_4;
use crate::{Code, Context, Error, Result, download::download, home};

pub const VERSION: &str = "4.0.5";
const RELEASES: &str = "https://github.com/wheels-dev/wheels/releases/download";
const WAY_OUT: &str =
    "Try again, or set WHEELS_FRAMEWORK_PATH to the vendor/wheels folder of a Wheels 4 app or checkout.";

/// The framework's folder. A dry run downloads nothing, so it may not exist then.
pub fn unpacked(context: &Context) -> Result<PathBuf> {
    let folder = home()?.join("frameworks").join(VERSION);
    if is_wheels_4(&folder) || context.is_dry_run() {
        return Ok(folder);
    }
    context.progress(format!("Downloading Wheels {VERSION}"));
    let releases = env::var("WHEELS_LSP_RELEASES_URL").unwrap_or_else(|_| RELEASES.into());
    let url = format!("{}/v{VERSION}/wheels-core-{VERSION}.zip", releases.trim_end_matches('/'));
    let fetch = |url: &str| {
        download(url)
            .map_err(|error| Error::new(Code::NoNetwork, format!("{url} could not be downloaded: {error}."), WAY_OUT))
    };
    let (checksum, archive) = (fetch(&format!("{url}.sha512"))?, fetch(&url)?);

    let digest: String = Sha512::digest(&archive).iter().map(|byte| format!("{byte:02x}")).collect();
    let unusable = |reason: String| Error::new(Code::NoFramework, format!("{url} cannot be used: {reason}."), WAY_OUT);
    if !checksum.to_ascii_lowercase().starts_with(digest.as_bytes()) {
        return Err(unusable("it does not match its published checksum".into()));
    }
    unpack(archive, &folder).map_err(|error| unusable(error.to_string()))?;
    Ok(folder)
}

// Unpacked beside its place and then moved, so that nobody sees half of it.
fn unpack(archive: Vec<u8>, folder: &Path) -> io::Result<()> {
    let parent = folder.parent().unwrap_or(folder);
    fs::create_dir_all(parent)?;
    let draft = tempfile::tempdir_in(parent)?;
    zip::ZipArchive::new(Cursor::new(archive))?.extract(draft.path())?;
    let unpacked = draft.path().join("wheels");
    if !is_wheels_4(&unpacked) {
        return Err(io::Error::other("it holds no Wheels 4"));
    }
    fs::rename(unpacked, folder).or_else(|error| if is_wheels_4(folder) { Ok(()) } else { Err(error) })
}
