//! Java's options for its archive of classes. From Java 25 on it is an AOT cache, whose classes are already linked.

use std::{ffi::OsString, fs, path::Path};

use crate::system::java_path;

const FIRST_WITH_AOT_CACHE: u32 = 25;
/// Smaller objects leave less to allocate and collect. An AOT cache works only with the setting that it was made with.
const COMPACT_OBJECTS: &str = "-XX:+UseCompactObjectHeaders";
const UNLOCK: &str = "-XX:+UnlockDiagnosticVMOptions";

#[derive(Clone, Copy)]
pub struct ClassArchive<'a> {
    pub file: &'a Path,
    /// Whether Java has read all of it and found it whole, which takes it a tenth of a second.
    pub is_verified: bool,
}

/// With these, Java ends at once if the archive is damaged or was made for other files.
pub fn options_to_read(java: &Path, archive: ClassArchive) -> Vec<OsString> {
    // At a random address, Java would have to rewrite most of the archive, and engines could not share its memory.
    let mut options = vec![UNLOCK.into(), "-XX:ArchiveRelocationMode=0".into()];
    if has_aot_cache(java) {
        options.extend([path_option("-XX:AOTCache=", archive.file), "-XX:AOTMode=on".into(), COMPACT_OBJECTS.into()]);
        // Java would begin by compiling each method that the rehearsal compiled, whether or not a job needs it.
        options.push("-XX:-AOTReplayTraining".into());
    } else {
        options.extend([path_option("-XX:SharedArchiveFile=", archive.file), "-Xshare:on".into()]);
    }
    if !archive.is_verified {
        options.push("-XX:+VerifySharedSpaces".into());
    }
    options
}

/// Java writes the archive as it ends.
pub fn options_to_write(java: &Path, archive: &Path) -> Vec<OsString> {
    if !has_aot_cache(java) {
        return vec![path_option("-XX:ArchiveClassesAtExit=", archive)];
    }
    // Machine code would be for this processor, and a bundle runs on others.
    let options = [UNLOCK, "-XX:-AOTAdapterCaching", COMPACT_OBJECTS];
    options.map(OsString::from).into_iter().chain([path_option("-XX:AOTCacheOutput=", archive)]).collect()
}

pub fn path_option(name: &str, path: &Path) -> OsString {
    let mut option = OsString::from(name);
    option.push(java_path(path));
    option
}

/// A `java` that is only a script has no `release` file beside it. The older options work with every version.
fn has_aot_cache(java: &Path) -> bool {
    let release = || fs::read_to_string(java.canonicalize().ok()?.parent()?.with_file_name("release")).ok();
    release().and_then(|text| major_version(&text)).is_some_and(|version| version >= FIRST_WITH_AOT_CACHE)
}

fn major_version(release: &str) -> Option<u32> {
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    version.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
