//! Between paths and URIs. Some editors compare URIs as text, so a file's URI starts as the editor spelt its folder.

use std::{
    path::{Path, PathBuf},
    sync::{PoisonError, RwLock},
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tower_lsp_server::ls_types::Uri;
use url::Url;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The real path of each folder that the editor has named, with its URI. A process serves one editor.
static FOLDERS: RwLock<Vec<(PathBuf, String)>> = RwLock::new(Vec::new());

/// `None` for what is no file, such as `untitled:`.
pub fn path(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// The path of a workspace folder. Its URI may differ from ours by the drive's letter case, a link or a mapped drive.
pub fn adopt_folder(uri: &Uri) -> Option<PathBuf> {
    let folder = path(uri)?;
    let real = project::real_path(&folder).unwrap_or_else(|_| folder.clone());
    FOLDERS.write().unwrap_or_else(PoisonError::into_inner).push((real, uri.as_str().into()));
    Some(folder)
}

pub fn uri(path: &Path) -> Option<Uri> {
    let folders = FOLDERS.read().unwrap_or_else(PoisonError::into_inner);
    let holders = folders.iter().filter(|(folder, _)| path.starts_with(folder));
    match holders.max_by_key(|(folder, _)| folder.components().count()) {
        Some((folder, start)) => below(start, path.strip_prefix(folder).ok()?),
        None => {
            let top = path.ancestors().last()?;
            below(Url::from_directory_path(top).ok()?.as_str(), path.strip_prefix(top).ok()?)
        }
    }
}

fn below(folder: &str, inside: &Path) -> Option<Uri> {
    let mut uri = folder.strip_suffix('/').unwrap_or(folder).to_owned();
    for name in inside {
        uri.push('/');
        uri.extend(utf8_percent_encode(&name.to_string_lossy(), RESERVED));
    }
    uri.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_comes_back_from_its_uri() {
        let paths: &[_] = if cfg!(windows) {
            &[(r"Q:\a b\[é].cfm", "file:///Q:/a%20b/%5B%C3%A9%5D.cfm"), (r"\\nas\code\a.cfm", "file://nas/code/a.cfm")]
        } else {
            &[("/a b/[é].cfm", "file:///a%20b/%5B%C3%A9%5D.cfm"), ("/a#b/%41?.cfm", "file:///a%23b/%2541%3F.cfm")]
        };
        for (file, expected) in paths {
            let made = uri(Path::new(file)).unwrap();
            assert_eq!((made.as_str(), path(&made).unwrap().as_path()), (*expected, Path::new(file)));
        }
    }

    #[test]
    fn a_file_is_spelt_as_the_editor_spelt_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        let real = project::real_path(folder.path()).unwrap();
        let usual = Url::from_directory_path(&real).unwrap();
        let own = usual.as_str().replacen("file://", "file://localhost", 1);
        adopt_folder(&own.parse().unwrap()).unwrap();
        assert_eq!(uri(&real.join("app/a b.cfm")).unwrap().as_str(), format!("{own}app/a%20b.cfm"));
    }
}
