//! Which files and rules a command is asked for.

use codegen::names::list_items;
use project::Folder;
use rules::Checker;
use wheels::Snapshot;

use crate::{Context, Error, Result};

const TARGETS: [&str; 8] = ["all", "models", "controllers", "views", "migrations", "routes", "config", "tests"];

/// The files under these targets or paths. With none, all of them.
pub fn files(context: &Context, snapshot: &Snapshot, checker: &Checker, targets: &[String]) -> Result<Vec<String>> {
    let all = checker.paths();
    let mut chosen = Vec::new();
    for target in targets.iter().flat_map(|token| items(context, snapshot, token)) {
        let named = folders(snapshot, target);
        let prefixes = named.clone().map_or_else(|| path(context, snapshot, target).map(|path| vec![path]), Ok)?;
        let is_under = |file: &&String| {
            prefixes
                .iter()
                .any(|prefix| prefix.is_empty() || *file == prefix || file.starts_with(&format!("{prefix}/")))
        };
        if named.is_none() && !all.iter().any(|file| is_under(&file)) {
            let message = format!("`{target}` holds no CFML of the app's own, so nothing would be checked.");
            return Err(Error::bad_input(
                message,
                "Name a .cfc or .cfm file, or a folder, outside Wheels and plugins.",
            ));
        }
        chosen.extend(all.iter().filter(is_under).cloned());
    }
    chosen.sort();
    chosen.dedup();
    Ok(if targets.is_empty() { all } else { chosen })
}

/// A comma separates targets, unless the whole is the name of a file.
fn items<'a>(context: &Context, snapshot: &Snapshot, token: &'a str) -> Vec<&'a str> {
    let listed: Vec<_> = token.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
    if listed.is_empty() || path(context, snapshot, token).is_ok() { vec![token] } else { listed }
}

fn folders(snapshot: &Snapshot, target: &str) -> Option<Vec<String>> {
    let (app, config) = (snapshot.app(), snapshot.config());
    let conventional = |path: &str| Vec::from_iter(snapshot.find(path));
    Some(match target.to_lowercase().as_str() {
        "all" => vec![String::new()],
        "models" => config.models.clone(),
        "controllers" => config.controllers.clone(),
        "views" => vec![config.views.clone()],
        "migrations" => conventional(app.folder(Folder::Migrations)),
        "routes" => conventional(&app.path_in(Folder::Config, "routes.cfm")),
        "config" => conventional(app.folder(Folder::Config)),
        "tests" => conventional(app.folder(Folder::Tests)),
        _ => return None,
    })
}

/// From the caller's directory if that leads into the app, and otherwise from the app's root.
fn path(context: &Context, snapshot: &Snapshot, target: &str) -> Result<String> {
    let typed = dunce::canonicalize(context.caller().directory.join(target)).ok();
    let found = typed.and_then(|path| snapshot.app().relative(&path)).or_else(|| snapshot.find(target));
    found.ok_or_else(|| Error::unknown("target or path", target, TARGETS))
}

/// Whether a rule is among those named. With none, every rule is.
pub fn rule_filter(tokens: &[String]) -> Result<impl Fn(&str) -> bool> {
    let names = list_items(tokens);
    let known = || rules::all().map(|rule| rule.name);
    if names.is_empty() && !tokens.is_empty() {
        return Err(Error::bad_input(
            "`rules` names no rule.",
            "Give names with commas between them, or leave it out.",
        ));
    }
    match names.iter().find(|name| !known().any(|rule| rule.eq_ignore_ascii_case(name))) {
        Some(unknown) => Err(Error::unknown("rule", unknown, known())),
        None => Ok(move |rule: &str| tokens.is_empty() || names.iter().any(|name| name.eq_ignore_ascii_case(rule))),
    }
}
