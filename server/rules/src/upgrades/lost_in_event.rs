use semantic::Callee;
use wheels::{Definition, Mixin};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "lost-in-event",
    doc: "A file in `events/` calls a function of a plugin or of controllers. Up to Wheels 2 those files ran inside \
          `Application.cfc`, which had both. From Wheels 3 they have only the global functions.",
    example: Example {
        within: "app/events/onrequeststart.cfm",
        wrong: r#"<cfset redirectTo(route="posts")>"#,
        right: r#"<cfset Location(url=URLFor(route="posts"), addToken=false)>"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V3]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if check.kind != FileKind::Event {
        return;
    }
    let (mixins, globals) = (check.snapshot.mixins(), check.snapshot.globals());
    for call in check.source.calls().filter(|call| call.receiver().is_none()) {
        let name = call.name();
        let is_kept = check.api.function(&[ApiScope::Global], name).is_some()
            || globals.function(name).is_some()
            || check.source.function(name).is_some()
            || lucee::is_built_in(name);
        if is_kept {
            continue;
        }
        if let Some(Mixin { definition, plugin: Some(plugin), .. }) = mixins.mixin("application", name) {
            let on_plugin = on_plugin(plugin);
            let fix = Fix::safe_if(needs_only_its_plugin(definition), "Call it on the plugin");
            found
                .add(
                    call.name_span(),
                    format!("From Wheels 3 this file has no plugin's functions. Call `{on_plugin}{name}()`."),
                )
                .fix(fix.insert(call.name_span().start, on_plugin));
        } else if check.api.function(&[ApiScope::Controller], name).is_some()
            && !matches!(check.callee(call), Callee::App(_))
        {
            let message = format!(
                "From Wheels 3 only a controller has `{name}`. Move the call to a filter of the base controller."
            );
            found.add(call.name_span(), message);
        }
    }
}

/// What comes before the name of a function, to call it on the plugin's own object.
fn on_plugin(name: &str) -> String {
    match project::is_identifier(name) {
        true => format!("application.wheels.plugins.{name}."),
        false => format!("application.wheels.plugins[\"{}\"].", name.replace('"', "\"\"").replace('#', "##")),
    }
}

/// On the plugin's own object, a function has none of Wheels' to call, and not the caller's variables.
fn needs_only_its_plugin(definition: &Definition) -> bool {
    let function = definition.function();
    let calls_only_the_engine = |call: Call| !call.is_on_self() || lucee::is_built_in(call.name());
    let uses_host = |node: Node| node.is_identifier("variables") || node.is_identifier("this");
    function.calls().all(calls_only_the_engine) && !function.descendants().any(uses_host)
}
