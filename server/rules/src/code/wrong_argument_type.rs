use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "wrong-argument-type",
    doc: "A Wheels function is given a literal of a type that its parameter refuses. \
          Often a positional argument has landed in another parameter than was meant.",
    example: Example { within: "action", wrong: r#"redirectTo("/posts");"#, right: r#"redirectTo(url="/posts");"# },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for bound in check.direct_calls() {
        let call = bound.call;
        let is_mixed = call.arguments().any(|it| it.is_positional()) && !call.arguments().all(|it| it.is_positional());
        for (name, argument) in bound.arguments().filter(|_| !is_mixed) {
            let (Some(parameter), value) = (bound.function.parameter(&name), argument.value()) else { continue };
            let (type_name, name) = (parameter.type_name.to_lowercase(), &parameter.name);
            let given = match (type_name.as_str(), value.kind()) {
                ("string" | "boolean" | "numeric", Kind::Struct) => "a struct",
                ("string" | "boolean" | "numeric", Kind::Array) => "an array",
                ("boolean" | "numeric" | "struct" | "array", Kind::String) if is_only_text(value) => "text",
                _ => continue,
            };
            let message = format!("This is the `{name}` of `{}`, which takes a {type_name}, not {given}.", call.name());
            let finding = found.add(value.span(), message.replace("a array", "an array"));
            if call.is_named("redirectTo") && call.arguments().count() == 1 && argument.is_positional() {
                let meant = if value.text().contains('/') { "url" } else { "route" };
                finding.message += &format!(" Pass it as `{meant}`.");
                finding
                    .fix(Fix::likely(format!("Pass it as `{meant}`")).insert(value.span().start, format!("{meant}=")));
            }
        }
    }
}

/// Whether CFML can read the string as nothing else.
fn is_only_text(value: Node) -> bool {
    match value.constant() {
        Some(text) => {
            let text = text.trim();
            !text.is_empty() && text.parse::<f64>().is_err() && !is_one_of(text, &["true", "false", "yes", "no"])
        }
        None => value.as_str().is_some_and(|string| string.raw_content().starts_with('/')),
    }
}
