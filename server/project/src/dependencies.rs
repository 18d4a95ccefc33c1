//! What the app's `box.json` depends on.

use serde_json::Value;

/// The names under which Wheels has been published.
const WHEELS: [&str; 4] = ["wheels-core", "cfwheels", "cfwheels-core", "wheels"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dependency {
    pub name: String,
    /// A range of versions, or an address.
    pub wanted: String,
    /// Its entry in `installPaths`, with `/` between its parts and none at the end.
    pub folder: Option<String>,
}

impl Dependency {
    pub(crate) fn parse(json: &str) -> Result<Vec<Self>, String> {
        // CommandBox reads it with Lucee, which allows comments and trailing commas, and ignores the case of keys.
        let manifest: Value =
            jsonc_parser::parse_to_serde_value(json, &Default::default()).map_err(|error| error.to_string())?;
        if !manifest.is_object() && !manifest.is_null() {
            return Err("it is not a JSON object".into());
        }
        let folder = |name| member(member(&manifest, "installPaths")?, name)?.as_str().map(tidy);
        let lists = ["dependencies", "devDependencies"].map(|list| member(&manifest, list));
        let entries = lists.into_iter().flatten().filter_map(Value::as_object).flatten();
        let dependencies = entries.map(|(name, wanted)| Self {
            name: name.clone(),
            wanted: wanted.as_str().map_or_else(|| wanted.to_string(), |text| text.trim().into()),
            folder: folder(name).filter(|folder| !folder.is_empty()),
        });
        Ok(dependencies.collect())
    }

    pub fn is_wheels(&self) -> bool {
        WHEELS.iter().any(|name| name.eq_ignore_ascii_case(&self.name))
    }
}

fn member<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

fn tidy(path: &str) -> String {
    let parts: Vec<_> = path.trim().split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let root = if path.trim().starts_with(['/', '\\']) { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_box_json_as_people_write_it() {
        let json = r#"{ // A comment.
            "DevDependencies": {"testbox": 5},
            "dependencies": {"CFWheels": " ^2.5 ",},
            "installpaths": {"cfwheels": ".\\lib\\wheels\\", "testbox": ""}
        }"#;
        let [wheels, testbox] = &Dependency::parse(json).unwrap()[..] else { panic!() };
        assert_eq!((wheels.is_wheels(), &*wheels.wanted, wheels.folder.as_deref()), (true, "^2.5", Some("lib/wheels")));
        assert_eq!((testbox.is_wheels(), &*testbox.wanted, testbox.folder.as_deref()), (false, "5", None));
        for nothing in ["", "{}", r#"{"dependencies": []}"#] {
            assert_eq!(Dependency::parse(nothing), Ok(Vec::new()));
        }
        assert!(Dependency::parse("[]").is_err() && Dependency::parse(r#"{"dependencies": {"#).is_err());
    }
}
