//! The dependencies in `box.json` that `install` leaves to CommandBox.

use project::{App, Dependency, plan::Plan};

use super::place;

pub fn note_missing(plan: &mut Plan, app: &App, dependencies: &[Dependency]) {
    // No app holds CommandBox's own modules, or an extension of Lucee.
    let is_held_elsewhere =
        |other: &Dependency| other.name.starts_with("commandbox-") || other.wanted.starts_with("lex:");
    let others = dependencies.iter().filter(|other| !other.is_wheels() && !is_held_elsewhere(other));
    let missing: Vec<_> = others.filter(|other| !is_installed(app, other)).map(|other| other.name.as_str()).collect();
    if !missing.is_empty() {
        plan.note(format!("box.json also lists {}, which only `box install` installs.", missing.join(", ")));
    }
}

fn is_installed(app: &App, dependency: &Dependency) -> bool {
    let folder = dependency.folder.as_ref().unwrap_or(&dependency.name);
    // Wheels unpacks a plugin from `NAME-VERSION.zip` beside its folder.
    let (parent, name) = folder.rsplit_once('/').unwrap_or(("", folder));
    let is_its_zip = |file: String| file.starts_with(&format!("{}-", name.to_lowercase())) && file.ends_with(".zip");
    app.find(folder).is_some_and(|folder| place::names_in(app, &folder).next().is_some())
        || app.names_in(parent).iter().any(|file| is_its_zip(file.to_lowercase()))
}
