//! Test files that a run passes over unless they are named, such as RocketUnit's beside `tests/specs`.

use project::Folder;
use wheels::{
    Snapshot,
    specs::{self, SpecKind},
};

use crate::counted;

const MOST_NAMED: usize = 3;

/// Components with cases, outside the runner's folder or under a name that it does not pick up.
pub fn files(saved: &Snapshot) -> Vec<String> {
    // By Wheels' convention, folders such as `_assets` hold what the tests use.
    let is_asset = |path: &str| path.split('/').any(|part| part.starts_with('_'));
    let has_cases = |path: &str| {
        saved.source(path).is_some_and(|source| specs::items(&source).iter().any(|item| item.kind == SpecKind::Case))
    };
    let mut all = saved.files_under(saved.app().folder(Folder::Tests));
    all.retain(|path| path.to_lowercase().ends_with(".cfc") && !is_asset(path) && !specs::is_spec_file(saved, path));
    all.retain(|path| has_cases(path) && extends_something(saved, path));
    all
}

/// A helper with a function such as `testData()` does not.
fn extends_something(saved: &Snapshot, path: &str) -> bool {
    saved.source(path).is_some_and(|source| source.component().is_some_and(|it| it.extends().is_some()))
}

pub fn in_words(saved: &Snapshot, files: &[String]) -> Option<String> {
    let first = files.first()?;
    let is_rocket_unit = |path: &String| {
        saved
            .source(path)
            .is_some_and(|source| source.root().calls().any(|call| call.name().eq_ignore_ascii_case("assert")))
    };
    let kind = if files.iter().any(is_rocket_unit) { "RocketUnit test file" } else { "test file" };
    Some(format!(
        "Not run: {} ({}). Wheels' runner takes only *Spec*.cfc and *Test*.cfc under {}. To run others, name them or \
         their folder, as in `wheels-lsp test {first}`.",
        counted(files.len(), kind),
        project::first_few(files, MOST_NAMED),
        specs::folder(saved),
    ))
}
