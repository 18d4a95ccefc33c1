use std::collections::HashMap;

use super::sql;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "interpolated-where",
    severity: Severity::Warning,
    doc: "A value from the request, or an argument of a scope's handler, is written into `where`. A quote in it \
          changes the condition. A value that the code has checked as a number, or by `verifies`, is left alone.",
    example: Example {
        within: "action",
        wrong: r##"posts = model("Post").findAll(where="title = '#params.q#'");"##,
        right: r#"posts = model("Post").where("title", params.q).get();"#,
    },
    check,
    ..Rule::DEFAULT
};

/// Functions whose result still holds the quotes that they were given.
const KEEP_QUOTES: &[&str] = &[
    "trim",
    "lTrim",
    "rTrim",
    "lCase",
    "uCase",
    "left",
    "right",
    "mid",
    "toString",
    "urlDecode",
    "preserveSingleQuotes",
];

fn check(check: &Check, found: &mut Findings) {
    let handlers = sql::handlers(check);
    let is_from_outside = |node: Node| match node.path().as_deref() {
        Some([scope, name, ..]) if is_one_of(scope, &["params", "url", "form", "cookie"]) => {
            !is_one_of(name, &["controller", "action", "route"])
        }
        Some([scope, params, _, ..]) if scope.eq_ignore_ascii_case("variables") => {
            params.eq_ignore_ascii_case("params")
        }
        // Wheels 4 escapes the quotes in a handler's arguments, which does not protect an unquoted value.
        Some([scope, _]) if scope.eq_ignore_ascii_case("arguments") => {
            node.ancestors().any(|outer| handlers.contains(&outer))
        }
        _ => false,
    };
    let mut verdicts = HashMap::new();
    let mut is_checked = |value: Node| {
        let key = (value.enclosing_function().map(|function| function.id()), value.text().to_lowercase());
        *verdicts.entry(key).or_insert_with(|| is_checked(check, value))
    };
    for clause in sql::clauses(check, "where").into_iter().filter(|_| check.kind != FileKind::Test) {
        for part in computed_parts(clause) {
            let origins: Vec<_> = sql::origins(part).into_iter().flat_map(computed_parts).collect();
            let Some(origin) = origins.into_iter().find(|origin| is_from_outside(*origin)) else { continue };
            if !is_checked(part) && !is_checked(origin) {
                let way_out = if check.major >= 4 {
                    "Use `where(property, value)`."
                } else {
                    "Use a dynamic finder, or check it."
                };
                found.add(part.span(), format!("`{}` can change this condition. {way_out}", origin.text()));
            }
        }
    }
}

fn computed_parts(node: Node<'_>) -> Vec<Node<'_>> {
    match node.kind() {
        Kind::String | Kind::Concat | Kind::Output => node.children().flat_map(computed_parts).collect(),
        Kind::Binary if node.is_named("?:") => node.child(Role::Left).into_iter().collect(),
        Kind::Call if is_one_of(node.name(), KEEP_QUOTES) => {
            let inner = node.child(Role::Receiver).or(node.child(Role::Argument));
            inner
                .filter(|inner| inner.kind() != Kind::Call || inner.role() == Role::Argument)
                .map_or_else(Vec::new, computed_parts)
        }
        _ => vec![node],
    }
}

fn is_checked(check: &Check, value: Node) -> bool {
    let function = value.enclosing_function();
    let around = function.map_or(check.source.root(), |function| function.node());
    let is_typed =
        |call: Call| call.named("paramsTypes").is_some_and(|types| !types.text().to_lowercase().contains("string"));
    let tests_it = |call: Call| {
        is_one_of(
            call.name(),
            &[
                "isNumeric",
                "isValid",
                "isDate",
                "isBoolean",
                "listFind",
                "listFindNoCase",
                "arrayFind",
                "arrayContains",
                "reFind",
                "reFindNoCase",
            ],
        ) && call.arguments().any(|argument| argument.value().text().eq_ignore_ascii_case(value.text()))
    };
    let is_verified = || {
        let action = function.map_or("", |function| function.name());
        check.controllers().iter().flat_map(|controller| &controller.verifications).any(|verification| {
            verification.params.iter().any(|param| param.is(value.name()))
                && (verification.actions.includes(action)
                    || function.is_some_and(|it| it.access() == syntax::Access::Private))
                && check.call_at(verification.place.span).is_none_or(is_typed)
        })
    };
    let is_typed_parameter = |parameter: syntax::Parameter| {
        parameter.is_named(value.name())
            && parameter.type_name().is_some_and(|it| is_one_of(&it, &["numeric", "boolean", "date", "uuid"]))
    };
    around.calls().any(tests_it) || is_verified() || function.is_some_and(|it| it.parameters().any(is_typed_parameter))
}
