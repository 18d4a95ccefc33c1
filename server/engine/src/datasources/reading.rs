//! Finds and reads the files that servers are configured with.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{Error, text::read_text};

/// As results name a file.
pub(super) fn shown(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

/// In any letter case.
pub fn file_named(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(fs::read_dir(folder).ok()?.flatten().find(|entry| entry.file_name().eq_ignore_ascii_case(name))?.path())
}

pub fn read_json(path: &Path) -> Result<Value, Error> {
    let text = read_text(path).unwrap_or_default();
    jsonc_parser::parse_to_serde_value(&text, &Default::default()).map_err(|error| Error::ServerConfig {
        path: path.to_owned(),
        line: u32::try_from(error.line_display()).unwrap_or(1),
        cause: error.kind().to_string(),
    })
}

/// CFML tools ignore the case of keys.
pub fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

/// A text without its quotes, or the JSON of anything else.
pub(super) fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
