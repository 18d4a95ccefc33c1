//! The links in the layout's menu.

use std::ops::Range;

use project::{
    plan::Plan,
    text::{TextEdit, indentation, line_start},
};
use registry::Result;

use crate::conventions::Conventions;

const MARKER: &str = "<!--- More links --->";
const FOR_ADMINS: [&str; 2] = ["<cfif signedInAsAdmin()>", "</cfif>"];

pub fn layout(conventions: &Conventions) -> String {
    format!("{}/layout.cfm", conventions.config.views)
}

fn link_start(route: &str) -> String {
    format!("<li>#linkTo(route=\"{route}\", text=")
}

pub fn link(route: &str, text: &str) -> String {
    format!("{}\"{text}\")#</li>", link_start(route))
}

/// A link that only administrators see. It needs the generated sign-in.
pub fn admin_link(route: &str, text: &str) -> String {
    FOR_ADMINS.join(&link(route, text))
}

/// Where either kind of link to this route stands in the layout's text.
pub fn find(layout: &str, route: &str) -> Option<Range<usize>> {
    let start = layout.find(&link_start(route))?;
    let end = start + layout[start..].lines().next()?.find("</li>")? + "</li>".len();
    let [before, after] = FOR_ADMINS;
    let is_for_admins = layout[..start].ends_with(before) && layout[end..].starts_with(after);
    Some(if is_for_admins { start - before.len()..end + after.len() } else { start..end })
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
