//! Writes the signatures that stand in when an app has no copy of Wheels.
//!
//! `cargo run -p wheels-lsp-wheels --example signatures -- FRAMEWORK_FOLDER server/wheels/src/api/wheels4.json`

use std::{env, error::Error, fs, path::Path};

use serde::Serialize;
use wheels::{Api, ApiFiles};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, framework, output] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("give the folder that holds Wheels' Model.cfc, and the file to write".into());
    };
    let files = ApiFiles::listed_by(|folder| names_in(&Path::new(framework).join(folder)));
    let api = Api::read(&files, &|file| project::text::read(&Path::new(framework).join(file)).ok()).signatures_only();
    if api.functions.is_empty() {
        return Err(format!("{framework} holds no copy of Wheels").into());
    }
    let json =
        format!("{{\"functions\":[\n{}\n],\"settings\":[\n{}\n]}}\n", lines(&api.functions)?, lines(&api.settings)?);
    Ok(fs::write(output, json)?)
}

fn names_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into())
        .collect()
}

/// One item on each line, so that a new release gives a readable diff.
fn lines(items: &[impl Serialize]) -> serde_json::Result<String> {
    Ok(items.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?.join(",\n"))
}
