use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "secret-from-request",
    severity: Severity::Warning,
    doc: "A controller's `submitted()` lets a request set a token, a hash or a reset code. Whoever can set a reset \
          token can take over the account. Take the name out of the list, and let the app make the value.",
    example: Example {
        within: "controller",
        wrong: "private array function submitted() {\n\treturn ListToArray(\"email,resetToken\");\n}",
        right: "private array function submitted() {\n\treturn ListToArray(\"email\");\n}",
    },
    check,
    weakness: Some(Weakness { cwe: 915, score: 8.1 }),
    ..Rule::DEFAULT
};

const ENDINGS: &[&str] = &["token", "passwordhash", "tokenhash", "passworddigest", "resetcode", "recoverycode"];

fn check(check: &Check, found: &mut Findings) {
    let is_controller = matches!(check.kind, FileKind::Controller(_));
    let Some(function) = check.source.function("submitted").filter(|_| is_controller) else { return };
    let lists = function.calls().filter(|call| call.is_named("ListToArray"));
    for list in lists.filter_map(|call| call.positional(0)?.as_str()) {
        for (name, span) in list.list_items() {
            let plain = name.replace('_', "").to_lowercase();
            if ENDINGS.iter().any(|ending| plain.ends_with(ending)) {
                found.add(span, format!("Any request to this controller can set `{name}`. Take it out of the list."));
            }
        }
    }
}
