use semantic::{Read, Scope};
use wheels::{Controller, Route};

use super::reads::{name_of, node_of};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "params-id",
    severity: Severity::Warning,
    doc: "An action, its filter or its view reads `params.id` or `params.postId`, \
          where its route supplies `params.key` or `params.postKey`. \
          The list of a nested resource has only its parent's key.",
    example: Example {
        within: "app/controllers/Comments.cfc",
        wrong: "component extends=\"Controller\" {\n\tfunction show() {\n\t\trenderText(Val(params.id));\n\t}\n}",
        right: "component extends=\"Controller\" {\n\tfunction show() {\n\t\trenderText(Val(params.key));\n\t}\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let (Some(name), Some(routes)) = (check.kind.controller(), check.sound_routes()) else { return };
    for use_of_param in check.reads().iter().filter(|read| read.path.variable.scope == Scope::Params) {
        let (node, read) = (node_of(check, use_of_param), name_of(check, use_of_param));
        let (lower, is_key) = (read.to_lowercase(), read.eq_ignore_ascii_case("key"));
        let Some(owner) = lower.strip_suffix("id").map(|it| it.trim_end_matches('_')).or(is_key.then_some("")) else {
            continue;
        };
        let controller = check.snapshot.controller(name);
        let runs_for = |route: &&Route| runs_in(check, &controller, node, &route.target().1);
        let leading: Vec<_> = routes.to_controller(name).filter(runs_for).collect();
        let supplied = |route: &Route| {
            let variables = route.variables();
            let has_it = variables.iter().any(|variable| variable.eq_ignore_ascii_case(read));
            // A form may well post a parent's id.
            let is_from_url = owner.is_empty() || route.methods.eq_ignore_ascii_case("get");
            let is_meant = |variable: &&str| match is_key {
                true => variable.ends_with("Key") && route.origin.call.starts_with("resource"),
                false => variable.eq_ignore_ascii_case(&format!("{owner}key")),
            };
            let key = variables.into_iter().rfind(is_meant);
            key.filter(|_| !has_it && is_from_url).map(String::from)
        };
        let declares_it = |route: &&Route| route.variables().iter().any(|it| it.eq_ignore_ascii_case(read));
        if let Some((route, key)) = leading.iter().find_map(|route| Some((route, supplied(route)?)))
            && !leading.iter().any(declares_it)
            && !reads_as_well(check, use_of_param, &key)
            && !is_provided_for(check, &controller, read)
        {
            found
                .add(
                    use_of_param.path.span,
                    format!("The route {} gives no `params.{read}`.", route.pattern.replace(".[format]", "")),
                )
                .suggest(read, Some(key))
                .related(&route.origin.place, "The route");
        }
    }
}

/// Code that also reads the route's key means another value, from the query string.
fn reads_as_well(check: &Check, read: &Read, key: &str) -> bool {
    let wanted = semantic::Variable { name: syntax::Name::new(key), ..read.path.variable };
    check.reads().iter().any(|other| other.path.variable == wanted)
}

fn param(node: Node<'_>) -> Option<&str> {
    match node.path()?[..] {
        [params, name] | [_, params, name] if params.eq_ignore_ascii_case("params") => Some(name),
        _ => None,
    }
}

fn runs_in(check: &Check, controller: &Controller, node: Node, action: &str) -> bool {
    match (&check.kind, node.enclosing_function()) {
        (FileKind::View { action: own, .. }, _) => own.eq_ignore_ascii_case(action),
        (FileKind::Controller(_), Some(function)) => {
            function.is_named(action) || controller.filters_for(action).any(|it| it.through.is(function.name()))
        }
        _ => false,
    }
}

/// Whether the controller sets the parameter or asks if it is there.
fn is_provided_for(check: &Check, controller: &Controller, name: &str) -> bool {
    let provides = |node: Node| match node.as_str() {
        Some(text) => {
            let names_it = |(item, _): &(String, Span)| is_one_of(item, &[name, &format!("params.{name}")]);
            let is_a_test = |(call, argument, _): (Call, syntax::Pair, usize)| {
                argument.is("params") || is_one_of(call.name(), &["structKeyExists", "keyExists", "isDefined"])
            };
            let is_param = node.ancestors().nth(1).is_some_and(|tag| tag.is_named("param"));
            (is_param || node.argument_of().is_some_and(is_a_test)) && text.list_items().iter().any(names_it)
        }
        None => {
            let is_optional = node.role() == Role::Left && node.parent().is_some_and(|it| it.is_named("?:"));
            let is_tested = || node.argument_of().is_some_and(|(call, ..)| call.is_named("isNull"));
            node.is_named(name) && (node.role() == Role::Target || is_optional || is_tested()) && param(node).is_some()
        }
    };
    let paths = controller.class.lineage.iter().chain([&check.source.path]);
    paths.filter_map(|path| check.snapshot.source(path)).any(|source| source.root().descendants().any(provides))
}
