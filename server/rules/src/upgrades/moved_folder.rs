use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "moved-folder",
    severity: Severity::Warning,
    doc: "The code builds a path from a setting such as `viewPath`. Up to Wheels 2 that is a folder in the web root, \
          such as `views`. From Wheels 3 it is a whole path through a mapping, such as `/app/views`.",
    example: Example {
        within: "view",
        wrong: r##"<cfinclude template="#application.wheels.webPath##application.wheels.viewPath#/posts/_form.cfm">"##,
        right: r##"<cfinclude template="#application.wheels.viewPath#/posts/_form.cfm">"##,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V3]),
    check,
    ..Rule::DEFAULT
};

const FOLDERS: &[&str] = &["viewPath", "modelPath", "controllerPath", "eventPath", "pluginPath"];
const WEB_ROOTS: &[&str] = &["webPath", "rootPath"];

fn check(check: &Check, found: &mut Findings) {
    for node in check.source.root().descendants().filter(|node| reads(*node, FOLDERS) && node.role() != Role::Target) {
        let part = node.parent().filter(|parent| parent.kind() == Kind::Output).unwrap_or(node);
        let Some(whole) = part.parent().filter(|parent| matches!(parent.kind(), Kind::String | Kind::Concat)) else {
            continue;
        };
        let start = whole.as_str().map_or(whole.span(), |string| string.content_span()).start;
        let prefix = Span { start, end: part.span().start };
        if !prefix.range().is_empty() {
            let message = "From Wheels 3 this setting is a whole path, such as `/app/views`. Put nothing before it.";
            let fix = is_web_root(whole, prefix).then(|| Fix::safe("Remove what stands before it").replace(prefix, ""));
            found.add(node.span(), message).fix(fix);
        }
    }
}

/// As `application.wheels.name` or `get("name")`.
fn reads(node: Node, settings: &[&str]) -> bool {
    match node.as_call() {
        Some(call) => {
            let name = call.argument("name", 0).and_then(Node::constant);
            is_one_of(call.name(), &["get", "$get"]) && name.is_some_and(|name| is_one_of(&name, settings))
        }
        None => matches!(node.path().as_deref(), Some([scope, wheels, name])
            if is_one_of(scope, &["application"]) && is_one_of(wheels, &["wheels"]) && is_one_of(name, settings)),
    }
}

/// Whether the start of a string has nothing but slashes and the settings for the web root.
fn is_web_root(whole: Node, prefix: Span) -> bool {
    let mut rest = prefix.of(whole.file().text()).to_owned();
    for output in whole.children().filter(|part| prefix.contains(part.span())) {
        if output.child(Role::Value).is_some_and(|value| reads(value, WEB_ROOTS)) {
            rest = rest.replacen(output.text(), "", 1);
        }
    }
    whole.kind() == Kind::String && rest.chars().all(|letter| letter == '/')
}
