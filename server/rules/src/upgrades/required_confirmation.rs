use crate::{models::invalid_validation_condition::has_property, prelude::*};

pub const RULE: Rule = Rule {
    name: "required-confirmation",
    doc: "From Wheels 3, `validatesConfirmationOf` fails when the confirmation is not set at all, where it used to \
          pass. So a record that has the property cannot be saved by code or by a form that does not repeat it.",
    example: Example {
        within: "model",
        wrong: r#"validatesConfirmationOf(property="title");"#,
        right: r#"validatesConfirmationOf(property="title", condition="this.hasProperty(property='titleConfirmation')");"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V3]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["validatesConfirmationOf"]) {
        let condition = call.named("condition");
        if condition.is_some_and(|test| test.text().to_lowercase().contains("confirmation")) {
            continue;
        }
        let property = call.named("property").or_else(|| call.argument("properties", 0));
        let name = property.and_then(name_in_string);
        let test = has_property(&format!("{}Confirmation", name.as_deref().unwrap_or("...")));
        let message = format!(
            "From Wheels 3 this fails whenever the confirmation is not set. To check it only when it is, pass \
             `condition=\"{test}\"`."
        );
        let fix = name.filter(|_| condition.is_none()).and_then(|_| add_condition(call, &test));
        found.add(call.name_span(), message).lower_unless(condition.is_none(), Severity::Warning).fix(fix);
    }
}

/// One property's name as it would stand inside a string. A variable counts as naming one.
fn name_in_string(property: Node) -> Option<String> {
    match property.constant() {
        Some(name) => project::is_identifier(&name).then(|| name.into()),
        None => property.unquoted().path().map(|path| format!("#{}#", path.join("."))),
    }
}

fn add_condition(call: Call, test: &str) -> Option<Fix> {
    let mut fix = Fix::safe("Check the confirmation only when it is set");
    match call.arguments().collect::<Vec<_>>()[..] {
        [only] if only.is_positional() => fix = fix.insert(only.span().start, "property="),
        ref all if all.iter().any(|argument| argument.is_positional()) => return None,
        _ => {}
    }
    Some(fix.insert(call.arguments().last()?.span().end, format!(", condition=\"{test}\"")))
}
