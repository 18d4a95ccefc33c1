//! The requests that a page's links, forms, htmx attributes and scripts send.

use std::ops::Range;

use syntax::Span;

use crate::page::{CODE, Element, Page, VALUE};

pub const VERBS: [&str; 5] = ["get", "post", "put", "patch", "delete"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sender {
    Link,
    Form,
    Htmx,
    Fetch,
    JQuery,
    Xhr,
    Axios,
}

pub struct Request {
    pub sender: Sender,
    /// The position of its element in the page.
    element: usize,
    /// Where the address is written. Empty for a form that posts to its own page.
    pub place: Range<usize>,
    /// With its computed parts masked.
    pub url: String,
    /// `None` when the source does not settle it.
    pub verb: Option<&'static str>,
    /// The arguments of a script's call.
    pub arguments: Range<usize>,
}

impl Request {
    /// The link, form or script, or what has the htmx attribute.
    pub fn element<'p>(&self, page: &'p Page) -> Element<'p> {
        page.element(self.element)
    }

    pub fn span(&self, page: &Page) -> Span {
        let place = if self.place.is_empty() { self.element(page).opening() } else { self.place.clone() };
        Span::new(place.start, place.end)
    }
}

pub fn in_page(page: &Page) -> Vec<Request> {
    let mut requests = Vec::new();
    for (position, element) in page.elements().enumerate() {
        let by_htmx = element.attributes().find_map(|(name, value)| Some((htmx_verb(name)?, value)));
        let (sender, verb, place) = match by_htmx {
            Some((verb, place)) => (Sender::Htmx, Some(verb), Some(place)),
            None if element.is("a") => (Sender::Link, verb_of_link(element), element.place_of("href")),
            None if element.is("form") => {
                (Sender::Form, verb_of_form(element), Some(element.place_of("action").unwrap_or_default()))
            }
            None if element.is("script") => {
                requests.extend(in_script(page, position));
                continue;
            }
            None => continue,
        };
        let Some(place) = place else { continue };
        let url = page.text[place.clone()].to_owned();
        requests.push(Request { sender, element: position, place, url, verb, arguments: 0..0 });
    }
    requests
}

pub fn verb(name: &str) -> Option<&'static str> {
    VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(name))
}

pub fn is_htmx_sender(element: Element) -> bool {
    element.attributes().any(|(name, _)| htmx_verb(name).is_some())
}

fn htmx_verb(attribute: &str) -> Option<&'static str> {
    verb(attribute.strip_prefix("data-").unwrap_or(attribute).strip_prefix("hx-")?)
}

/// A script may send a link by another verb, and finds it by such attributes.
fn verb_of_link(link: Element) -> Option<&'static str> {
    let is_for_script = |name: &str| name.starts_with("data-") || name.starts_with(VALUE) || name == "onclick";
    (!link.attributes().any(|(name, _)| is_for_script(name))).then_some("get")
}

fn verb_of_form(form: Element) -> Option<&'static str> {
    // A browser sends any other method as GET, and a form without one is often sent by a script.
    verb(form.value("method")?).filter(|verb| matches!(*verb, "get" | "post"))
}

fn in_script(page: &Page, element: usize) -> impl Iterator<Item = Request> {
    let extent = page.element(element).extent();
    let code = &page.text[extent.clone()];
    code.match_indices('(').filter_map(move |(open, _)| {
        let (sender, own_verb) = sender_before(&code[..open])?;
        if is_commented_out(&code[..open]) {
            return None;
        }
        let arguments = arguments_at(&code[open + 1..]);
        let (verb, url_at) = match own_verb {
            Verb::Fixed(verb) => (Some(verb), 0),
            Verb::First => (Some(verb(string_at(arguments, 0)?.1)?), arguments.find(',')? + 1),
            Verb::InOptions => (verb_in_options(arguments), after_key(arguments, "url").unwrap_or(0)),
        };
        let (at, literal) = string_at(arguments, url_at)?;
        let goes_on = arguments[at + literal.len() + 1..].trim_start().starts_with('+');
        let mut url = literal.split("${").next().unwrap_or_default().to_owned();
        url.extend((goes_on || url.len() < literal.len()).then_some(CODE));
        let start = extent.start + open + 1;
        let place = start + at..start + at + literal.len();
        Some(Request { sender, element, place, url, verb, arguments: start..start + arguments.len() })
    })
}

