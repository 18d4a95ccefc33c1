//! What a file's name says of its kind.

/// In any letter case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| syntax::is_one_of(extension, extensions))
}

/// Whether it is a component or a template, which are the files that are parsed.
pub fn is_source(path: &str) -> bool {
    has_extension(path, &["cfc", "cfm"])
}
