//! The app's Docker Compose file: the variables that it gives the app, and the hosts that only its containers know.

use std::{collections::BTreeMap, path::Path, sync::LazyLock};

use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::reading::plain_text;
use crate::text::read_text;

/// Compose takes the first that exists.
const NAMES: [&str; 4] = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
/// The images that run CFML have one of these in their names.
const ENGINES: [&str; 4] = ["commandbox", "lucee", "coldfusion", "boxlang"];

#[derive(Default)]
pub struct Compose {
    pub file: &'static str,
    services: Vec<Service>,
}

#[derive(Default)]
pub struct Service {
    pub name: String,
    /// The other names that containers reach it by.
    aliases: Vec<String>,
    /// From each port inside to the one on this machine.
    pub published: BTreeMap<u16, u16>,
    runs_app: bool,
    pub env_files: Vec<String>,
    pub environment: Vec<(String, String)>,
}

impl Compose {
    /// `variable` gives what the file's placeholders stand for. A file that Compose would refuse holds nothing.
    pub fn read(root: &Path, variable: &dyn Fn(&str) -> Option<String>) -> Self {
        let Some(file) = NAMES.into_iter().find(|name| root.join(name).is_file()) else { return Self::default() };
        let stem = file.split('.').next().unwrap_or_default();
        let mut compose = Self { file, services: Vec::new() };
        for name in [file.to_owned(), format!("{stem}.override.yaml"), format!("{stem}.override.yml")] {
            let mut document = read_text(&root.join(name)).and_then(|text| parse(&text)).unwrap_or_default();
            fill_in(&mut document, variable);
            for (name, declared) in document["services"].as_object().into_iter().flatten() {
                compose.service_named(name).add(declared, variable);
            }
        }
        compose
    }

    fn service_named(&mut self, name: &str) -> &mut Service {
        let position = self.services.iter().position(|service| service.name == name).unwrap_or_else(|| {
            self.services.push(Service { name: name.into(), ..Service::default() });
            self.services.len() - 1
        });
        &mut self.services[position]
    }

    /// The one that is built from the app's folder, mounts it, or runs a CFML engine.
    pub fn app(&self) -> Option<&Service> {
        self.services.iter().find(|service| service.runs_app)
    }

    pub fn service_at(&self, host: &str) -> Option<&Service> {
        let is_it = |name: &String| name.eq_ignore_ascii_case(host);
        self.services.iter().find(|service| is_it(&service.name) || service.aliases.iter().any(is_it))
    }

    pub fn service_publishing(&self, port: u16) -> Option<&Service> {
        self.services.iter().find(|service| service.published.values().any(|published| *published == port))
    }
}

impl Service {
    fn add(&mut self, declared: &Value, variable: &dyn Fn(&str) -> Option<String>) {
        let networks = declared["networks"].as_object().into_iter().flatten();
        let aliases = networks.flat_map(|(_, network)| items(&network["aliases"]));
        let aliases = aliases.chain([&declared["container_name"], &declared["hostname"]]);
        self.aliases.extend(aliases.filter_map(Value::as_str).map(String::from));
        self.published.extend(items(&declared["ports"]).filter_map(ports));

        let is_root = |path: &str| matches!(path.trim_end_matches('/'), "." | "./app");
        let mut mounted =
            items(&declared["volumes"]).filter_map(|volume| short_or(volume, "source")?.split(':').next());
        let image = declared["image"].as_str().unwrap_or_default().to_lowercase();
        self.runs_app |= short_or(&declared["build"], "context").is_some_and(is_root)
            || mounted.any(is_root)
            || ENGINES.iter().any(|engine| image.contains(engine));

        self.env_files.extend(items(&declared["env_file"]).filter_map(|file| short_or(file, "path")).map(String::from));
        self.environment.extend(environment(&declared["environment"], variable));
    }
}

fn parse(text: &str) -> Option<Value> {
    let mut document: serde_yaml_ng::Value = serde_yaml_ng::from_str(text).ok()?;
    document.apply_merge().ok()?;
    Some(as_json(document))
}

/// Without Compose's tags, such as `!override`.
fn as_json(yaml: serde_yaml_ng::Value) -> Value {
    use serde_yaml_ng::Value::{Mapping, Sequence, Tagged};
    match yaml {
        Tagged(tagged) => as_json(tagged.value),
        Sequence(items) => items.into_iter().map(as_json).collect(),
        Mapping(entries) => {
            entries.into_iter().map(|(key, value)| (plain_text(&as_json(key)), as_json(value))).collect()
        }
        scalar => serde_json::to_value(scalar).unwrap_or_default(),
    }
}

