//! Which requests must bring an authenticity token, and what may give them one.

use std::ops::Range;

use project::Layout;
use semantic::Callee;
use wheels::Snapshot;

use crate::{
    page::VALUE,
    prelude::*,
    requests::{self, Request, Sender},
};

/// Whether the request's action refuses it without a token.
pub fn is_demanded(check: &Check, request: &Request) -> bool {
    let Some(verb) = request.verb.filter(|verb| *verb != "get") else { return false };
    let routes = check.snapshot.routes();
    let demands = |controller: &str, action: &str| check.snapshot.controller(controller).demands_token(action);
    if let Some(path) = requests::path_of(&request.url).map(|path| path.replace(VALUE, "1")) {
        return match routes.matching(verb, &path) {
            Some(found) => demands(&found.controller, &found.action),
            None => !routes.can_decide(&path) && is_always_demanded(check),
        };
    }
    if !request.url.starts_with(VALUE) {
        return !request.url.contains("//") && !request.url.contains(':') && is_always_demanded(check);
    }
    // Any other computed address may be that of another site.
    let starts_url = |call: &Call| call.span().start as usize == request.place.start + 1;
    let Some(builder) = check.framework_calls(&["URLFor"]).find(starts_url) else { return false };
    let name = builder.argument("route", 0).and_then(Node::constant).unwrap_or_default();
    match routes.named(&name).find(|route| route.accepts(verb)).map(wheels::Route::target) {
        Some((controller, action)) if !controller.is_empty() => demands(&controller, &action),
        _ => is_always_demanded(check),
    }
}

fn is_always_demanded(check: &Check) -> bool {
    #[derive(PartialEq)]
    struct Always(bool);
    let always = check.snapshot.derive_stable("", |snapshot, _| {
        let demands = |name: &String| snapshot.controller(name).token_actions == Some(Default::default());
        let names = snapshot.controller_names();
        Always(!names.is_empty() && names.iter().all(demands))
    });
    always.0
}

/// Wheels reads the token from the field `authenticityToken` or the header `X-CSRF-Token`.
pub fn names_token(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.contains("authenticitytoken") || text.contains("csrf")
}

/// Whether this part of the page has the token, or brings in something that could.
pub fn may_hold_token(check: &Check, part: Range<usize>) -> bool {
    let is_inside = |node: &Node| part.contains(&(node.span().start as usize));
    let brings_markup =
        |call: Call| is_one_of(call.name(), &["includePartial", "includeContent"]) || is_markup_of_the_app(check, call);
    names_token(&check.source.text()[part.clone()])
        || check.source.includes().any(|template| is_inside(&template))
        || check.source.calls().filter(|call| is_inside(call)).any(brings_markup)
}

/// A helper that stands in an attribute's value writes no field.
fn is_markup_of_the_app(check: &Check, call: Call) -> bool {
    let at = call.span().start as usize;
    let mut values = check.page().elements().flat_map(|element| element.attributes());
    matches!(check.callee(call), Callee::App(_)) && !values.any(|(_, value)| value.contains(&at))
}

/// Whether some script of the app sets up the sender so that all its requests get the token. For a form, any script
/// file that has the token counts.
pub fn is_added_by_script(check: &Check, sender: Sender) -> bool {
    #[derive(PartialEq)]
    struct IsServed(bool);
    let is_served = check.snapshot.derive_stable(&format!("{sender:?}"), |snapshot, sender| {
        let serves =
            |path: String| snapshot.derive_stable(&path, Served::by).0.iter().any(|it| format!("{it:?}") == sender);
        let templates = snapshot.files_under(&snapshot.config().views);
        IsServed(templates.into_iter().any(serves) || script_files(snapshot).into_iter().any(serves))
    });
    is_served.0
}

/// What a script writes to change all the requests of these senders.
const HOOKS: [(&[&str], &[Sender]); 5] = [
    (&["configRequest", "config-request", "hx-headers"], &[Sender::Htmx]),
    (&["window.fetch=", "window.fetch =", "globalThis.fetch"], &[Sender::Fetch]),
    (&["ajaxSetup", "ajaxPrefilter", "ajaxSend"], &[Sender::JQuery]),
    (&["axios.defaults", "interceptors.request"], &[Sender::Axios]),
    (&["XMLHttpRequest.prototype"], &[Sender::Htmx, Sender::JQuery, Sender::Xhr, Sender::Axios]),
];

/// A hook has the token within this many bytes. Further off, it belongs to other code of the same file.
const HOOK_REACH: usize = 800;

/// The senders that one file gives the token.
#[derive(PartialEq)]
struct Served(Vec<Sender>);

impl Served {
    fn by(snapshot: &Snapshot, path: &str) -> Self {
        let Some(source) = snapshot.source(path).filter(|source| names_token(source.text())) else {
            return Self(Vec::new());
        };
        let text = source.text();
        let around = |at: usize| {
            &text[text.floor_char_boundary(at.saturating_sub(HOOK_REACH))..text.floor_char_boundary(at + HOOK_REACH)]
        };
        let has_token = |hook: &&str| text.match_indices(hook).any(|(at, _)| names_token(around(at)));
        let hooked = HOOKS.iter().filter(|(hooks, _)| hooks.iter().any(has_token)).flat_map(|(_, senders)| *senders);
        let is_script_file = snapshot.kind_of(path) == FileKind::Other;
        Self(hooked.copied().chain(is_script_file.then_some(Sender::Form)).collect())
    }
}

const SCRIPT_FOLDERS: [&str; 7] = ["javascripts", "js", "scripts", "assets", "static", "resources", "src"];
const DEEPEST_SCRIPT: usize = 4;

/// Minified files come last. Most are large libraries, and the search usually ends before them.
fn script_files(snapshot: &Snapshot) -> Vec<String> {
    let roots: &[&str] = if snapshot.app().layout() == Layout::Nested { &["public/", ""] } else { &[""] };
    let tops = roots.iter().flat_map(|root| SCRIPT_FOLDERS.map(|folder| format!("{root}{folder}")));
    let mut folders: Vec<String> = tops.filter_map(|folder| snapshot.find(&folder)).collect();
    let mut files = Vec::new();
    while let Some(folder) = folders.pop() {
        for name in snapshot.names_in(&folder) {
            match name.rsplit_once('.') {
                Some((_, "js" | "mjs" | "ts")) => files.push(format!("{folder}/{name}")),
                None if name != "node_modules" && folder.matches('/').count() < DEEPEST_SCRIPT => {
                    folders.push(format!("{folder}/{name}"));
                }
                _ => {}
            }
        }
    }
    files.sort_by_key(|path| (path.ends_with(".min.js"), path.matches('/').count()));
    files
}
