use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "fails-on-adobe",
    severity: Severity::Warning,
    doc: "The code runs on Lucee but not on Adobe ColdFusion: a bare `cfabort;`, or a closure as a named argument of \
          `new`. It is a hint unless `server.json` names Adobe's engine.",
    example: Example { within: "action", wrong: "cfabort;", right: "abort;" },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let on_adobe = || check.snapshot.source("server.json").is_some_and(|it| it.text().to_lowercase().contains("adobe"));
    for node in check.source.root().descendants() {
        let is_statement =
            node.parent().is_some_and(|parent| matches!(parent.kind(), Kind::Block | Kind::File | Kind::If));
        if is_statement && node.text().trim_end_matches([';', ' ']).eq_ignore_ascii_case("cfabort") {
            let word = Span { end: node.span().start + "cfabort".len() as u32, ..node.span() };
            found
                .add(word, "Adobe ColdFusion takes a bare `cfabort` for a variable. Write `abort`.")
                .lower_unless(on_adobe(), Severity::Hint)
                .fix(Fix::safe("Write `abort`").replace(word, "abort"));
        } else if node.kind() == Kind::New {
            let closures = node.arguments().filter(|argument| argument.value().kind() == Kind::Closure);
            for name in closures.filter_map(|argument| argument.name_span()) {
                let message = "Adobe ColdFusion cannot compile a closure here. Put it in a variable first.";
                found.add(name, message).lower_unless(on_adobe(), Severity::Hint);
            }
        }
    }
}
