use semantic::Renderer;

use super::tokens::{self, names_token};
use crate::{
    page::Element,
    prelude::*,
    requests::{self, Request, Sender},
};

pub const RULE: Rule = Rule {
    name: "missing-request-token",
    severity: Severity::Warning,
    doc: "A view sends POST, PUT, PATCH or DELETE with htmx, `fetch`, jQuery, axios or `XMLHttpRequest`, without the \
          authenticity token that the action demands. Nothing is reported if a layout or a script file adds the \
          token to every request, as with `hx-headers`, `htmx:configRequest` or `$.ajaxSetup`.",
    example: Example {
        within: "view",
        wrong: r#"<button hx-post="/posts">Add</button>"#,
        right: r##"<cfoutput><form hx-post="/posts">#authenticityTokenField()#<button>Add</button></form></cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for request in check.requests().iter().filter(|it| !matches!(it.sender, Sender::Link | Sender::Form)) {
        if !tokens::is_demanded(check, request) {
            continue;
        }
        let element = request.element(check.page());
        let (may_have_it, way_out) = match element.is("script") {
            true => {
                (script_may_send_it(check, request), "Send `authenticityToken()` as the field `authenticityToken`.")
            }
            false if element.is("form") => (htmx_may_send_it(check, element), "Add `authenticityTokenField()`."),
            false => (htmx_may_send_it(check, element), "Put `authenticityToken` in its `hx-vals`."),
        };
        if !may_have_it && !tokens::is_added_by_script(check, request.sender) {
            let verb = request.verb.unwrap_or_default().to_uppercase();
            let message = format!("This {verb} has no authenticity token, so Wheels refuses it. {way_out}");
            found.add(request.span(check.page()), message);
        }
    }
}

fn script_may_send_it(check: &Check, request: &Request) -> bool {
    let script = &check.source.text()[request.element(check.page()).extent()];
    let sends_form = script.contains(".serialize") || script.split("FormData(").skip(1).any(|it| !it.starts_with(')'));
    let arguments = &check.page().text[request.arguments.clone()];
    let headers = requests::after_key(arguments, "headers").map(|at| arguments[at..].trim_start());
    let has_shared_headers = headers.is_some_and(|headers| !headers.starts_with('{')) || arguments.contains("...");
    names_token(script) || sends_form || has_shared_headers
}

fn htmx_may_send_it(check: &Check, element: Element) -> bool {
    let at = element.opening().start;
    let earlier = || check.page().elements().take_while(|other| other.opening().start <= at);
    // An element hands these down to those inside it, unless it is a sender itself.
    let gives_values = |other: Element| {
        let may_be_around = other.opening().start == at || !requests::is_htmx_sender(other);
        let has_token = |name| other.place_of(name).is_some_and(|value| names_token(&check.source.text()[value]));
        may_be_around && (other.value("hx-include").is_some() || has_token("hx-vals") || has_token("hx-vars"))
    };
    if names_token(&check.source.text()[element.start_tag()]) || earlier().any(gives_values) {
        return true;
    }
    // htmx also sends the fields of the form around the element.
    match earlier().filter(|other| other.is("form")).last().map(Element::extent).filter(|form| form.contains(&at)) {
        Some(form) => tokens::may_hold_token(check, form),
        None => is_in_helpers_form(check, at) || may_be_included_in_form(check),
    }
}

fn is_in_helpers_form(check: &Check, at: usize) -> bool {
    let helpers = check.source.calls().filter(|call| is_one_of(call.name(), &["startFormTag", "endFormTag"]));
    helpers.filter(|call| (call.span().start as usize) < at).last().is_some_and(|call| call.is_named("startFormTag"))
}

fn may_be_included_in_form(check: &Check) -> bool {
    let has_form = |renderer: Renderer| {
        let Renderer::Call { path, .. } = renderer else { return false };
        check.snapshot.source(&path).is_some_and(|source| {
            source.calls().any(|call| is_one_of(call.name(), &["startFormTag", "authenticityTokenField"]))
        })
    };
    semantic::renderers(check.snapshot, &check.source.path).into_iter().any(has_form)
}
