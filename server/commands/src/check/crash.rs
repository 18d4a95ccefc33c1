//! What the commands say of the files whose check panicked.

use rules::Checked;

use crate::{Code, Error, Result};

pub const PLEASE_REPORT: &str = "Please report it, with the file if you can.";

pub fn crashed(files: &[Checked]) -> Vec<String> {
    files.iter().filter(|file| file.has_crashed()).map(|file| file.source.path.to_string()).collect()
}

pub fn crash_message(paths: &[String]) -> Option<String> {
    (!paths.is_empty()).then(|| format!("wheels-lsp hit a bug, and could not check {}.", project::first_few(paths, 1)))
}

/// For what writes: neither a fix nor a baseline can be trusted while a file's findings are unknown.
pub fn refuse_crashes(files: Vec<Checked>) -> Result<Vec<Checked>> {
    match crash_message(&crashed(&files)) {
        Some(message) => Err(Error::new(Code::Internal, message, format!("Nothing was changed. {PLEASE_REPORT}"))),
        None => Ok(files),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_mended_beside_a_crash() {
        let error = refuse_crashes(vec![Checked::crash("a.cfm"), Checked::crash("b.cfm")]).err().unwrap();
        assert_eq!(error.code, Code::Internal);
        assert_eq!(error.message, "wheels-lsp hit a bug, and could not check a.cfm and 1 more.");
    }
}
