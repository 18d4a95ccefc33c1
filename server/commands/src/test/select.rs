//! What a filter stands for.

use std::path::Path;

use engine::jobs::run_specs::Selection;
use project::Folder;
use wheels::{
    Snapshot,
    specs::{self, SpecItem, SpecKind},
};

use super::not_run;
use crate::{Error, Result};

pub struct Selected {
    pub path: String,
    pub items: Vec<SpecItem>,
    pub only: Option<Selection>,
    /// Empty for all cases.
    pub titles: Vec<Vec<String>>,
}

/// The inner error says why nothing matched. That is a failed run, where the outer one is a refused command.
pub fn select(saved: &Snapshot, directory: &Path, filter: &str) -> Result<Result<Vec<Selected>, String>> {
    let app = saved.app();
    let (folder, all) = (specs::folder(saved), specs::files(saved));
    let (name, line) = split_line(filter);
    // Nothing outside the app can match, so a path through `..` or a link is safe to resolve.
    let on_disk = project::real_path(directory.join(name)).ok().and_then(|path| app.relative(&path));
    let others;
    let mut paths = matching(&all, &folder, name, on_disk.as_deref());
    if paths.is_empty() && !name.is_empty() {
        others = not_run::files(saved);
        paths = matching(&others, app.folder(Folder::Tests), name, on_disk.as_deref());
    }
    let line_count = |path: &str| saved.source(path).map_or(0, |source| source.text().lines().count());
    let whole = |path: &&String| Selected {
        path: path.to_string(),
        items: saved.source(path).map(|source| specs::items(&source)).unwrap_or_default(),
        only: None,
        titles: Vec::new(),
    };

    Ok(match (&paths[..], line) {
        ([], _) if all.is_empty() => Err(format!("There are no specs in {folder}. `generate test` writes one.")),
        ([], _) => {
            let parts = all.iter().flat_map(|path| without_extension(path).split('/'));
            let hint = match project::nearest(without_extension(name).rsplit(['/', '.']).next().unwrap_or(name), parts)
            {
                Some(nearest) => format!("Did you mean `{nearest}`?"),
                None => format!("Name a folder or a spec under {folder}."),
            };
            Err(format!("No spec matches `{filter}`. {hint}"))
        }
        (paths, None) => Ok(paths.iter().map(whole).collect()),
        ([path], Some(line)) if line == 0 || line as usize > line_count(path) => {
            Err(format!("No spec matches `{filter}`: {path} has no line {line}."))
        }
        ([path], Some(line)) => {
            let file = whole(path);
            let only = specs::item_at(&file.items, line).map(|item| Selection {
                first_line: item.line,
                last_line: item.last_line,
                suite: (item.kind == SpecKind::Suite).then(|| item.title.clone()),
            });
            Ok(vec![Selected { only, ..file }])
        }
        ([first, second, ..], Some(_)) => {
            let message = format!("A line number needs a single file, but `{name}` matches {first} and {second}.");
            return Err(Error::bad_input(message, "Give the spec's path."));
        }
    })
}

/// `path:12`, or `path:12:5` as editors copy it.
fn split_line(filter: &str) -> (&str, Option<u32>) {
    fn split(text: &str) -> Option<(&str, u32)> {
        let (name, number) = text.rsplit_once(':')?;
        Some((name, number.parse().ok()?))
    }
    match split(filter).map(|last| split(last.0).unwrap_or(last)) {
        Some((name, line)) => (name, Some(line)),
        None => (filter, None),
    }
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("cfc")).map_or(path, |(stem, _)| stem)
}

/// One spelling for dotted names and paths of any system.
fn key(name: &str) -> String {
    let parts = without_extension(name).split(['/', '\\', '.']).filter(|part| !part.is_empty());
    parts.map(|part| format!("{}/", part.to_lowercase())).collect()
}

/// Tries the readings of `name` from the most to the least exact, and keeps the first that finds anything.
fn matching<'a>(all: &'a [String], folder: &str, name: &str, on_disk: Option<&str>) -> Vec<&'a String> {
    if name.is_empty() {
        return all.iter().collect();
    }
    let those = |is_meant: &dyn Fn(&str) -> bool| all.iter().filter(|path| is_meant(&key(path))).collect::<Vec<_>>();
    let under = |prefix: String| those(&|path| path.starts_with(&prefix));
    let mut readings = vec![on_disk.map(|path| under(key(path))).unwrap_or_default()];
    let wanted = key(name);
    if !wanted.is_empty() && !name.contains("..") {
        let stem = wanted.trim_end_matches('/');
        readings.extend([
            under(wanted.clone()),
            under(key(folder) + &wanted),
            those(&|path| path.contains(&format!("/{wanted}"))),
            those(&|path| ["spec", "test"].iter().any(|suffix| path.ends_with(&format!("/{stem}{suffix}/")))),
        ]);
    }
    readings.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn found(name: &str) -> Vec<usize> {
        let all = ["models/PostSpec", "models/PostTagSpec", "modelsOld/UserTest", "controllers/admin/PostSpec"];
        let all = all.map(|name| format!("tests/specs/{name}.cfc"));
        matching(&all, "tests/specs", name, None)
            .iter()
            .map(|path| all.iter().position(|it| it == *path).unwrap())
            .collect()
    }

    #[test]
    fn reads_folders_names_and_paths() {
        for folder in
            ["models", "Models/", "tests.specs.models", "specs.models", "tests\\specs\\models", "./tests/specs/models"]
        {
            assert_eq!(found(folder), [0, 1], "{folder}");
        }
        for spec in ["models.PostSpec", "models/Post", "tests/specs/models/postspec.CFC"] {
            assert_eq!(found(spec), [0], "{spec}");
        }
        assert_eq!((found("PostSpec"), found("User"), found("admin")), (vec![0, 3], vec![2], vec![3]));
        assert_eq!(found("").len(), 4);
    }

    #[test]
    fn a_part_of_a_name_matches_nothing() {
        for name in ["model", "Pos", "Spec", "../models", "/", "..."] {
            assert_eq!(found(name), [0; 0], "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_reported_place_selects_its_file(path in r"(C:)?([a-zA-Zé _-]{1,6}/){1,3}[A-Za-z]{1,6}Spec\.cfc", line in 1..9999u32) {
            for filter in [format!("{path}:{line}"), format!("{path}:{line}:7")] {
                prop_assert_eq!(split_line(&filter), (&*path, Some(line)));
            }
            let all = [path.clone()];
            prop_assert_eq!(matching(&all, "tests/specs", &path, None), [&path]);
        }
    }
}
