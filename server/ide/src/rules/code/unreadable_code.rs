use super::lone_hash::lone_hashes;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "unreadable-code",
    doc: "The file cannot be parsed, so no other rule checks it. The parser lacks a few rare forms of valid CFML, so \
          this is a hint. In the routes and in `config/settings.cfm`, where the app would not start, it is an error.",
    example: Example {
        within: "routes",
        wrong: r###".get(name="latest", to="posts##index""###,
        right: r###".get(name="latest", to="posts##index")"###,
    },
    reads_any_text: true,
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if !check.is_cfml() || !check.source.has_errors() || !lone_hashes(check).is_empty() {
        return;
    }
    if let Some(reason) = check.source.skipped() {
        found.add(Span::default(), format!("This file was not checked: {reason}.")).lower_unless(false, Severity::Hint);
        return;
    }
    let start = check.source.errors().first().map_or(0, |error| error.start);
    let starts_the_app = check.kind == FileKind::Routes
        || (check.kind == FileKind::Config && check.source.path.to_lowercase().ends_with("config/settings.cfm"));
    let message = "The code from here on cannot be read as CFML, so this file was not checked. \
                   Look for a bracket, a quote or a tag that is not closed.";
    found.add(Span { start, end: start }, message).lower_unless(starts_the_app, Severity::Hint);
}
