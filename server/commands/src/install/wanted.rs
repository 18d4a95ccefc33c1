//! Which Wheels an app asks for, and where it wants it.

use project::{App, Dependency};

use super::Range;
use crate::{Code, Error, Result};

const NAME_ONE: &str = "Name a version, as in --wheels=4.0.5.";

pub struct Wanted {
    pub range: Range,
    /// Who says so, as a whole sentence.
    pub reason: String,
    /// Whether it is only told from the app's code, which is no ground for replacing anything.
    pub is_guess: bool,
}

impl Wanted {
    pub fn named(text: &str) -> Result<Self> {
        let range = Range::parse(text).filter(|_| !text.trim().is_empty());
        let hint = "Write one such as 4.0.5, or a range such as ^3.";
        let range = range.ok_or_else(|| Error::bad_input(format!("`{text}` is not a version of Wheels."), hint))?;
        Ok(Self { reason: format!("You asked for {range}."), range, is_guess: false })
    }

    pub fn by(app: &App, dependency: Option<&Dependency>) -> Result<Self> {
        let Some(dependency) = dependency else { return Ok(Self::guessed(app)) };
        match declared_range(dependency) {
            // The newest of all would not run an app that was written for an older one.
            Some(range) if range.is_any() => Ok(Self::guessed(app)),
            Some(range) => Ok(Self { reason: format!("box.json asks for {range}."), range, is_guess: false }),
            None if is_placeholder(&dependency.wanted) => Ok(Self::guessed(app)),
            None => {
                let message = format!("box.json gives an address for {}, instead of a version.", dependency.name);
                Err(Error::new(Code::NoFramework, message, format!("{NAME_ONE} Or run `box install`.")))
            }
        }
    }

    pub fn guessed(app: &App) -> Self {
        let major = app.major_by_code();
        let reason = format!("The app names no version, and its code is written for Wheels {major}.");
        Self { range: Range::of_major(major), reason, is_guess: true }
    }
}

/// `None` for an address or a placeholder.
pub fn declared_range(dependency: &Dependency) -> Option<Range> {
    let wanted = dependency.wanted.trim_start_matches("forgebox:");
    let after_name = wanted.split_once('@').filter(|(name, _)| name.eq_ignore_ascii_case(&dependency.name));
    Range::parse(after_name.map_or(wanted, |(_, range)| range))
}

/// Wheels' templates have these until its build fills them in.
fn is_placeholder(text: &str) -> bool {
    text.contains("@build.") || text.contains("${")
}

/// The folder for Wheels, as a path of the app.
pub fn folder(app: &App, dependency: Option<&Dependency>) -> Result<String> {
    let usual = if app.major_by_code() <= 2 { "wheels" } else { "vendor/wheels" };
    let folder = dependency.and_then(|dependency| dependency.folder.as_deref()).unwrap_or(usual);
    if folder.starts_with('/') || folder.contains(':') || folder.split('/').any(|part| part == "..") {
        let message = format!("box.json puts Wheels in {folder}, which is outside the app.");
        return Err(Error::bad_input(message, format!("Change its entry in `installPaths` to {usual}/.")));
    }
    Ok(app.find(folder).unwrap_or_else(|| folder.into()))
}
