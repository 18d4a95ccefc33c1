use std::sync::Arc;

use wheels::Api;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "taken-name",
    severity: Severity::Warning,
    doc: "The app has a function with a name that a later Wheels uses for one of its own. Wheels then calls the app's \
          in place of its own, or the other way round, and refuses to run an action of that name.",
    example: Example {
        within: "app/global/functions.cfm",
        wrong: "<cfscript>\nfunction env() {\n\treturn \"live\";\n}\n</cfscript>",
        right: "<cfscript>\nfunction stage() {\n\treturn \"live\";\n}\n</cfscript>",
    },
    runs: Runs::OnlyOnUpgradeTo(&[V4, V4_1, V4_2]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let scopes = check.kind.scopes();
    let is_mixed_with_wheels = !matches!(check.kind, FileKind::Test | FileKind::Migration | FileKind::Seed);
    for function in check.source.functions().filter(|_| is_mixed_with_wheels) {
        let name = function.name();
        if new_api(check).function(scopes, name).is_some() && check.api.function(scopes, name).is_none() {
            let message = format!("The new Wheels has a function `{name}` of its own. Give this one another name.");
            found.add(function.name_span(), message);
        }
    }
}

fn new_api(check: &Check) -> Arc<Api> {
    struct New(Arc<Api>);
    let version = check.upgrade_to.unwrap_or(check.config.version);
    check.snapshot.derive(&version.to_string(), |_| New(Arc::new(Api::embedded_up_to(version)))).0.clone()
}
