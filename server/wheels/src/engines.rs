//! Which CFML engines the app says that it runs on.

use std::sync::Arc;

use serde_json::Value;
use syntax::is_one_of;

use super::Snapshot;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Vendor {
    Lucee,
    Adobe,
    BoxLang,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Engine {
    pub vendor: Vendor,
    /// Such as 6, 11 or 2025. `u32::MAX` where none is named, which gives the newest.
    pub major: u32,
}

/// Empty when nothing says. An app may keep a server's settings for each of several engines.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Engines(pub Vec<Engine>);

impl Engines {
    pub fn includes(&self, vendor: Vendor) -> bool {
        self.majors_of(vendor).next().is_some()
    }

    /// Whether the app names its engines, and this is not among them.
    pub fn excludes(&self, vendor: Vendor) -> bool {
        !self.0.is_empty() && !self.includes(vendor)
    }

    pub fn majors_of(&self, vendor: Vendor) -> impl Iterator<Item = u32> {
        self.0.iter().filter(move |engine| engine.vendor == vendor).map(|engine| engine.major)
    }
}

/// Searched, with their direct subfolders, when the app's top names no engine.
const DEPLOYMENT_FOLDERS: &[&str] = &["deploy", "docker", "build"];

const CONTAINER_FILES: &[&str] = &["Dockerfile", "docker-compose.yml", "docker-compose.yaml", "compose.yaml"];

impl Snapshot {
    pub fn engines(&self) -> Arc<Engines> {
        self.derive_stable("", |snapshot, _| {
            let mut engines = snapshot.engines_in("");
            if engines.is_empty() {
                for folder in DEPLOYMENT_FOLDERS.iter().filter_map(|folder| snapshot.find(folder)) {
                    let below = snapshot.names_in(&folder).into_iter().map(|name| format!("{folder}/{name}/"));
                    engines.extend(below.chain([format!("{folder}/")]).flat_map(|folder| snapshot.engines_in(&folder)));
                }
            }
            Engines(engines)
        })
    }

    /// `folder` is empty or ends in a slash.
    fn engines_in(&self, folder: &str) -> Vec<Engine> {
        let mut engines = Vec::new();
        for name in self.names_in(folder.trim_end_matches('/')) {
            let file = || self.source(&format!("{folder}{name}"));
            if name == "lucee.json" {
                engines.push(Engine { vendor: Vendor::Lucee, major: u32::MAX });
            } else if is_commandbox_server(&name) {
                engines.extend(file().and_then(|file| of_commandbox_server(file.text())));
            } else if is_one_of(&name, CONTAINER_FILES) {
                engines.extend(file().and_then(|file| of_container(file.text())));
            }
        }
        engines
    }
}

/// CommandBox reads `server.json`, and `server-NAME.json` for a named server.
fn is_commandbox_server(file: &str) -> bool {
    file == "server.json" || (file.starts_with("server-") && file.ends_with(".json"))
}

fn of_commandbox_server(text: &str) -> Option<Engine> {
    let json: Value = serde_json::from_str(text).ok()?;
    let app = json["app"].as_object();
    let named = app.into_iter().flatten().find(|(key, _)| key.eq_ignore_ascii_case("cfengine"));
    // Lucee is CommandBox's default.
    first_named(named.map_or(Some("lucee"), |(_, engine)| engine.as_str())?)
}

fn of_container(text: &str) -> Option<Engine> {
    let names_image = |line: &&str| {
        let first = line.split_whitespace().next().unwrap_or_default();
        is_one_of(first, &["FROM", "image:"])
    };
    text.lines().filter(names_image).find_map(first_named)
}

/// Reads `adobe@2023.0.1`, `${ENGINE:lucee@6}`, `commandbox:adobe2021` and `adobecoldfusion/coldfusion2025`.
fn first_named(text: &str) -> Option<Engine> {
    let mut words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let (vendor, digits) = words.find_map(|word| {
        let (name, digits) = word.split_at(word.find(|letter: char| letter.is_ascii_digit()).unwrap_or(word.len()));
        let vendor = match name.to_ascii_lowercase().as_str() {
            "lucee" | "railo" => Vendor::Lucee,
            "adobe" | "coldfusion" => Vendor::Adobe,
            "boxlang" => Vendor::BoxLang,
            _ => return None,
        };
        Some((vendor, digits))
    })?;
    let major = digits.parse().ok().or_else(|| words.next()?.parse().ok());
    Some(Engine { vendor, major: major.unwrap_or(u32::MAX) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_engine_of_a_server_or_an_image() {
        let engine = |vendor, major| Some(Engine { vendor, major });
        let server = |name: &str| of_commandbox_server(&format!(r#"{{"app": {{"cfEngine": "{name}"}}}}"#));
        assert_eq!(server("adobe@2023.0.1+330480"), engine(Vendor::Adobe, 2023));
        assert_eq!(server("${ENGINE:lucee@6}"), engine(Vendor::Lucee, 6));
        assert_eq!(server("adobe"), engine(Vendor::Adobe, u32::MAX));
        assert_eq!(server("${ENGINE}"), None);
        assert_eq!(of_commandbox_server(r#"{"name": "adobe-fan-club"}"#), engine(Vendor::Lucee, u32::MAX));
        assert_eq!(
            of_container("# not lucee\nFROM adobecoldfusion/coldfusion2021:latest"),
            engine(Vendor::Adobe, 2021)
        );
    }
}
