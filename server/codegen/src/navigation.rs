//! The links in the layout's menu.

use project::{
    plan::Plan,
    text::{TextEdit, indentation, line_start},
};
use registry::Result;

use crate::conventions::Conventions;

const MARKER: &str = "<!--- More links --->";

pub fn layout(conventions: &Conventions) -> String {
    format!("{}/layout.cfm", conventions.config.views)
}

/// How the line for a route starts.
pub fn link_start(route: &str) -> String {
    format!("<li>#linkTo(route=\"{route}\", text=")
}

/// Plans to add `line` to the menu. Returns whether the layout has one.
pub fn add(plan: &mut Plan, line: &str, conventions: &Conventions) -> Result<bool> {
    let path = layout(conventions);
    let Ok(file) = plan.read(&path) else { return Ok(false) };
    let text = file.text();
    let Some(marker) = text.find(MARKER) else { return Ok(false) };
    if !text.contains(line) {
        let edit = TextEdit::insert(line_start(text, marker), format!("{}{line}\n", indentation(text, marker)));
        plan.edit(&path, &file, &[edit])?;
    }
    Ok(true)
}
