//! The files beside the code that name its folders: .gitignore, wheels-lsp.toml, and the scripts that build the app.

use project::{has_extension, text::TextEdit};
use regex_lite::Regex;
use syntax::is_one_of;
use toml_edit::{DocumentMut, Value};
use wheels::Options;

use super::{
    moves::{Moves, below},
    review::{Review, line_at},
    workbench::{FRAMEWORK, Workbench},
};
use crate::Result;

const SCRIPT_EXTENSIONS: &[&str] =
    &["js", "mjs", "cjs", "ts", "json", "yml", "yaml", "sh", "bat", "ps1", "xml", "conf"];
/// Those that are rewritten, or that only record what is installed.
const NOT_SCRIPTS: &[&str] = &["box.json", "package-lock.json", project::BASELINE_FILE];

pub fn follow(bench: &mut Workbench, review: &mut Review) -> Result<()> {
    // Otherwise Git would offer uploads and local settings for the next commit.
    if let Some(file) = bench.read(".gitignore") {
        let mut edits = Vec::new();
        let mut start = 0;
        for line in file.text().split_inclusive('\n') {
            let pattern = line.trim_end();
            edits
                .extend(moved(pattern, bench.moves).map(|text| TextEdit { range: start..start + pattern.len(), text }));
            start += line.len();
        }
        bench.edit(".gitignore", &edits)?;
    }
    follow_in_options(bench)?;
    review_scripts(bench, review);
    Ok(())
}

/// A pattern without a slash before its end matches at any depth, so it still does.
fn moved(pattern: &str, moves: &Moves) -> Option<String> {
    let path = pattern.trim_start_matches('!').trim_start_matches('/');
    let marks = &pattern[..pattern.len() - path.len()];
    let is_anchored = marks.contains('/') || path.trim_end_matches('/').contains('/');
    let new = below(path, "wheels").map_or_else(|| moves.apply(path), |rest| format!("{FRAMEWORK}{rest}"));
    (is_anchored && new != path && moves.sources().next().is_some()).then(|| format!("{marks}{new}"))
}

fn follow_in_options(bench: &mut Workbench) -> Result<()> {
    let Some(file) = bench.read(Options::FILE) else { return Ok(()) };
    let Ok(mut document) = file.text().parse::<DocumentMut>() else { return Ok(()) };
    let before = document.to_string();
    let replace = |value: &mut Value, new: Option<String>| {
        if let Some(new) = new {
            let decor = value.decor().clone();
            *value = new.into();
            *value.decor_mut() = decor;
        }
    };
    if let Some(schema) = document.get_mut("schema").and_then(|item| item.as_value_mut()) {
        let old = schema.as_str().unwrap_or_default().trim_start_matches("./").to_owned();
        replace(schema, Some(bench.moves.apply(&old)).filter(|new| *new != old));
    }
    for pattern in
        document.get_mut("exclude").and_then(|item| item.as_array_mut()).into_iter().flat_map(|it| it.iter_mut())
    {
        let new = pattern.as_str().and_then(|old| moved(old, bench.moves));
        replace(pattern, new);
    }
    if document.to_string() == before {
        return Ok(());
    }
    let text = document.to_string().replace("\r\n", "\n");
    bench.edit(Options::FILE, &[TextEdit { range: 0..file.text().len(), text }])
}

fn review_scripts(bench: &Workbench, review: &mut Review) {
    let names: Vec<_> = bench.moves.sources().map(regex_lite::escape).collect();
    let mention = Regex::new(&format!(r"(?:^|[^\w/.-]|\./)({}|rewrite\.cfm)(?:/|\b\s*$)", names.join("|")));
    let Some(mention) = mention.ok().filter(|_| !names.is_empty()) else { return };
    for (path, _) in bench.copied().into_iter().filter(|(new, old)| new == old && is_script(new)) {
        let Some(file) = bench.read(&path) else { continue };
        if let Some(found) = mention.captures(file.text()).and_then(|found| found.get(1)) {
            let (old, line) = (found.as_str(), line_at(file.text(), found.start()));
            review.look(&path, line, format!("This names `{old}`, which has moved. Check the paths in this file."));
        }
    }
}

fn is_script(path: &str) -> bool {
    let is_at_top = !path.contains('/') || path.starts_with(".github/");
    is_at_top
        && !is_one_of(path, NOT_SCRIPTS)
        && (has_extension(path, SCRIPT_EXTENSIONS) || is_one_of(path, &["Dockerfile", "Makefile"]))
}
