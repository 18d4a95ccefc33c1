//! The packages in `vendor/`, and plans that replace or remove one.

use std::{fs, path::Path};

use project::{App, plan::Plan};

use super::{archive::Contents, loading::Manifests, registry::check_name};
use crate::{Code, Error, Result};

/// What its package.json says, which may be nothing. `None` if it is not installed.
pub fn version(app: &App, name: &str) -> Option<String> {
    let manifest = app.read(&format!("vendor/{name}/package.json")).ok()?;
    let json: serde_json::Value = serde_json::from_str(manifest.text()).unwrap_or_default();
    Some(json["version"].as_str().unwrap_or_default().into())
}

pub fn names(app: &App) -> Vec<String> {
    let is_package = |name: &String| check_name(name).is_ok() && version(app, name).is_some();
    app.names_in("vendor").into_iter().filter(is_package).collect()
}

/// Of every folder that Wheels takes for a package.
pub fn manifests(app: &App) -> Manifests {
    let folders = app.names_in("vendor").into_iter();
    let folders = folders.filter(|folder| !folder.starts_with('.') && !folder.eq_ignore_ascii_case("wheels"));
    let manifest = |folder: &str| Some(app.read(&format!("vendor/{folder}/package.json")).ok()?.text().to_owned());
    folders.filter_map(|folder| manifest(&folder).map(|text| (folder, text))).collect()
}

pub fn require(app: &App, name: &str) -> Result<()> {
    if version(app, check_name(name)?).is_some() {
        return Ok(());
    }
    let hint = Error::unknown("package", name, names(app)).hint;
    Err(Error::new(Code::Conflict, format!("{name} is not installed: vendor/{name} has no package.json."), hint))
}

/// Every file now in the package's folder, as paths of the app.
pub fn files(app: &App, name: &str) -> Result<Vec<String>> {
    let folder = format!("vendor/{name}");
    let conflict = |message: String| Error::new(Code::Conflict, message, "Move or remove it yourself.");
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(app.absolute(&folder)).standard_filters(false).build().flatten() {
        let path = app.relative(entry.path()).unwrap_or_default();
        if entry.path().is_symlink() {
            return Err(conflict(format!("{path} is a link, so it was not installed from the registry.")));
        }
        files.extend(entry.path().is_file().then_some(path));
    }
    if !files.is_empty() && version(app, name).is_none() {
        return Err(conflict(format!("{folder} has no package.json, so it is not a package.")));
    }
    files.sort();
    Ok(files)
}

/// Plans to leave exactly `contents` in the package's folder.
pub fn replace(plan: &mut Plan, app: &App, name: &str, contents: &Contents) -> Result<()> {
    let folder = format!("vendor/{name}/");
    let mut kept = Vec::new();
    for (inside, bytes) in &contents.files {
        let path = format!("{folder}{inside}");
        let path = app.find(&path).unwrap_or(path);
        if !fs::read(app.absolute(&path)).is_ok_and(|now| now == *bytes) {
            plan.create(&path, bytes.clone(), true)?;
        }
        kept.push(path);
    }
    files(app, name)?.iter().filter(|path| !kept.contains(path)).try_for_each(|path| plan.delete(path))?;
    contents.left_out.iter().for_each(|inside| plan.skip(&format!("{folder}{inside}"), "not a plain file"));
    Ok(())
}

pub fn remove_empty_folders(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir())).for_each(|it| remove_empty_folders(&it.path()));
    _ = fs::remove_dir(folder);
}
