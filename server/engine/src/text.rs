//! Text files.

use std::fs;
use std::path::Path;

/// UTF-8, or whatever a byte order mark says.
pub fn read_text(path: &Path) -> Option<String> {
    Some(encoding_rs::UTF_8.decode(&fs::read(path).ok()?).0.into_owned())
}
