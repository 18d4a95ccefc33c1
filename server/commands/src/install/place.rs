//! Plans to make a folder of the app a copy of Wheels.

use std::{fs, io, path::Path};

use project::{App, plan::Plan};

use crate::{Code, Error, Result};

/// What keeps an empty folder in Git, or what a file manager leaves in it.
const PLACEHOLDERS: [&str; 5] = [".keep", ".gitkeep", ".gitignore", ".DS_Store", "Thumbs.db"];

/// Refuses a folder that is somebody else's to fill.
pub fn require_own(app: &App, folder: &str) -> Result<()> {
    if app.absolute(folder).is_symlink() {
        let message = format!("{folder} is a link, so Wheels is not installed there.");
        return Err(Error::new(Code::Conflict, message, "Point it at the right copy of Wheels, or remove it."));
    }
    let is_its_path =
        |line: &str| line.split_once('=').is_some_and(|(key, to)| key.trim() == "path" && to.trim() == folder);
    if app.read(".gitmodules").is_ok_and(|modules| modules.text().lines().any(is_its_path)) {
        let message = format!("{folder} is a Git submodule, so Git decides its version.");
        return Err(Error::new(Code::Conflict, message, "Run `git submodule update --init`."));
    }
    Ok(())
}

pub fn require_vacant(app: &App, folder: &str) -> Result<()> {
    if app.absolute(folder).is_file() || names_in(app, folder).next().is_some() {
        let message = format!("{folder} is in the way: it holds something that is not a whole copy of Wheels.");
        return Err(Error::new(Code::Conflict, message, "Move or remove it, and try again."));
    }
    Ok(())
}

/// Without the placeholders.
pub fn names_in(app: &App, folder: &str) -> impl Iterator<Item = String> {
    app.names_in(folder).into_iter().filter(|name| !PLACEHOLDERS.contains(&name.as_str()))
}

/// Plans to leave at `path` just what `source` has. Files that are already right stay as they are.
pub fn mirror(plan: &mut Plan, app: &App, source: &Path, path: &str) -> Result<()> {
    let unreadable = |error: io::Error| {
        let message = format!("{} cannot be read: {error}.", source.display());
        Error::new(Code::NoFramework, message, "Nothing was changed. Check its permissions.")
    };
    if source.is_file() {
        let bytes = fs::read(source).map_err(unreadable)?;
        let is_right = fs::read(app.absolute(path)).is_ok_and(|now| now == bytes);
        return if is_right { Ok(()) } else { Ok(plan.create(path, bytes, true)?) };
    }
    if !app.absolute(path).exists() {
        return Ok(plan.copy_folder(source, path)?);
    }
    let entries = fs::read_dir(source).map_err(unreadable)?.flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    let mut kept = Vec::new();
    for name in names {
        let inside = format!("{path}/{name}");
        let inside = app.find(&inside).unwrap_or(inside);
        mirror(plan, app, &source.join(name), &inside)?;
        kept.push(inside);
    }
    let mut others = names_in(app, path).map(|name| format!("{path}/{name}")).filter(|other| !kept.contains(other));
    others.try_for_each(|other| delete(plan, app, &other))
}

pub fn delete(plan: &mut Plan, app: &App, path: &str) -> Result<()> {
    let file = app.absolute(path);
    if file.is_symlink() {
        plan.skip(path, "a link");
    } else if file.is_dir() {
        app.names_in(path).iter().try_for_each(|name| delete(plan, app, &format!("{path}/{name}")))?;
    } else {
        plan.delete(path)?;
    }
    Ok(())
}
