//! The `wheels` entry of a client's file, whatever the file's syntax.

use project::text::TextEdit;
use serde_json::Value;

use super::{client::ARGUMENTS, program};

pub const NAME: &str = "wheels";

/// A parsed file. Its edits leave every other byte as it is.
pub trait Document {
    fn entry(&self) -> Option<Value>;
    /// Where the entry starts, or 0.
    fn entry_offset(&self) -> usize;
    /// Adds the entry, or replaces the one that is there.
    fn put(&self, entry: &Value) -> Vec<TextEdit>;
    /// Changes only the program of the entry.
    fn set_program(&self, program: &str) -> Vec<TextEdit>;
    fn remove(&self) -> Vec<TextEdit>;
    /// Whether the file holds nothing but the entry and what comes with it.
    fn holds_nothing_else(&self) -> bool;
}

/// Why a file cannot be used. The reason quotes nothing from it, since it may hold secrets.
#[derive(Debug)]
pub struct Flaw {
    pub offset: usize,
    pub reason: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Owner {
    /// It starts this server, perhaps with arguments and settings that the user added.
    Us {
        program: String,
        arguments: Vec<String>,
    },
    /// The HTTP endpoint of the dev server, which Wheels has deprecated.
    OldEndpoint,
    /// The official CLI's server, which `wheels new` sets up since 4.2.
    Official,
    Other,
}

impl Owner {
    pub fn of(entry: &Value) -> Self {
        let words = [&entry["command"], &entry["args"]]
            .into_iter()
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        let words: Vec<String> = words.filter_map(Value::as_str).map(String::from).collect();
        match words.split_first() {
            Some((first, rest)) if program::is_ours(first) && rest.windows(2).any(|pair| pair == ARGUMENTS) => {
                Self::Us { program: first.clone(), arguments: rest.into() }
            }
            Some((first, rest)) if is_official(first) && rest == ARGUMENTS => Self::Official,
            _ if ["url", "httpUrl"].iter().filter_map(|key| entry[key].as_str()).any(is_old_endpoint) => {
                Self::OldEndpoint
            }
            _ => Self::Other,
        }
    }
}

pub fn is_switched_off(entry: &Value) -> bool {
    entry["enabled"] == false || entry["disabled"] == true
}

fn is_official(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    syntax::is_one_of(name, &["wheels", "wheels.exe", "wheels.cmd", "wheels.bat"])
}

/// Not parsed as a URL, because Wheels shipped it with a literal `{PORT}`.
fn is_old_endpoint(url: &str) -> bool {
    let url = url.to_ascii_lowercase();
    let Some((_, rest)) = url.trim_end_matches('/').split_once("://") else { return false };
    ["localhost", "127.0.0.1"].contains(&rest.split([':', '/']).next().unwrap_or(rest)) && rest.ends_with("/wheels/mcp")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn tells_whose_entry_it_is() {
        for url in ["http://localhost:{PORT}/wheels/mcp", "http://127.0.0.1:60000/wheels/mcp/"] {
            assert_eq!(Owner::of(&json!({ "url": url })), Owner::OldEndpoint);
        }
        for program in ["wheels-lsp", "/home/a/bin/wheels-lsp", r"C:\Users\a\wheels-lsp.EXE"] {
            let us = Owner::Us { program: program.into(), arguments: ARGUMENTS.map(String::from).into() };
            assert_eq!(Owner::of(&json!({ "command": [program, "mcp", "wheels"] })), us);
            assert_eq!(Owner::of(&json!({ "command": program, "args": ARGUMENTS })), us);
        }
        for program in ["wheels", r"C:\scoop\shims\wheels.exe"] {
            assert_eq!(Owner::of(&json!({ "command": program, "args": ARGUMENTS })), Owner::Official);
        }
        for other in [
            json!({ "command": "my-wheels", "args": ARGUMENTS }),
            json!({ "command": "wheels-lsp", "args": ["mcp", "lucee"] }),
            json!({ "url": "https://localhost.example.com/wheels/mcp" }),
            json!("wheels-lsp"),
        ] {
            assert_eq!(Owner::of(&other), Owner::Other, "{other}");
        }
    }
}
