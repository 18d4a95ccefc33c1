use project::Folder;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-environment",
    severity: Severity::Warning,
    doc: "Wheels' environment is compared with a short form or a misspelling of its name, such as `test` for \
          `testing`, so the two are never equal. A name counts as the app's own if `config/` has a folder for it.",
    example: Example {
        within: "action",
        wrong: r#"isTest = get("environment") == "test";"#,
        right: r#"isTest = get("environment") == "testing";"#,
    },
    check,
    ..Rule::DEFAULT
};

const ENVIRONMENTS: [&str; 4] = ["development", "testing", "maintenance", "production"];

fn check(check: &Check, found: &mut Findings) {
    let members = check.source.nodes_of(Kind::Member).filter(|member| is_in_settings(*member));
    let calls = check.source.calls().filter(|call| asks_for_it(*call)).map(Call::node);
    let names = members.chain(calls).flat_map(compared_with).filter_map(Node::as_str).filter(|it| it.is_literal());
    for (name, span) in names.flat_map(|list| list.list_items()) {
        let Some(meant) = meant_by(&name).filter(|_| !is_the_apps_own(check, &name)) else { continue };
        found.add(span, format!("The environment is never called `{name}`.")).suggest(&name, Some(meant));
    }
}

fn is_in_settings(member: Node) -> bool {
    member.is_named("environment")
        && member.path().is_some_and(|path| {
            matches!(path[..], [scope, key, _] if scope.eq_ignore_ascii_case("application") && is_one_of(key, &["wheels", "$wheels"]))
        })
}

fn asks_for_it(call: Call) -> bool {
    let is_on_wheels = || call.is_on_self() || call.receiver().is_some_and(|it| it.is_named("wo"));
    is_one_of(call.name(), &["get", "$get"])
        && is_on_wheels()
        && call.argument("name", 0).and_then(Node::constant).is_some_and(|it| it.eq_ignore_ascii_case("environment"))
}

/// The other side of a comparison, the list that is searched for it, or the cases of a switch.
fn compared_with(value: Node<'_>) -> Vec<Node<'_>> {
    // As in `<cfswitch expression="#value#">`.
    let is_wrapper = |node: &Node| matches!(node.kind(), Kind::Output | Kind::String | Kind::Pair);
    let Some(parent) = value.ancestors().find(|outer| !is_wrapper(outer)) else { return Vec::new() };
    match parent.kind() {
        Kind::Binary if is_equality(parent.name()) => parent.children().filter(|side| *side != value).collect(),
        Kind::Call if is_one_of(parent.name(), &["listFind", "listFindNoCase"]) => {
            Vec::from_iter(parent.as_call().and_then(|call| call.positional(0)))
        }
        Kind::Switch => {
            let cases = parent.child(Role::Body).into_iter().flat_map(Node::children);
            cases.filter_map(|case| case.child(Role::Value).or(case.attribute("value"))).collect()
        }
        _ => Vec::new(),
    }
}

fn is_equality(operator: &str) -> bool {
    is_one_of(operator, &["==", "!=", "===", "!==", "<>", "eq", "neq", "is", "is not", "equal", "not equal"])
}

/// Any other name, such as `staging`, may be set where the app is deployed.
fn meant_by(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let is_short_form = |own: &&str| name.len() >= 3 && own.starts_with(&name);
    match name.as_str() {
        _ if ENVIRONMENTS.contains(&name.as_str()) => None,
        "tests" => Some("testing"),
        _ => ENVIRONMENTS.into_iter().find(is_short_form).or_else(|| nearest(&name, ENVIRONMENTS)),
    }
}

fn is_the_apps_own(check: &Check, name: &str) -> bool {
    check.config.settings.text("environment").is_some_and(|own| own.eq_ignore_ascii_case(name))
        || check.snapshot.find(&check.snapshot.app().path_in(Folder::Config, name)).is_some()
}
