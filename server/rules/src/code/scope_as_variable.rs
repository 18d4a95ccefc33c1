use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "scope-as-variable",
    severity: Severity::Warning,
    doc: "A parameter or a variable has the name of a scope, such as `url` or `client`, and is used without a \
          prefix. Lucee gives the scope instead.",
    example: Example {
        within: "controller",
        wrong: "private function shorten(url) {\n\treturn Left(url, 20);\n}",
        right: "private function shorten(url) {\n\treturn Left(arguments.url, 20);\n}",
    },
    check,
    ..Rule::DEFAULT
};

const SCOPES: &[&str] = &["url", "form", "cgi", "cookie", "client", "session", "request", "application", "server"];

fn check(check: &Check, found: &mut Findings) {
    let is_scope = |node: &Node| node.kind() == Kind::Identifier && is_one_of(node.name(), SCOPES);
    let is_declaration = |node: Node| node.role() == Role::Target && node.parent().is_some_and(Node::has_var);
    for node in check.source.root().descendants().filter(|node| is_scope(node) && !is_declaration(*node)) {
        let Some(function) = node.ancestors().find_map(Node::as_function) else { continue };
        let name = node.name();
        let parameter = function.parameters().find(|parameter| parameter.is_named(name));
        let local = || function.own_descendants().find(|other| other.is_identifier(name) && is_declaration(*other));
        let (prefix, declared) = match (parameter, local()) {
            (_, Some(local)) => ("local", local),
            (Some(parameter), _) => ("arguments", parameter.node()),
            _ => {
                let value = node.parent().filter(|_| node.role() == Role::Target).and_then(|it| it.child(Role::Value));
                if value.is_some_and(|it| it.kind() == Kind::String || check.model_of(it).is_some()) {
                    found.add(
                        node.span(),
                        format!("`{name}` is a scope, so this value cannot be read. Choose another name."),
                    );
                }
                continue;
            }
        };
        // Code that spells the prefix out elsewhere knows the difference, and means the scope here.
        let is_prefixed = |other: Node| {
            other.is_named(name) && other.child(Role::Receiver).is_some_and(|scope| scope.is_identifier(prefix))
        };
        if node.role() == Role::Receiver && function.own_descendants().any(is_prefixed) {
            continue;
        }
        found
            .add(node.span(), format!("`{name}` here is the scope, not the variable. Write `{prefix}.{name}`."))
            .related(&check.source.place(declared.name_span()), "The variable")
            .fix(Fix::likely(format!("Write `{prefix}.{name}`")).insert(node.span().start, format!("{prefix}.")));
    }
}
