//! Judges the arguments of an entry by reading them. They come from the project, so they are never run.

use std::path::Path;

use super::client::{ARGUMENTS, WORKSPACE_FOLDER};

/// The folder of drop-in tools that the arguments name, if any. The error is the cause and the way out.
pub fn check<'a>(arguments: &'a [String], root: &Path) -> Result<Option<&'a str>, String> {
    let mut expected = ARGUMENTS.into_iter().peekable();
    let mut words = arguments.iter().map(String::as_str);
    let (mut app, mut tools) = (None, None);
    while let Some(word) = words.next() {
        if expected.next_if_eq(&word).is_some() {
            continue;
        }
        let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let folder = match name {
            "--root" => &mut app,
            "--tools" if expected.peek().is_none() => &mut tools,
            _ if name.starts_with("--") => return Err(format!("it has the argument `{name}`. Take it out.")),
            // Not quoted, because it could be a secret.
            _ => return Err("it has an argument besides `mcp wheels`, `--root` and `--tools`. Take it out.".into()),
        };
        let value = attached.or_else(|| words.next().filter(|value| !value.starts_with('-')));
        let value = value.filter(|value| !value.is_empty());
        if folder.replace(value.ok_or_else(|| format!("its `{name}` names no folder. Add one."))?).is_some() {
            return Err(format!("it has `{name}` twice. Take one out."));
        }
    }
    let expand = |folder: &str| folder.replace(WORKSPACE_FOLDER, &root.to_string_lossy());
    let app = root.join(app.map(expand).unwrap_or_default());
    for (name, folder) in [("--root", Some(app.clone())), ("--tools", tools.map(|folder| expand(folder).into()))] {
        let Some(folder) = folder else { continue };
        // Only the client knows what its other variables stand for.
        let has_variable = [&folder, &app].iter().any(|path| {
            let own_part = path.strip_prefix(root).unwrap_or(path);
            own_part.to_string_lossy().contains(['$', '{', '%', '~'])
        });
        if !has_variable && !root.join(&folder).is_dir() && !app.join(&folder).is_dir() {
            return Err(format!("its `{name}` names a folder that is missing. Correct it."));
        }
    }
    Ok(tools)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_only_what_serves_a_client() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir(root.path().join("tools")).unwrap();
        let check = |line: &str| {
            let words: Vec<_> = line.split(' ').map(String::from).collect();
            check(&words, root.path()).map(|tools| tools.map(String::from))
        };
        for line in
            ["mcp wheels", "--root . mcp wheels", "mcp wheels --root=${workspaceFolder}", "mcp wheels --root ${X}"]
        {
            assert_eq!(check(line), Ok(None), "{line}");
        }
        for folder in ["tools", "${workspaceFolder}/tools", "{env:TOOLS}"] {
            assert_eq!(check(&format!("mcp wheels --tools {folder}")), Ok(Some(folder.into())));
        }
        for (line, cause) in [
            ("mcp wheels --once tools/list", "`--once`"),
            ("mcp wheels --once=tools/list", "`--once`"),
            ("destroy Post -- mcp wheels", "an argument besides"),
            ("mcp wheels mcp wheels", "an argument besides"),
            ("mcp wheels --root", "names no folder"),
            ("mcp wheels --root --once", "names no folder"),
            ("mcp wheels --root . --root .", "twice"),
            ("mcp wheels --tools absent", "`--tools` names a folder that is missing"),
            ("mcp wheels --root absent", "`--root` names a folder that is missing"),
        ] {
            assert!(check(line).is_err_and(|error| error.contains(cause)), "{line}");
        }
    }
}
