use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "link-takes-route",
    severity: Severity::Warning,
    doc: "A link or a redirect names an action that a named route also leads to. Wheels 1 built \
          `/controller/action/key` for it. Later versions take that route, so they throw if one of its variables is \
          missing, and drop a `key` that it has no place for.",
    example: Example { within: "", wrong: "", right: "" },
    runs: Runs::OnlyOnUpgradeTo(&[V2]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    // Such addresses have every value in the query string.
    if check.config.settings.text("URLRewriting").is_some_and(|mode| is_one_of(mode, &["off"])) {
        return;
    }
    for call in check.framework_calls(&["URLFor", "linkTo", "buttonTo", "startFormTag", "redirectTo"]) {
        if let Some(message) = fault(check, call) {
            found.add(call.name_span(), message);
        }
    }
}

fn fault(check: &Check, call: Call) -> Option<String> {
    let action = call.named("action").filter(|_| call.named("route").is_none() && !call.has_hidden_arguments())?;
    let controller = match call.named("controller") {
        Some(given) => given.constant()?.into_owned(),
        None => check.own_controller()?.name.clone(),
    };
    let routes = check.snapshot.routes();
    let route = routes.to_action(&controller, &action.constant()?).next().filter(|route| !route.name.is_empty())?;
    let (name, variables) = (&route.name, route.variables());
    match variables.iter().find(|variable| call.named(variable).is_none() && !is_one_of(variable, &["format"])) {
        Some(missing) => Some(format!("From Wheels 2 this takes the route `{name}`, and throws without `{missing}`.")),
        None => (call.named("key").is_some() && !is_one_of("key", &variables))
            .then(|| format!("From Wheels 2 this takes the route `{name}`, which drops `key`. Pass it in `params`.")),
    }
}
