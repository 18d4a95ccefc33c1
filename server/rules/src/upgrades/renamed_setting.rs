use syntax::Pair;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "renamed-setting",
    doc: "A setting, or its value, has another name in a later Wheels, which ignores the old one.",
    example: Example {
        within: "config/settings.cfm",
        wrong: "<cfset set(cacheModelInitialization=false)>",
        right: "<cfset set(cacheModelConfig=false)>",
    },
    runs: Runs::OnlyOnUpgradeTo(&[V2, V3]),
    check,
    ..Rule::DEFAULT
};

const RENAMED_IN_2: [(&str, &str); 4] = [
    ("modelRequireInit", "modelRequireConfig"),
    ("cacheControllerInitialization", "cacheControllerConfig"),
    ("cacheModelInitialization", "cacheModelConfig"),
    ("clearServerCacheOnReload", "clearTemplateCacheOnReload"),
];
/// From Wheels 3 these go through the mapping `/app`, and no longer from the web root.
const FOLDERS: &[&str] = &["modelPath", "controllerPath", "viewPath", "eventPath"];

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["set"]) {
        for argument in call.arguments() {
            if check.crosses(V2) {
                check_for_2(argument, found);
            }
            if check.crosses(V3) && call.named("functionName").is_none() {
                check_for_3(argument, found);
            }
        }
    }
}

fn check_for_2(argument: Pair, found: &mut Findings) {
    if let Some(((old, new), span)) = RENAMED_IN_2.iter().find(|(old, _)| argument.is(old)).zip(argument.name_span()) {
        found
            .add(span, format!("Wheels 2 calls `{old}` `{new}`."))
            .fix(Fix::safe(format!("Change to `{new}`")).replace(span, *new));
    } else if argument.is("environment") {
        replace_value(argument, "design", "development", "Wheels 2 has no environment `design`.", found);
    } else if argument.is("functionName") {
        replace_value(argument, "renderPage", "renderView", "Wheels 2 calls `renderPage` `renderView`.", found);
    }
}

fn check_for_3(argument: Pair, found: &mut Findings) {
    let is_relative = |list: std::borrow::Cow<str>| list.split(',').any(|path| !path.trim().starts_with('/'));
    if argument.is("rewriteFile") {
        replace_value(argument, "rewrite.cfm", "index.cfm", "From Wheels 3 there is no rewrite.cfm.", found);
    } else if FOLDERS.iter().any(|name| argument.is(name)) && argument.value().constant().is_some_and(is_relative) {
        let message =
            "From Wheels 3 this folder is outside the web root. Name it through a mapping, as in `/app/models`.";
        found.add(content_span(argument.value()), message);
    }
}

fn replace_value(argument: Pair, old: &str, new: &str, message: &str, found: &mut Findings) {
    let items = argument.value().as_str().map(|string| string.list_items()).unwrap_or_default();
    for (_, span) in items.into_iter().filter(|(item, _)| is_one_of(item, &[old])) {
        found.add(span, message).fix(Fix::safe(format!("Change to `{new}`")).replace(span, new));
    }
}
