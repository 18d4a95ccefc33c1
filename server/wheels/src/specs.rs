//! Spec files, and the suites and cases in them.

use project::Folder;
use syntax::{Call, File, Kind, Node, Span};

use crate::{Snapshot, Subject};

const SUITE_CALLS: &[&str] = &["describe", "feature", "story", "scenario", "given", "when"];
const CASE_CALLS: &[&str] = &["it", "test", "then"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SpecKind {
    Suite,
    Case,
}

/// Lines start at 1.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SpecItem {
    pub kind: SpecKind,
    /// As written, where it is computed.
    pub title: String,
    /// Of `describe`, `it` or the test function's name.
    pub name_span: Span,
    pub line: u32,
    pub last_line: u32,
    /// Where the closure or function starts, which is the line that the running engine knows it by.
    pub body_line: u32,
    /// The index of the enclosing suite.
    pub parent: Option<usize>,
}

/// The folder that the test runner searches.
pub fn folder(snapshot: &Snapshot) -> String {
    let app = snapshot.app();
    let specs = app.path_in(Folder::Tests, "specs");
    snapshot.find(&specs).unwrap_or(if snapshot.installation().major >= 3 {
        specs
    } else {
        app.folder(Folder::Tests).into()
    })
}

/// Whether the test runner would pick up the file at `path`.
pub fn is_spec_file(snapshot: &Snapshot, path: &str) -> bool {
    is_spec_in(&folder(snapshot), path)
}

fn is_spec_in(folder: &str, path: &str) -> bool {
    let Some(inside) = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')) else { return false };
    let inside = inside.to_ascii_lowercase();
    let name = inside.rsplit('/').next().unwrap_or_default();
    // RocketUnit, in `tests/` itself, takes every component but the base class and those under a `_` name.
    let is_picked = match folder.contains('/') {
        true => name.contains("spec") || name.contains("test"),
        false => inside != "test.cfc" && !inside.split('/').any(|part| part.starts_with('_')),
    };
    is_picked && name.ends_with(".cfc") && !name.starts_with('.')
}

/// Where the spec of a model or controller belongs. `name` may have folders, as in `admin/Posts`.
pub fn path_for(snapshot: &Snapshot, subject: Subject, name: &str) -> String {
    match subject {
        Subject::Model => format!("{}/models/{name}Spec.cfc", folder(snapshot)),
        Subject::Controller => format!("{}/controllers/{name}ControllerSpec.cfc", folder(snapshot)),
    }
}

/// The spec of a model or controller, in its usual place or else under a usual name.
pub fn existing_for(snapshot: &Snapshot, subject: Subject, name: &str) -> Option<String> {
    snapshot.find(&path_for(snapshot, subject, name)).or_else(|| {
        let (group, suffixes): (_, &[&str]) = match subject {
            Subject::Model => ("models", &["spec", "test", "", "modelspec"]),
            Subject::Controller => ("controllers", &["controllerspec", "controllertest", "spec", "test", ""]),
        };
        let endings: Vec<_> =
            suffixes.iter().map(|suffix| format!("/{group}/{name}{suffix}.cfc").to_lowercase()).collect();
        files(snapshot).into_iter().find(|path| endings.iter().any(|ending| path.to_lowercase().ends_with(ending)))
    })
}

/// Every spec file, sorted.
pub fn files(snapshot: &Snapshot) -> Vec<String> {
    let folder = folder(snapshot);
    snapshot.files_under(&folder).into_iter().filter(|path| is_spec_in(&folder, path)).collect()
}

/// In source order, so each suite comes before what it holds. A `test...` function is a case too.
pub fn items(file: &File) -> Vec<SpecItem> {
    let line = |offset: u32| file.lines().line(offset as usize) + 1;
    let mut items: Vec<SpecItem> = Vec::new();
    let mut open: Vec<(usize, Span)> = Vec::new();
    for node in file.root().descendants() {
        let Some((kind, title, body)) = node.as_call().and_then(from_call).or_else(|| from_function(node)) else {
            continue;
        };
        while open.pop_if(|(_, suite)| !suite.contains(node.span())).is_some() {}
        items.push(SpecItem {
            kind,
            title,
            name_span: node.name_span(),
            line: line(node.span().start),
            last_line: line(node.span().end),
            body_line: line(body.span().start),
            parent: open.last().map(|(index, _)| *index),
        });
        open.extend((kind == SpecKind::Suite).then_some((items.len() - 1, node.span())));
    }
    items
}

/// The innermost item that holds `line`.
pub fn item_at(items: &[SpecItem], line: u32) -> Option<&SpecItem> {
    items.iter().rfind(|item| (item.line..=item.last_line).contains(&line))
}

fn from_call(call: Call<'_>) -> Option<(SpecKind, String, Node<'_>)> {
    let name = call.name().to_ascii_lowercase();
    // `x` skips and `f` focuses.
    let is_one_of = |names: &[&str]| names.iter().any(|known| matches!(name.strip_suffix(known), Some("" | "x" | "f")));
    let kind = match () {
        () if !call.is_on_self() => return None,
        () if is_one_of(SUITE_CALLS) => SpecKind::Suite,
        () if is_one_of(CASE_CALLS) => SpecKind::Case,
        () => return None,
    };
    let body = call.argument("body", 1).filter(|body| body.kind() == Kind::Closure)?;
    let title = call.argument("title", 0).or_else(|| call.named(name.trim_start_matches('x')))?;
    let title = title.as_str().map_or(title.text().into(), |text| text.value());
    Some((kind, title.into(), body))
}

fn from_function(node: Node<'_>) -> Option<(SpecKind, String, Node<'_>)> {
    let is_public = node.as_function()?.access() == syntax::Access::Public;
    let is_test = node.kind() == Kind::Function && is_public && node.name().to_ascii_lowercase().starts_with("test");
    is_test.then(|| (SpecKind::Case, node.name().into(), node))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_nested_items_but_none_in_comments_or_strings() {
        let file = syntax::parse(
            r#"component { function run() {
                DESCRIBE("Cart", () => {
                    // it("is commented out", () => {});
                    it(title = 'adds "one"',
                       body = function() { var s = 'it("is text", () => {})'; });
                    xdescribe("later", function() {
                        fit("costs #price#", () => {});
                    });
                });
            }
            function testTotals() {} }"#,
            syntax::Dialect::Component,
        );
        let items = items(&file);
        let seen: Vec<_> = items.iter().map(|item| (&*item.title, item.line, item.body_line, item.parent)).collect();
        let expected = [
            ("Cart", 2, 2, None),
            ("adds \"one\"", 4, 5, Some(0)),
            ("later", 6, 6, Some(0)),
            ("costs #price#", 7, 7, Some(2)),
            ("testTotals", 11, 11, None),
        ];
        assert_eq!(seen, expected);
        assert_eq!([3, 5, 10].map(|line| item_at(&items, line).map(|item| item.line)), [Some(2), Some(4), None]);
    }

    #[test]
    fn picks_the_files_that_the_runner_does() {
        assert!(is_spec_in("tests/specs", "tests/specs/models/cartspec.CFC"));
        assert!(!is_spec_in("tests/specs", "tests/specs/models/Factory.cfc"));
        assert!(is_spec_in("tests", "tests/functions/Cart.cfc"));
        assert!(!is_spec_in("tests", "tests/Test.cfc") && !is_spec_in("tests", "tests/_assets/Cart.cfc"));
    }
}
