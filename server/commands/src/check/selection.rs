//! Which files and rules a command is asked for.

use std::collections::BTreeSet;

use codegen::names::list_items;
use project::Folder;
use rules::Checker;
use wheels::Snapshot;

use crate::{Context, Error, Result};

const TARGETS: [&str; 8] = ["all", "models", "controllers", "views", "migrations", "routes", "config", "tests"];

pub struct Selection {
    pub paths: Vec<String>,
    /// The named files that are not checked, so that a list of changed files can be given as it is.
    pub passed_over: Vec<String>,
    pub is_whole_app: bool,
}

/// The files under these targets or paths. With none, all of them.
pub fn files(context: &Context, snapshot: &Snapshot, checker: &Checker, targets: &[String]) -> Result<Selection> {
    let all = checker.paths();
    let (mut chosen, mut passed_over) = (BTreeSet::new(), Vec::new());
    for target in targets.iter().flat_map(|token| items(context, snapshot, token)) {
        if let Some(folders) = folders(snapshot, target) {
            chosen.extend(all.iter().filter(|file| folders.iter().any(|folder| is_under(file, folder))));
            continue;
        }
        let path = path(context, snapshot, target);
        let files: Vec<_> = all.iter().filter(|file| path.as_ref().is_ok_and(|path| is_under(file, path))).collect();
        let is_file =
            context.caller().directory.join(target).is_file() || path.as_ref().is_ok_and(|it| snapshot.is_file(it));
        if !files.is_empty() {
            chosen.extend(files);
        } else if is_file {
            passed_over.push(target.into());
        } else {
            path?;
            let message = format!("`{target}` holds no CFML of the app's own, so nothing would be checked.");
            let hint = "Name a .cfc or .cfm file, or a folder, outside Wheels, plugins and what `exclude` names.";
            return Err(Error::bad_input(message, hint));
        }
    }
    let is_whole_app = targets.is_empty() || chosen.len() == all.len();
    let paths = if is_whole_app { all } else { chosen.into_iter().cloned().collect() };
    Ok(Selection { paths, passed_over, is_whole_app })
}

fn is_under(file: &str, path: &str) -> bool {
    path.is_empty() || file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn passed_over_note(passed_over: &[String]) -> Option<String> {
    let (which, were) = (project::first_few(passed_over, 1), if passed_over.len() == 1 { "was" } else { "were" });
    (!passed_over.is_empty()).then(|| format!("{which} {were} passed over, as excluded or not the app's own CFML."))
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
    let typed = project::real_path(context.caller().directory.join(target)).ok();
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
