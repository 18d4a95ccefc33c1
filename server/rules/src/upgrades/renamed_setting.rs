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
/// From Wheels 3 these go through a mapping, and no longer from the web root. Each with its old and its new default.
const FOLDERS: [(&str, &str, &str); 6] = [
    ("modelPath", "models", "/app/models"),
    ("controllerPath", "controllers", "/app/controllers"),
    ("viewPath", "views", "/app/views"),
    ("eventPath", "events", "/app/events"),
    ("pluginPath", "plugins", "/plugins"),
    ("pluginComponentPath", "plugins", "/plugins"),
];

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
    if argument.is("rewriteFile") {
        return replace_value(argument, "rewrite.cfm", "index.cfm", "From Wheels 3 there is no rewrite.cfm.", found);
    }
    let Some((_, old, new)) = FOLDERS.iter().find(|(setting, ..)| argument.is(setting)) else { return };
    let Some(folders) = argument.value().constant() else { return };
    if folders.split(',').any(|path| !path.trim().starts_with('/')) {
        let span = content_span(argument.value());
        let fix = is_one_of(&folders, &[old]).then(|| Fix::safe(format!("Change to `{new}`")).replace(span, *new));
        let message =
            format!("From Wheels 3 this folder is outside the web root. Name it through a mapping, as in `{new}`.");
        found.add(span, message).fix(fix);
    }
}

fn replace_value(argument: Pair, old: &str, new: &str, message: &str, found: &mut Findings) {
    let items = argument.value().as_str().map(|string| string.list_items()).unwrap_or_default();
    for (_, span) in items.into_iter().filter(|(item, _)| is_one_of(item, &[old])) {
        found.add(span, message).fix(Fix::safe(format!("Change to `{new}`")).replace(span, new));
    }
}
