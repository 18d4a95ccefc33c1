use super::unevaluated_expression::{is_quoted, plain_texts_with_hash};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "doubled-hash",
    severity: Severity::Warning,
    doc: "A selector, an anchor, a colour or an entity is written with `##` outside `<cfoutput>`. Only inside it do \
          two hashes make one, so the browser gets both.",
    example: Example {
        within: "view",
        wrong: r###"<button data-bs-target="##menu">Menu</button>"###,
        right: r##"<button data-bs-target="#menu">Menu</button>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for node in plain_texts_with_hash(check) {
        let (text, start) = (node.text(), node.span().start as usize);
        for (at, _) in text.match_indices("##").filter(|(at, _)| stands_for_one(&text[..*at], &text[at + 2..])) {
            if !is_quoted(&check.source.text()[..start + at]) {
                let span = Span::new(start + at, start + at + 2);
                found
                    .add(span, "This is outside `<cfoutput>`, so the browser gets both hashes. Write one.")
                    .fix(Fix::likely("Write one `#`").replace(span, "#"));
            }
        }
    }
}

/// Markdown's headings, rows of hashes and placeholders such as `##name##` are meant as they are.
fn stands_for_one(before: &str, after: &str) -> bool {
    let after_name = after.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    let has_name = after_name.len() < after.len();
    let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
    let is_rule_of_css = starts_line && after_name.trim_start().starts_with('{');
    let word_before = before.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    let is_bare_anchor = before.ends_with("href=\"") && after.starts_with('"');
    is_bare_anchor
        || (has_name && !after_name.starts_with('#') && !word_before.ends_with('#') && (!starts_line || is_rule_of_css))
}
