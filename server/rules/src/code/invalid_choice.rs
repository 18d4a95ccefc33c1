use semantic::Bound;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "invalid-choice",
    doc: "An argument that takes one of a few words has another: `returnAs` of a finder, `when` of a validation, \
          or the `type` of a filter or of `validatesFormatOf`. The call throws, or the filter never runs.",
    example: Example {
        within: "model",
        wrong: r#"validatesPresenceOf(property="title", when="create");"#,
        right: r#"validatesPresenceOf(property="title", when="onCreate");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn choices(function: &str, parameter: &str) -> Option<&'static [&'static str]> {
    Some(match (function, parameter) {
        ("findAll" | "findOne" | "findByKey", "returnas") => {
            &["query", "objects", "object", "structs", "struct", "array", "sql"]
        }
        (_, "when") if function.starts_with("validate") => &["onSave", "onCreate", "onUpdate"],
        ("filters", "type") => &["before", "after"],
        ("validatesFormatOf", "type") => &[
            "boolean",
            "creditcard",
            "date",
            "email",
            "eurodate",
            "guid",
            "social_security_number",
            "ssn",
            "telephone",
            "time",
            "URL",
            "USdate",
            "UUID",
            "variableName",
            "zipcode",
        ],
        _ => return None,
    })
}

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| check.trusts_api() && !check.is_expected_to_fail(call.node())) {
        let Some((function, by_position)) = check.receiver_of_arguments(call) else { continue };
        for (parameter, argument) in (Bound { call, function, by_position }).arguments() {
            let Some((choices, written)) = choices(&function.name, &parameter).zip(argument.value().constant()) else {
                continue;
            };
            if !written.is_empty() && !is_one_of(&written, choices) {
                let words = || choices.iter().copied();
                let ends_alike = words().find(|word| word.to_lowercase().ends_with(&written.to_lowercase()));
                let listed = words().collect::<Vec<_>>().join(", ");
                found
                    .add(content_span(argument.value()), format!("`{written}` is none of the choices: {listed}."))
                    .lower_unless(!check.is_past_4_0(), Severity::Hint)
                    .suggest(&written, ends_alike.or(nearest(&written, words())));
            }
        }
    }
}
