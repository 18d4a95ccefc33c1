use crate::{
    built_ins::{has_hidden_options, option},
    prelude::*,
};

pub const RULE: Rule = Rule {
    name: "cookie-without-flags",
    severity: Severity::Warning,
    doc: "A cookie holds a value that the server made, such as a token, and lacks `httpOnly`, so any script on the \
          page can read it. Fixed values and those from the request are left alone, and so is `httpOnly=false`.",
    example: Example {
        within: "action",
        wrong: r#"cfcookie(name="device", value=CreateUUID(), expires=30);"#,
        right: r#"cfcookie(name="device", value=CreateUUID(), expires=30, httpOnly=true, secure=true);"#,
    },
    check,
    weakness: Some(Weakness { cwe: 1004, score: 4.3 }),
    ..Rule::DEFAULT
};

const MESSAGE: &str = "Any script on the page can read this cookie.";

fn check(check: &Check, found: &mut Findings) {
    if check.kind == FileKind::Test {
        return;
    }
    for cookie in check.built_in_tags(&["cookie"]).filter(|cookie| !has_hidden_options(*cookie)) {
        let is_deleted =
            option(cookie, "expires").and_then(Node::constant).is_some_and(|it| is_one_of(&it, &["now", "0"]));
        if option(cookie, "httpOnly").is_none() && option(cookie, "value").is_some_and(is_from_server) && !is_deleted {
            found.add(cookie.name_span(), format!("{MESSAGE} Add `httpOnly=true`, and `secure=true` on HTTPS."));
        }
    }
    for assignment in check.source.nodes_of(Kind::Assign) {
        let in_scope = |target: &Node| target.child(Role::Receiver).is_some_and(|it| it.is_identifier("cookie"));
        let Some((target, value)) = assignment.child(Role::Target).filter(in_scope).zip(assignment.child(Role::Value))
        else {
            continue;
        };
        let is_open = match value.kind() {
            Kind::Struct => value.entry("httpOnly").is_none() && value.entry("value").is_some_and(is_from_server),
            // A variable may hold a struct with the flags.
            Kind::Identifier | Kind::Member => false,
            _ => is_from_server(value),
        };
        if is_open {
            found.add(target.span(), format!("{MESSAGE} Set it with `cfcookie` and `httpOnly=true`."));
        }
    }
}

/// What the visitor sent is no secret from the page's scripts.
fn is_from_server(value: Node) -> bool {
    let is_sent = |node: Node| ["params", "url", "form", "cookie"].iter().any(|scope| node.is_identifier(scope));
    let value = value.unquoted();
    let mut parts = std::iter::once(value).chain(value.descendants());
    // Only its name says what a caller passes.
    let is_passed = |node: Node| node.is_identifier("arguments") && !node.parent().is_some_and(is_credential);
    value.constant().is_none() && !value.is_named("now") && !parts.any(|part| is_sent(part) || is_passed(part))
}

fn is_credential(argument: Node) -> bool {
    is_one_of(argument.name(), &["token", "secret", "password", "sessionId", "userId"])
}
