//! Hides secrets in text that did not pass through the driver.

use std::cmp::Reverse;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::datasources::{ServerConfig, Variables};

#[derive(Default, Clone, Deserialize)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// The variables of the app and of this process whose names say that they are secret.
    pub fn of(root: &Path) -> Self {
        Self(Variables::of(root).secrets())
    }

    /// Every value in a file of `NAME=value` lines.
    pub fn add_file(&mut self, path: &Path) {
        self.0.extend(Variables::in_file(path).all().into_values().map(String::from));
    }

    /// The same with the passwords in the app's server files.
    pub fn with_server_files(root: &Path) -> Self {
        let mut secrets = Self::of(root);
        secrets.0.extend(ServerConfig::read(root).into_iter().flat_map(|config| config.secrets));
        secrets
    }

    pub fn add(&mut self, secret: impl Into<String>) {
        self.0.push(secret.into());
    }

    /// In every text that the value holds.
    pub fn redact_value(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.redact(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_value(item)),
            Value::Object(entries) => entries.values_mut().for_each(|item| self.redact_value(item)),
            _ => {}
        }
    }

    pub fn redact(&self, text: &str) -> String {
        let mut secrets: Vec<_> = self.0.iter().filter(|secret| !secret.is_empty()).collect();
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        secrets.into_iter().fold(text.to_owned(), |text, secret| hide(&text, secret))
    }
}

fn hide(text: &str, secret: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut clean, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(secret) {
        let end = start + secret.len();
        // A short password is also part of ordinary words.
        if secret.len() >= 8 || !(text[..start].ends_with(is_word) || text[end..].starts_with(is_word)) {
            clean.extend([&text[done..start], "***"]);
            done = end;
        }
    }
    clean + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hides_long_secrets_anywhere_and_short_ones_as_words() {
        let secrets = Secrets(["root", "", "root-and-more"].map(String::from).into());
        assert_eq!(secrets.redact("root:xroot-and-morex rooted é root"), "***:x***x rooted é ***");
    }
}
