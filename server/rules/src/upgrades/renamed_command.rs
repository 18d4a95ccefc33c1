use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "renamed-command",
    doc: "A script or a workflow runs `wheels snippets`, which is `wheels generate snippets` in Wheels 4.",
    example: Example { within: "setup.sh", wrong: "wheels snippets", right: "wheels generate snippets" },
    runs: Runs::OnlyOnUpgradeTo(&[V4]),
    reads_any_text: true,
    check,
    ..Rule::DEFAULT
};

const OLD: &str = "wheels snippets";

fn check(check: &Check, found: &mut Findings) {
    let text = check.source.text();
    for (at, _) in text.match_indices(OLD).filter(|_| !check.is_cfml()) {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        let is_whole = !text[..at].ends_with(is_in_word) && !text[at + OLD.len()..].starts_with(is_in_word);
        if is_whole && !text[project::text::line_start(text, at)..at].trim_start().starts_with('#') {
            let (span, new) = (Span::new(at, at + OLD.len()), "wheels generate snippets");
            found
                .add(span, format!("In Wheels 4 this is `{new}`."))
                .fix(Fix::safe(format!("Write `{new}`")).replace(span, new));
        }
    }
}
