//! The jars that CommandBox and the official CLI have put on this machine.

use std::{env, fs, path::PathBuf};

/// Each tool's variable for its folder, its usual folders in the user's, and where jars are inside. `*` is any folder.
const TOOLS: [(&str, &[&str], &[&str]); 2] = [
    ("COMMANDBOX_HOME", &[".CommandBox"], &["lib", "server/*/*/WEB-INF/lib"]),
    ("LUCLI_HOME", &[".wheels", ".lucli"], &["jars", "express/*/lib", "express/*/lib/ext"]),
];

/// Under any name, as each tool has its own.
pub fn files_of_size(bytes: u64) -> impl Iterator<Item = PathBuf> {
    let folders = TOOLS.into_iter().flat_map(|(variable, usual, inside)| {
        let named = env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let homes = named.into_iter().chain(usual.iter().filter_map(|name| Some(env::home_dir()?.join(name))));
        homes.flat_map(move |home| inside.iter().flat_map(move |pattern| matching(home.clone(), pattern)))
    });
    folders.flat_map(entries).filter(move |path| fs::metadata(path).is_ok_and(|file| file.len() == bytes))
}

fn matching(home: PathBuf, pattern: &str) -> Vec<PathBuf> {
    pattern.split('/').fold(vec![home], |folders, part| match part {
        "*" => folders.into_iter().flat_map(entries).collect(),
        name => folders.iter().map(|folder| folder.join(name)).collect(),
    })
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
