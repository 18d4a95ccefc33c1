use std::cell::LazyCell;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-form-token",
    severity: Severity::Warning,
    doc: "A `<form>` that is written as HTML posts without the authenticity token, and every controller demands one. \
          Forms that a script may send, or that go to another site, are left alone.",
    example: Example {
        within: "view",
        wrong: r#"<form method="post" action="/posts"></form>"#,
        right: r#"<form method="post" action="/posts"><cfoutput>#authenticityTokenField()#</cfoutput></form>"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let text = if check.is_template() { check.source.text().to_ascii_lowercase() } else { return };
    if text.contains("<script") {
        return;
    }
    let is_always_demanded = LazyCell::new(|| is_always_demanded(check));
    for (at, _) in text.match_indices("<form ") {
        let Some((tag, body)) = text[at..].split_once("</form").and_then(|(form, _)| form.split_once('>')) else {
            continue;
        };
        let has_any = |text: &str, words: &str| words.split(' ').any(|word| text.contains(word));
        if tag.replace(['"', '\''], "").contains("method=post")
            && !has_any(tag, "// hx- data- submit id= <cf")
            && !has_any(body, "token csrf include hx-")
            && *is_always_demanded
            && check.source.node_at(at + 1).kind() == Kind::Text
            && text[..at].rfind("<!--") <= text[..at].rfind("-->")
            && !calls_helper(check, at..at + tag.len() + body.len())
        {
            let message = "This form posts no authenticity token, so Wheels refuses it. \
                           Use `startFormTag`, or add `authenticityTokenField()`.";
            found.add(Span::new(at, at + "<form".len()), message);
        }
    }
}

/// A function of the app may write the token, or the address of another site.
fn calls_helper(check: &Check, form: std::ops::Range<usize>) -> bool {
    let is_inside = |call: &Call| form.contains(&(call.span().start as usize));
    check.source.calls().filter(is_inside).any(|call| matches!(check.callee(call), semantic::Callee::App(_)))
}

fn is_always_demanded(check: &Check) -> bool {
    let demands = |name: &String| {
        let place = check.snapshot.controller(name).forgery_protection.clone()?;
        let source = check.snapshot.source(&place.path)?;
        let call = source.calls().find(|call| call.is_named("protectsFromForgery"))?;
        Some(call.arguments().all(|argument| argument.is("with") && argument.value().text().contains("exception")))
    };
    let names = check.snapshot.controller_names();
    !names.is_empty() && names.iter().all(|name| demands(name) == Some(true))
}
