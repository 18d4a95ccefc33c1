use semantic::Callee;
use wheels::Resolved;

use crate::{code::is_removed, prelude::*};

pub const RULE: Rule = Rule {
    name: "internal-function",
    doc: "The code relies on an inner part of an old Wheels that is gone: a function such as `$throw`, one of the \
          framework's files, or the name that it gave to components.",
    example: Example {
        within: "action",
        wrong: r#"$throw(type="App.Refused", message="No.");"#,
        right: r#"Throw(type="App.Refused", message="No.");"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V2, V3]),
    check,
    ..Rule::DEFAULT
};

/// Each with the function that takes the same arguments.
const REPLACED: [(&str, &str); 5] = [
    ("$throw", "Throw"),
    ("$dump", "WriteDump"),
    ("$URLEncode", "URLEncodedFormat"),
    ("$getRedirect", "getRedirect"),
    ("$processAction", "processAction"),
];
#[rustfmt::skip]
const GONE: &[&str] = &[
    "$abort", "$addToJavaScriptAttribute", "$decryptParams", "$getFormatFromRequest", "$mapStruct", "$namedReadLock",
    "$objectcache", "$renderPage", "$renderPageAndAddToCache", "$setting", "$structDelete",
];
/// What starts Wheels 1 and 2, in the app. `upgrade apply` replaces them.
#[rustfmt::skip]
const START_UP: &[&str] = &[
    "Application.cfc", "index.cfm", "rewrite.cfm", "models/Wheels.cfc", "controllers/Wheels.cfc",
    "views/wheels/layout.cfm", "views/wheels/wheels.cfm",
];

fn check(check: &Check, found: &mut Findings) {
    if check.crosses(V2) {
        check_calls(check, found);
        check_overrides(check, found);
    }
    if check.crosses(V3) && !is_one_of(check.source.path.trim_start_matches("app/"), START_UP) {
        check_files_and_names(check, found);
    }
}

fn check_calls(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| call.name().starts_with('$') && check.runs_in_wheels()) {
        let replaced = REPLACED.iter().find(|(old, _)| call.is_named(old)).map(|(_, new)| *new);
        let is_own = check.source.function(call.name()).is_some() || matches!(check.callee(call), Callee::App(_));
        if is_own || (replaced.is_none() && !is_one_of(call.name(), GONE)) {
            continue;
        }
        let advice =
            replaced.map_or_else(|| "Do its work in the app's own code.".into(), |new| format!("Use `{new}`."));
        // `$dump` also ended the request.
        let change =
            |new| Fix::safe_if(new != "WriteDump", format!("Change to `{new}`")).replace(call.name_span(), new);
        found
            .add(call.name_span(), format!("Wheels {} has no `{}`. {advice}", check.major, call.name()))
            .fix(replaced.map(change));
    }
}

fn check_overrides(check: &Check, found: &mut Findings) {
    let was_inner = |name: &str| is_one_of(name, GONE) || REPLACED.iter().any(|(old, _)| is_one_of(name, &[old]));
    for function in check.source.functions().filter(|_| check.is_plugin()) {
        let name = function.name();
        if was_inner(name) || is_removed(name) {
            let message = format!("This replaces `{name}`, which Wheels {} no longer calls.", check.major);
            found.add(function.name_span(), message).lower_unless(false, Severity::Warning);
        }
    }
}

fn check_files_and_names(check: &Check, found: &mut Findings) {
    for template in check.source.includes() {
        let leads_to = template.constant().map(|path| check.snapshot.resolve_path(&check.source.path, &path));
        if leads_to == Some(Resolved::Framework) {
            found
                .add(content_span(template), "From Wheels 3 the framework is made of components, and lacks this file.");
        }
    }
    for string in check.source.nodes_of(Kind::String).filter(|string| string.text().contains("wheels....")) {
        let message = "From Wheels 3 a component's full name starts with `app.`, so this text is not in it.";
        found.add(content_span(string), message).lower_unless(false, Severity::Warning);
    }
}
