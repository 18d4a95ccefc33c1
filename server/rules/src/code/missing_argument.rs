use semantic::Bound;
use wheels::{ApiFunction, ApiParameter};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-argument",
    doc: "A call leaves out an argument that the Wheels function requires, often by giving it another name. \
          It is a warning when Wheels is not installed in the app.",
    example: Example {
        within: "action",
        wrong: r#"post = model("Post").findByKey(id=1);"#,
        right: r#"post = model("Post").findByKey(key=1);"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for Bound { call, function, .. } in check.direct_calls() {
        let missing = missing(check, call, function);
        let [first, ..] = missing[..] else { continue };
        let names: Vec<_> = missing.iter().map(|parameter| parameter.name.as_str()).collect();
        let undeclared: Vec<_> =
            call.arguments().filter(|it| it.name().is_some_and(|name| function.parameter(name).is_none())).collect();
        let misnamed = match undeclared[..] {
            [only] if missing.len() == 1 => only.name_span(),
            _ => None,
        };
        found
            .add(misnamed.unwrap_or(call.name_span()), format!("`{}` needs `{}`.", call.name(), names.join("` and `")))
            .lower_unless(check.api.complete, Severity::Warning)
            .fix(misnamed.map(|span| Fix::likely(format!("Pass it as `{}`", first.name)).replace(span, &first.name)));
    }
}

pub fn missing<'f>(check: &Check, call: Call, function: &'f ApiFunction) -> Vec<&'f ApiParameter> {
    let positions = call.arguments().filter(|argument| argument.is_positional()).count();
    // A call that mixes the two styles has its own finding, and mail takes its defaults from the settings.
    if call.has_hidden_arguments() || (1..call.arguments().count()).contains(&positions) || call.is_named("sendEmail") {
        return Vec::new();
    }
    let is_given = |parameter: &ApiParameter| {
        parameter.aliases.iter().chain([&parameter.name]).any(|name| call.named(name).is_some())
            || check.changes_default(&function.name, &parameter.name)
    };
    function
        .parameters
        .iter()
        .skip(positions)
        .filter(|it| it.required && it.default.is_none() && !is_given(it))
        .collect()
}