/// Where a call has its verb.
enum Verb {
    Fixed(&'static str),
    First,
    InOptions,
}

fn sender_before(code: &str) -> Option<(Sender, Verb)> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$' | '.');
    let callee = &code[code.trim_end_matches(is_in_name).len()..];
    Some(match callee.rsplit_once('.').unwrap_or(("window", callee)) {
        ("window", "fetch") => (Sender::Fetch, Verb::InOptions),
        ("$" | "jQuery", "ajax") => (Sender::JQuery, Verb::InOptions),
        ("$" | "jQuery", "get" | "getJSON") => (Sender::JQuery, Verb::Fixed("get")),
        ("$" | "jQuery", "post") => (Sender::JQuery, Verb::Fixed("post")),
        ("axios", name) => (Sender::Axios, Verb::Fixed(verb(name)?)),
        ("htmx", "ajax") => (Sender::Htmx, Verb::First),
        (_, "open") => (Sender::Xhr, Verb::First),
        _ => return None,
    })
}

fn is_commented_out(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    line.trim_start().starts_with("//") || before.rfind("/*") > before.rfind("*/")
}

/// The text up to the parenthesis that closes a call.
fn arguments_at(code: &str) -> &str {
    let mut depth = 1;
    let close = code.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    });
    &code[..close.unwrap_or(code.len())]
}

/// The content of the string that comes next, with its offset.
fn string_at(code: &str, at: usize) -> Option<(usize, &str)> {
    let rest = code[at..].trim_start();
    let quote = rest.chars().next().filter(|letter| matches!(letter, '"' | '\'' | '`'))?;
    Some((code.len() - rest.len() + 1, rest[1..].split_once(quote)?.0))
}

/// The offset after `key:` in the outermost object literal.
pub fn after_key(code: &str, key: &str) -> Option<usize> {
    code.match_indices(key).find_map(|(at, _)| {
        let before = code[..at].trim_end_matches(['"', '\'']).trim_end();
        let is_outermost = before.matches('{').count() == before.matches('}').count() + 1;
        let value = code[at + key.len()..].trim_start_matches(['"', '\'']).trim_start().strip_prefix(':')?;
        (is_outermost && before.ends_with(['{', ','])).then_some(code.len() - value.len())
    })
}

fn verb_in_options(arguments: &str) -> Option<&'static str> {
    match after_key(arguments, "method").or_else(|| after_key(arguments, "type")) {
        Some(at) => verb(string_at(arguments, at)?.1),
        // Options in a variable may hold any verb.
        None => (!arguments.contains(',')).then_some("get"),
    }
}

/// The path that Wheels gets for an address on this site, with [`VALUE`] for each computed part.
pub fn path_of(url: &str) -> Option<String> {
    let url = url.trim();
    let (path, query) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    if !path.starts_with('/') || path.starts_with("//") || query.contains("controller=") {
        return None;
    }
    let below = ["/index.cfm", "/rewrite.cfm"].iter().find_map(|front| path.strip_prefix(front));
    // What follows a tag may belong to either of its branches.
    let known = below.unwrap_or(path).split_inclusive(CODE).next().unwrap_or("/");
    let mut letters: Vec<char> = known.chars().map(|letter| if letter == CODE { VALUE } else { letter }).collect();
    letters.dedup_by(|one, other| (*one, *other) == (VALUE, VALUE));
    Some(letters.into_iter().collect())
}
