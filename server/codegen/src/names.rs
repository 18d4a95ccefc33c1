//! Checks names before they become paths or code.

use project::inflect::capitalize;
use registry::{Error, Result};

/// For editors to check input with.
pub const IDENTIFIER_PATTERN: &str = r"^[A-Za-z]\w*$";
pub const COMPONENT_PATTERN: &str = r"^[A-Za-z]\w*([./][A-Za-z]\w*)*$";

const SCOPES: &[&str] = &["application", "cgi", "cookie", "form", "request", "server", "session", "url"];

const KEYWORDS: &str = "abort and break case catch class component contains continue default do else eq equal false \
    final finally for function if import in include interface is lock new not null or param property return static \
    switch thread throw transaction true try var while";

/// Whether script CFML may read `name` as part of the language.
pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.split(' ').any(|word| word.eq_ignore_ascii_case(name))
}

/// `what` is the kind of thing with its article, as in "a model".
pub fn identifier<'a>(what: &str, name: &'a str) -> Result<&'a str> {
    if project::is_identifier(name) {
        return Ok(name);
    }
    Err(Error::bad_input(
        format!("`{name}` cannot be the name of {what}."),
        "Use a letter, then letters, digits or `_`.",
    ))
}

/// Refuses `name` if it is one of `names`. `owner` says whose it is.
pub fn not_among(what: &str, name: &str, names: &[&str], owner: &str) -> Result<()> {
    if names.iter().any(|other| other.eq_ignore_ascii_case(name)) { Err(taken(what, name, owner)) } else { Ok(()) }
}

pub fn taken(what: &str, name: &str, owner: &str) -> Error {
    Error::bad_input(format!("`{name}` cannot be the name of {what}: it is {owner}."), "Choose another name.")
}

/// The items of tokens that may each hold a list, without repeats.
pub fn list_items(tokens: &[String]) -> Vec<&str> {
    let mut items: Vec<&str> = Vec::new();
    for item in tokens.iter().flat_map(|token| token.split([',', ' '])) {
        if !item.is_empty() && !items.iter().any(|earlier| earlier.eq_ignore_ascii_case(item)) {
            items.push(item);
        }
    }
    items
}

pub fn model(name: &str) -> Result<String> {
    not_among("a model", name, &["Model", "Wheels"], "a base component")?;
    not_among("a model", name, SCOPES, "a CFML scope")?;
    identifier("a model", name).map(capitalize)
}

/// A controller or model that may lie in folders, typed as `admin/Posts` or `admin.posts`.
pub struct ComponentName {
    pub folders: Vec<String>,
    /// Capitalised.
    pub name: String,
}

impl ComponentName {
    pub fn parse(what: &str, text: &str) -> Result<Self> {
        let mut parts: Vec<&str> = text.strip_suffix(".cfc").unwrap_or(text).split(['/', '.']).collect();
        if !parts.iter().all(|part| project::is_identifier(part)) {
            let hint = "Use a letter, then letters, digits or `_`. Folders may come first, as in admin/Posts.";
            return Err(Error::bad_input(format!("`{text}` cannot be the name of {what}."), hint));
        }
        let name = capitalize(parts.pop().unwrap_or_default());
        Ok(Self { folders: parts.iter().map(|folder| folder.to_lowercase()).collect(), name })
    }

    pub fn controller(text: &str) -> Result<Self> {
        let controller = Self::parse("a controller", text)?;
        not_among("a controller", &controller.name, &["Controller", "Wheels"], "a base component")?;
        not_among("a controller", &controller.name, &["Application"], "the engine's own component")?;
        Ok(controller)
    }

    /// `admin/Posts`.
    pub fn path(&self) -> String {
        self.folders.iter().map(|folder| format!("{folder}/")).collect::<String>() + &self.name
    }

    /// `admin.Posts`, as Wheels names it.
    pub fn dotted(&self) -> String {
        self.path().replace('/', ".")
    }
}

/// `OrderItems` and `order_items` become `Order items`.
pub fn humanized(name: &str) -> String {
    capitalize(
        project::inflect::hyphenize(name)
            .replace(['-', '_'], " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .as_str(),
    )
}
