use semantic::Callee;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "removed-function",
    doc: "A call names a function of Wheels 1 that later versions renamed or dropped, such as `renderPage` or `addRoute`.",
    example: Example { within: "action", wrong: r#"renderPage(action="run");"#, right: r#"renderView(action="run");"# },
    runs: Runs::AlsoOnUpgradeTo(&[V2, V2_1, V3, V4]),
    check,
    ..Rule::DEFAULT
};

/// Each with the function that takes the same arguments, or else with what to do.
const REMOVED: [(&str, Result<&str, &str>); 7] = [
    ("renderPage", Ok("renderView")),
    ("updateProperties", Ok("update")),
    ("findLast", Ok("findLastOne")),
    ("renderPageToString", Err("Use `renderView(returnAs=\"string\")`.")),
    ("addRoute", Err("Declare routes in a `mapper()` chain.")),
    ("addDefaultRoutes", Err("Use `wildcard()` in a `mapper()` chain.")),
    ("toXHTML", Err("Use `EncodeForHTML`.")),
];

pub fn is_removed(name: &str) -> bool {
    REMOVED.iter().any(|(old, _)| old.eq_ignore_ascii_case(name))
}

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|_| check.major >= 2 && check.knows_major()) {
        let Some((old, new)) = REMOVED.iter().find(|(old, _)| call.is_named(old)) else { continue };
        let is_on_wheels = match call.receiver().filter(|_| !call.is_on_self()) {
            Some(receiver) => check.model_of(receiver).is_some() || (check.is_upgrade && *old == "updateProperties"),
            None => check.runs_in_wheels(),
        };
        let is_gone = match check.callee(call) {
            Callee::App(_) => false,
            Callee::Framework(_) => check.config.version.major < 2 || (*old == "findLast" && check.crosses(V2_1)),
            _ => check.classes().iter().all(|class| class.missing_parent.is_none()),
        };
        if is_on_wheels && is_gone {
            let advice = new.map_or_else(String::from, |new| format!("Use `{new}`."));
            // The name alone may be that of another object's method, and only the first parameter kept its place.
            let is_sure = call.is_on_self() || call.receiver().is_some_and(|on| check.model_of(on).is_some());
            // A plugin may bring the old name back.
            let is_hidden = check.may_hide_function(old);
            let is_safe = is_sure && !is_hidden && (call.positional(1).is_none() || *old == "renderPage");
            let change = |new| Fix::safe_if(is_safe, format!("Change to `{new}`")).replace(call.name_span(), new);
            found
                .add(call.name_span(), format!("Wheels {} has no `{old}`. {advice}", check.major))
                .lower_unless((check.api.complete || check.is_upgrade) && !is_hidden, Severity::Warning)
                .fix(new.ok().map(change));
        }
    }
}