/// Those of a list, or the value by itself.
fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter()
}

/// Many settings are either a text or an object that has it under `key`.
fn short_or<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    value.as_str().or(value[key].as_str())
}

/// The port inside and the one outside, from `[ADDRESS:]OUTSIDE:INSIDE[/tcp]` or its long form.
fn ports(declared: &Value) -> Option<(u16, u16)> {
    let Some(short) = declared.as_str() else {
        return Some((plain_text(&declared["target"]).parse().ok()?, plain_text(&declared["published"]).parse().ok()?));
    };
    let mut parts = short.trim_end_matches("/tcp").rsplit(':').map(|part| part.parse().ok());
    Some((parts.next()??, parts.next()??))
}

/// A name without a value passes on that of Compose's caller.
fn environment(declared: &Value, variable: &dyn Fn(&str) -> Option<String>) -> Vec<(String, String)> {
    let passed_on = |name: &str| Some((name.to_owned(), variable(name)?));
    if let Some(entries) = declared.as_object() {
        let entry = |(name, value): (&String, &Value)| match value {
            Value::Null => passed_on(name),
            _ => Some((name.clone(), plain_text(value))),
        };
        return entries.iter().filter_map(entry).collect();
    }
    let entry = |line: &str| match line.split_once('=') {
        Some((name, value)) => Some((name.into(), value.into())),
        None => passed_on(line),
    };
    items(declared).filter_map(Value::as_str).filter_map(entry).collect()
}

fn fill_in(value: &mut Value, variable: &dyn Fn(&str) -> Option<String>) {
    match value {
        Value::String(text) => *text = interpolated(text, variable),
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in(item, variable)),
        Value::Object(entries) => entries.values_mut().for_each(|item| fill_in(item, variable)),
        _ => {}
    }
}

fn interpolated(text: &str, variable: &dyn Fn(&str) -> Option<String>) -> String {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$(?:\$|(?<bare>[A-Za-z_]\w*)|\{(?<name>\w+)(?:(?<colon>:)?(?<sign>[-+?])(?<other>[^}]*))?\})")
            .expect("the pattern is valid")
    });
    let filled = PLACEHOLDER.replace_all(text, |found: &Captures| {
        let part = |name| found.name(name).map(|part| part.as_str());
        let Some(name) = part("name").or(part("bare")) else { return "$".to_owned() };
        let value = variable(name).filter(|value| !value.is_empty() || part("colon").is_none());
        let other = part("other").unwrap_or_default().to_owned();
        match part("sign") {
            Some("-") => value.unwrap_or(other),
            Some("+") => value.map(|_| other).unwrap_or_default(),
            _ => value.unwrap_or_default(),
        }
    });
    filled.into_owned()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn variable(name: &str) -> Option<String> {
        [("SET", "1"), ("EMPTY", "")].iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string())
    }

    #[test]
    fn fills_in_placeholders_as_compose_does() {
        let text = "$SET ${SET} ${NO:-a} ${EMPTY:-b} [${EMPTY-c}] ${SET:+d} [${NO:?say}] $$SET 5$";
        assert_eq!(interpolated(text, &variable), "1 1 a b [] d [] $SET 5$");
    }

    #[test]
    fn reads_the_short_and_the_long_forms_and_the_override() {
        let root = tempfile::tempdir().unwrap();
        let main = "x-shared: &shared\n  A: 1\nservices:\n  db:\n    build: ./docker/db\n    container_name: shop-db\n    \
                    ports: ['127.0.0.1:1543${SET}:5432/tcp', 9000]\n  web:\n    build: {context: ./}\n    \
                    env_file: [{path: a.env}, b.env]\n    environment:\n      <<: *shared\n      SET:\n      NO:\n";
        let extra = "services:\n  db:\n    ports: !override\n      - {target: 81, published: '8081'}\n  \
                     web:\n    environment: [B=x=y]\n";
        fs::write(root.path().join("docker-compose.yml"), format!("\u{feff}{}", main.replace('\n', "\r\n"))).unwrap();
        fs::write(root.path().join("docker-compose.override.yml"), extra).unwrap();

        let compose = Compose::read(root.path(), &variable);
        assert_eq!(compose.service_at("SHOP-DB").unwrap().published, [(5432, 15431), (81, 8081)].into());
        let app = compose.app().unwrap();
        assert_eq!(app.env_files, ["a.env", "b.env"]);
        let mut pairs: Vec<_> = app.environment.iter().map(|(name, value)| format!("{name}={value}")).collect();
        pairs.sort();
        assert_eq!(pairs, ["A=1", "B=x=y", "SET=1"]);
    }
}
