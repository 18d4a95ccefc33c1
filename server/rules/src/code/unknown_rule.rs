use crate::{prelude::*, suppression};

pub const RULE: Rule = Rule {
    name: "unknown-rule",
    severity: Severity::Warning,
    doc: "A suppression comment names no rule that exists, so it hides nothing.",
    example: Example {
        within: "action",
        wrong: "// wheels-lsp-ignore: unknown-colum",
        right: "// wheels-lsp-ignore: unknown-column",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let names = || (check.rule_names)().into_iter();
    for suppression in suppression::all_in(check.source) {
        if suppression.rules.is_empty() {
            found.add(suppression.marker, "This comment hides nothing. Name the rules: `wheels-lsp-ignore: RULE`.");
        }
        for (name, span) in suppression.rules {
            if !names().any(|known| known.eq_ignore_ascii_case(name)) {
                found.add(span, format!("There is no rule `{name}`.")).suggest(name, nearest(name, names()));
            }
        }
    }
}
