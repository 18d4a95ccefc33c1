//! An app's files as plain text.

use std::{fs, ops::Range, path::Path};

use regex_lite::Regex;

/// Where an app keeps its own code, in either layout.
const FOLDERS: [&str; 8] = ["config", "controllers", "events", "global", "migrator", "models", "services", "views"];

pub struct File {
    pub path: String,
    pub text: String,
    /// The text with spaces in place of comments, styles and browser scripts.
    pub code: String,
}

impl File {
    pub fn is_in(&self, folder: &str) -> bool {
        self.path.trim_start_matches("app/").split('/').next() == Some(folder)
    }

    /// The first group of each match that has one. Letter case is ignored.
    pub fn captures(&self, pattern: &Regex) -> Vec<Range<usize>> {
        pattern
            .captures_iter(&self.code)
            .filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range()))
            .collect()
    }

    pub fn before(&self, offset: usize) -> &str {
        self.code[..offset].trim_end()
    }

    pub fn after(&self, offset: usize) -> &str {
        self.code[offset..].trim_start()
    }

    /// Whether the offset is in a string that starts on its line, and not between two `#`.
    pub fn is_quoted(&self, offset: usize) -> bool {
        let line = self.code[..offset].rsplit('\n').next().unwrap_or_default();
        let is_odd = |sign| line.matches(sign).count() % 2 == 1;
        (is_odd('"') || is_odd('\'')) && !is_odd('#')
    }

    /// Whether the offset is CFML, and neither the text of a page nor that of a string.
    pub fn is_code(&self, offset: usize) -> bool {
        let before = self.code[..offset].to_ascii_lowercase();
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_open = |start: &str, end: &str| before.rfind(start) > before.rfind(end);
        let is_script =
            is_open("<cfscript", "</cfscript") || (self.path.ends_with(".cfc") && !before.contains("<cfcomponent"));
        line.matches('#').count() % 2 == 1 || ((is_script || is_open("<cf", ">")) && !self.is_quoted(offset))
    }

    /// The line's number, and the code around the offset.
    pub fn line_at(&self, offset: usize) -> (usize, &str) {
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1).max(offset.saturating_sub(70));
        let end = self.text[offset..].find(['\r', '\n']).unwrap_or(self.text.len() - offset).min(60) + offset;
        let code = &self.text[self.text.floor_char_boundary(start)..self.text.floor_char_boundary(end)];
        (self.text[..offset].matches('\n').count() + 1, code.trim())
    }
}

pub fn regex(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){pattern}")).unwrap()
}

/// Sorted by path. Files that are not UTF-8 are left out.
pub fn files_of(root: &Path) -> Vec<File> {
    let ignored = regex(r"(?s)<!---.*?--->|\s/\*.*?\*/|\s//[^\n]*|<script.*?</script>|<style.*?</style>");
    let mut folders: Vec<String> = FOLDERS.iter().flat_map(|name| [name.to_string(), format!("app/{name}")]).collect();
    let mut files = Vec::new();
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                folders.push(path);
            } else if let (true, Ok(text)) =
                (path.ends_with(".cfc") || path.ends_with(".cfm"), fs::read_to_string(entry.path()))
            {
                let mut code = text.clone();
                for found in ignored.find_iter(&text) {
                    let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
                    code.replace_range(found.range(), &found.as_str().bytes().map(blank).collect::<String>());
                }
                files.push(File { path, text, code });
            }
        }
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    files
}
