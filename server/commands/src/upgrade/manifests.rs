//! The files that tell a server and CommandBox where the app and Wheels are.

use jsonc_parser::cst::{CstObject, CstObjectProp, CstRootNode};
use project::{Dependency, text::TextEdit};
use syntax::is_one_of;

use super::{
    moves::{Moves, REWRITE_RULES},
    review::{Review, line_at},
    workbench::{FRAMEWORK, Workbench},
};
use crate::{Result, journey::Journey};

const PACKAGE: &str = "wheels-core";
/// The oldest major version of each engine that Wheels 4 runs on.
const ENGINES: [(&str, u32); 3] = [("lucee", 5), ("adobe", 2018), ("railo", u32::MAX)];

pub fn update(bench: &mut Workbench, journey: &Journey, review: &mut Review) -> Result<()> {
    let (app, moves) = (bench.app()?, bench.moves);
    let has_new_web_root = moves.pairs().any(|(_, new)| new == "app/controllers" || new == "app/views");
    let is_server = |name: &&String| name.to_lowercase().starts_with("server") && name.ends_with(".json");
    let names = app.names_in("");
    let servers: Vec<_> = names.iter().filter(is_server).collect();
    for path in &servers {
        edit_json(bench, path, review, |root| move_web_root(root, moves))?;
        review_engine(bench, path, review);
    }
    if has_new_web_root {
        edit_json(bench, "lucee.json", review, |root| set(root, "webroot", "./public"))?;
        let reason = "The web root is now public/. Point each web server at it, and no longer at the folder above it.";
        review.look("public/index.cfm", 1, reason);
    }
    let declared = app.dependencies().unwrap_or_default().into_iter().find(Dependency::is_wheels);
    if let Some((path, old)) = app.find("box.json").zip(declared) {
        edit_json(bench, &path, review, |root| depend_on(root, &old.name, &format!("^{}", journey.to)))?;
    }
    Ok(())
}

/// Wheels 3 sends every address to index.cfm.
pub fn mend_rewrite_rules(bench: &mut Workbench) -> Result<()> {
    const OLD: &str = "rewrite.cfm";
    let has_rules =
        |path: &str| is_one_of(path.rsplit('/').next().unwrap_or(path), REWRITE_RULES) || path == "rewrite.config";
    for (path, _) in bench.copied().into_iter().filter(|(path, _)| has_rules(path)) {
        let text = bench.read(&path).map(|file| file.text().to_ascii_lowercase()).unwrap_or_default();
        let rename = |(at, old): (usize, &str)| TextEdit {
            range: at..at + "rewrite".len().min(old.len()),
            text: "index".into(),
        };
        let edits: Vec<_> = text.match_indices(OLD).chain(text.match_indices("rewrite\\.cfm")).map(rename).collect();
        bench.edit(&path, &edits)?;
    }
    Ok(())
}

/// Comments, order and indentation stay as they are.
fn edit_json(bench: &mut Workbench, path: &str, review: &mut Review, change: impl FnOnce(&CstObject)) -> Result<()> {
    let Some(file) = bench.read(path) else { return Ok(()) };
    let document = CstRootNode::parse(file.text(), &Default::default()).ok();
    let Some((document, root)) = document.as_ref().and_then(|it| Some((it, it.object_value()?))) else {
        review.must(path, 1, "This is not a JSON object, so it was not changed. Its web root must be public/.");
        return Ok(());
    };
    change(&root);
    let text = document.to_string();
    if text == file.text() {
        return Ok(());
    }
    bench.edit(path, &[TextEdit { range: 0..file.text().len(), text: text.replace("\r\n", "\n") }])
}

/// CommandBox ignores the case of keys.
fn member(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().find(|it| it.decoded_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
}

fn text_of(object: &CstObject, name: &str) -> Option<String> {
    member(object, name)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn object_in(object: &CstObject, name: &str) -> CstObject {
    member(object, name).map_or_else(|| object.object_value_or_set(name), |found| found.object_value_or_set())
}

fn set(object: &CstObject, name: &str, text: &str) {
    match member(object, name) {
        Some(found) => found.set_value(text.into()),
        None => _ = object.append(name, text.into()),
    }
}

fn move_web_root(root: &CstObject, moves: &Moves) {
    let web = object_in(root, "web");
    if text_of(&web, "webroot").is_none_or(|folder| folder.trim_matches(['.', '/']).is_empty()) {
        set(&web, "webroot", "public");
    }
    let rewrites = member(&web, "rewrites").and_then(|found| found.object_value());
    if let Some((rewrites, rules)) = rewrites.as_ref().and_then(|it| Some((it, text_of(it, "config")?))) {
        let moved = moves.apply(rules.trim_start_matches("./"));
        if moved != rules.trim_start_matches("./") {
            set(rewrites, "config", &moved);
        }
    }
}

fn depend_on(root: &CstObject, old_name: &str, range: &str) {
    let (dependencies, folders) = (object_in(root, "dependencies"), object_in(root, "installPaths"));
    set(&dependencies, PACKAGE, range);
    set(&folders, PACKAGE, &format!("{FRAMEWORK}/"));
    for list in [&dependencies, &folders].into_iter().filter(|_| !old_name.eq_ignore_ascii_case(PACKAGE)) {
        member(list, old_name).into_iter().for_each(CstObjectProp::remove);
    }
}

fn review_engine(bench: &Workbench, path: &str, review: &mut Review) {
    let text = bench.read(path).map(|file| file.text().to_ascii_lowercase()).unwrap_or_default();
    for (engine, oldest) in ENGINES {
        let Some(at) = text.find(&format!("\"{engine}@")) else { continue };
        let version = text[at + engine.len() + 2..].split(|letter: char| !letter.is_ascii_digit()).next();
        if version.and_then(|major| major.parse::<u32>().ok()).is_some_and(|major| major < oldest) {
            review.must(path, line_at(&text, at), "Wheels 4 needs Lucee 5 or Adobe ColdFusion 2018, or a later one.");
        }
    }
}
