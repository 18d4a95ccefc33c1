use semantic::{Bound, Callee};
use wheels::{ApiFunction, ApiParameter, Definition};

use crate::{prelude::*, spelling::is_one_slip};

pub const RULE: Rule = Rule {
    name: "missing-argument",
    doc: "A call leaves out an argument that the function requires, often by giving it another name. \
          It is a warning for the app's own functions, and when Wheels is not installed in the app.",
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
        let missing: Vec<_> = missing(check, call, function).iter().map(|it| it.name.as_str()).collect();
        if !missing.is_empty() {
            let is_sure = check.api.complete && !check.may_hide_function(call.name()) && check.wrapped(call).is_none();
            report(call, &missing, |name| function.parameter(name).is_some(), found)
                .lower_unless(is_sure, Severity::Warning);
        }
    }
    for call in check.source.calls() {
        let Callee::App(definition) = check.callee(call) else { continue };
        let missing = missing_of_the_app(call, &definition);
        // A bare call reaches CFML's own function first.
        let is_built_in = || call.receiver().is_none() && lucee::is_built_in(call.name());
        if !missing.is_empty() && !is_built_in() && !check.is_expected_to_fail(call.node()) {
            let is_declared = |name: &str| definition.function().parameters().any(|it| it.is_named(name));
            // A child, or another component that the variable may hold, can declare it differently.
            report(call, &missing, is_declared, found)
                .lower_unless(false, Severity::Warning)
                .related(&definition.place(), "The function");
        }
    }
}

fn report<'f>(
    call: Call,
    missing: &[&str],
    is_declared: impl Fn(&str) -> bool,
    found: &'f mut Findings,
) -> &'f mut crate::Finding {
    let undeclared: Vec<_> = call.arguments().filter(|it| it.name().is_some_and(|name| !is_declared(name))).collect();
    let slip = undeclared.iter().find(|it| it.name().is_some_and(|name| is_one_slip(name, missing[0])));
    let misnamed = match undeclared[..] {
        [only] if missing.len() == 1 => only.name_span(),
        _ => slip.and_then(|argument| argument.name_span()),
    };
    let fix = misnamed.map(|span| Fix::likely(format!("Pass it as `{}`", missing[0])).replace(span, missing[0]));
    let message = format!("`{}` needs `{}`.", call.name(), missing.join("` and `"));
    found.add(misnamed.unwrap_or(call.name_span()), message).fix(fix)
}

/// The number of positional arguments, unless the call hides some or mixes the two styles, which has its own finding.
fn positions(call: Call) -> Option<usize> {
    let positions = call.arguments().filter(|argument| argument.is_positional()).count();
    (!call.has_hidden_arguments() && !(1..call.arguments().count()).contains(&positions)).then_some(positions)
}

pub fn missing_of_the_app<'d>(call: Call, definition: &'d Definition) -> Vec<&'d str> {
    let Some(positions) = positions(call).filter(|_| !definition.function().has_errors()) else { return Vec::new() };
    let required =
        definition.function().parameters().skip(positions).filter(|it| it.is_required() && it.default().is_none());
    required.map(|parameter| parameter.name()).filter(|name| call.named(name).is_none()).collect()
}

pub fn missing<'f>(check: &Check, call: Call, function: &'f ApiFunction) -> Vec<&'f ApiParameter> {
    // Mail takes its defaults from the settings.
    let Some(positions) = positions(call).filter(|_| !call.is_named("sendEmail")) else { return Vec::new() };
    let is_given = |parameter: &ApiParameter| {
        parameter.aliases.iter().chain([&parameter.name]).any(|name| call.named(name).is_some())
            || check.changes_default(&function.name, &parameter.name)
            || check.wrapped(call).is_some_and(|(_, wrapper)| !wrapper.passes_on(&parameter.name))
    };
    function
        .parameters
        .iter()
        .skip(positions)
        .filter(|it| it.required && it.default.is_none() && !is_given(it))
        .collect()
}
