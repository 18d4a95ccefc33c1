use super::tokens;
use crate::{
    prelude::*,
    requests::{Request, Sender},
};

pub const RULE: Rule = Rule {
    name: "missing-form-token",
    severity: Severity::Warning,
    doc: "A `<form>` that is written as HTML posts without the authenticity token to an action that demands one. \
          Forms that a script with the token may send, or that go to another site, are left alone.",
    example: Example {
        within: "view",
        wrong: r#"<form method="post" action="/posts"></form>"#,
        right: r#"<form method="post" action="/posts"><cfoutput>#authenticityTokenField()#</cfoutput></form>"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for request in check.requests().iter().filter(|it| it.sender == Sender::Form && it.verb == Some("post")) {
        let (opening, extent) = (request.element(check.page()).opening(), request.element(check.page()).extent());
        // The rest of a form that is not closed here is in another file.
        let is_whole = extent.end < check.source.text().len();
        if is_whole
            && !tokens::may_hold_token(check, extent)
            && tokens::is_demanded(check, request)
            && !may_be_sent_by_script(check, request)
        {
            let message = "This form posts no authenticity token, so Wheels refuses it. \
                           Use `startFormTag`, or add `authenticityTokenField()`.";
            found.add(Span::new(opening.start, opening.end), message);
        }
    }
}

fn may_be_sent_by_script(check: &Check, request: &Request) -> bool {
    let form = request.element(check.page());
    let is_handle = |name: &str| is_one_of(name, &["id", "class", "onsubmit", "hx-boost"]) || name.starts_with("data-");
    let mut scripts = check.page().elements().filter(|element| element.is("script"));
    scripts.any(|script| tokens::names_token(&check.source.text()[script.extent()]))
        || (form.attributes().any(|(name, _)| is_handle(name)) && tokens::is_added_by_script(check, Sender::Form))
}
