use semantic::Callee;
use wheels::Model;

use super::file::own;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "invalid-validation-condition",
    doc: "A validation's `condition` or `unless` is more than Wheels can read, or calls a method that the model \
          lacks. From Wheels 3 it is not run as CFML. It can be `this.name`, `this.method(name='text')`, `method()`, \
          `!method()`, or one comparison of something on `this` with a literal. With anything else Wheels throws, \
          or validates at the wrong times.",
    example: Example {
        within: "model",
        wrong: r#"validatesPresenceOf(property="title", condition="this.postId gt 0 AND this.user_id gt 0");"#,
        right: r#"validatesPresenceOf(property="title", condition="this.postId gt 0");"#,
    },
    runs: Runs::AlsoOnUpgradeTo(&[V3, V4_0_4, V4_2]),
    check,
    ..Rule::DEFAULT
};

const COMPARISONS: &[&str] = &["==", "!=", "<", "<=", ">", ">=", "eq", "neq", "lt", "lte", "gt", "gte"];

fn check(check: &Check, found: &mut Findings) {
    let calls = check.source.calls().filter(|_| matches!(check.kind, FileKind::Model(_)) || check.is_plugin());
    for call in calls.filter(|call| Model::is_callback_or_validation(call.name()) && check.is_declaration(*call)) {
        for parameter in ["condition", "unless"] {
            let Some(string) = call.named(parameter).and_then(Node::as_str).filter(|it| it.is_literal()) else {
                continue;
            };
            let code = syntax::parse(&format!("x = {};", string.value()), syntax::Dialect::Script);
            let value = code.root().children().next().and_then(|assignment| assignment.child(Role::Value));
            let Some(value) = value.filter(|_| !code.has_errors()) else { continue };
            let first = value.child(Role::Left).unwrap_or(value);
            if check.crosses(V4_2) && first.kind() == Kind::Identifier && (first == value || is_comparison(value)) {
                let name = first.name();
                let message = format!(
                    "Wheels 4.2 reads `{name}` as `this.{name}`, where earlier versions took it for text. \
                     So this validation will run at other times."
                );
                found.add(string.content_span(), message).lower_unless(false, Severity::Warning);
            } else if check.major >= 3 && !is_readable(value) {
                let advice = match presence_test(value) {
                    Some(test) => format!("Write `{test}`."),
                    None => format!("Move the test into a method, and pass `{parameter}=\"thatMethod()\"`."),
                };
                let message = format!(
                    "Wheels cannot evaluate this `{parameter}`, so it throws or validates at the wrong times. {advice}"
                );
                found
                    .add(string.content_span(), message)
                    .lower_unless(check.knows_major(), Severity::Warning)
                    .lower_unless(!check.is_past_4_0() || check.is_upgrade, Severity::Hint)
                    .fix(presence_test(value).map(|test| {
                        Fix::safe_if(check.crosses(V3), format!("Write `{test}`"))
                            .replace(string.span(), format!("\"{test}\""))
                    }));
            } else if let Some(method) = value.calls().find(|it| !check.is_upgrade && is_missing(check, *it)) {
                let (name, start) = (method.name(), method.name_span().start as usize - "x = ".len());
                let own = check.classes().iter().flat_map(|class| class.functions()).map(|it| it.name());
                found
                    .add(string.file_span(start..start + name.len()), format!("This model has no method `{name}`."))
                    .lower_unless(false, Severity::Warning)
                    .suggest(name, nearest(name, own));
            }
        }
    }
}

/// What Wheels can read in place of `StructKeyExists(this, "name")` and `IsDefined("this.name")`.
fn presence_test(value: Node) -> Option<String> {
    let call = value.as_call().filter(|call| call.receiver().is_none())?;
    let name = if call.is_named("structKeyExists") && call.positional(0)?.is_identifier("this") {
        call.positional(1)?.constant()?.into_owned()
    } else {
        let path = call.positional(0).filter(|_| call.is_named("isDefined"))?.constant()?;
        path.split_once('.').filter(|(scope, _)| is_one_of(scope, &["this"]))?.1.to_owned()
    };
    name.chars().all(|letter| letter.is_alphanumeric() || letter == '_').then(|| has_property(&name))
}

/// Wheels passes on only the named arguments of a call in a condition.
pub fn has_property(name: &str) -> String {
    format!("this.hasProperty(property='{name}')")
}

fn is_comparison(value: Node) -> bool {
    value.kind() == Kind::Binary && is_one_of(value.name(), COMPARISONS)
}

fn is_readable(value: Node) -> bool {
    match (value.kind(), value.child(Role::Left).zip(value.child(Role::Right))) {
        (Kind::Binary, Some((left, right))) => {
            // A bare word on the right is read as text.
            let is_literal = right.constant().is_some() || right.kind() == Kind::Identifier;
            is_comparison(value) && is_literal && (is_on_this(left) || left.constant().is_some())
        }
        (Kind::Unary, _) => value.name() == "!" && value.child(Role::Value).is_some_and(is_bare_call),
        _ => is_on_this(value) || is_bare_call(value),
    }
}

fn is_on_this(value: Node) -> bool {
    matches!(value.kind(), Kind::Member | Kind::Call)
        && value.child(Role::Receiver).is_some_and(|receiver| receiver.is_identifier("this"))
        && value.arguments().all(|argument| !argument.is_positional() && argument.value().constant().is_some())
}

fn is_bare_call(value: Node) -> bool {
    value.as_call().is_some_and(|call| call.receiver().is_none() && call.arguments().next().is_none())
}

fn is_missing(check: &Check, call: Call) -> bool {
    let name = call.name();
    let is_unknown =
        |surface: std::rc::Rc<semantic::Surface>| matches!(check.callee_on(&surface, name), Callee::Unknown);
    call.is_on_self()
        && !lucee::is_built_in(name)
        && check.trusts_api()
        && own(check).is_some_and(|model| model.complete && model.class.function("onMissingMethod").is_none())
        && !check.may_hide_function(name)
        && check.surface(None).is_some_and(is_unknown)
}
