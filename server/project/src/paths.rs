//! What Windows makes of a path.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// The absolute path without links, in the form that people and other programs use: never with Windows' `\\?\`.
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = fs::canonicalize(path)?;
    Ok(real.to_str().and_then(without_verbatim_prefix).map_or(real, PathBuf::from))
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        // A volume without a drive letter has no other name.
        None => (rest.get(1..2) == Some(":")).then(|| rest.into()),
    }
}

/// The part of `path` that this system takes for a device, such as the `aux` of `posts/aux.cfm`.
pub fn device_in(path: &str) -> Option<&str> {
    windows_device_in(path).filter(|_| cfg!(windows))
}

fn windows_device_in(path: &str) -> Option<&str> {
    let mut stems = path.split(['/', '\\']).filter_map(|name| name.split('.').next());
    stems.find(|stem| match stem.trim_end().to_ascii_lowercase().as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => true,
        [kind @ .., b'1'..=b'9'] => kind == b"com" || kind == b"lpt",
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_lose_their_prefix() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\Łódź\blog").unwrap(), r"C:\Łódź\blog");
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\nas\code\blog").unwrap(), r"\\nas\code\blog");
        for path in [r"\\?\Volume{1}\blog", r"C:\blog", "/home/blog"] {
            assert_eq!(without_verbatim_prefix(path), None);
        }
    }

    #[test]
    fn a_device_is_a_whole_name_with_any_extension() {
        for (path, device) in [("posts/aux.cfm", "aux"), ("Con.cfc", "Con"), ("a/LPT3/b", "LPT3"), ("nul.a.b", "nul")] {
            assert_eq!(windows_device_in(path), Some(device));
        }
        for path in ["config/app.cfm", "_aux.cfm", "a.con", "com/example", "com10.cfc", ""] {
            assert_eq!(windows_device_in(path), None, "{path}");
        }
    }
}
