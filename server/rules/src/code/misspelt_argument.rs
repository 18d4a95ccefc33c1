//! The part of `unknown-argument` for functions that take any argument, where only a slip is reported.

use semantic::{Callee, Target};
use wheels::{ApiFunction, Definition};

use crate::{
    prelude::*,
    spelling::{differ_in_number, is_one_slip},
    words::{count_word, is_written_once},
};

#[rustfmt::skip]
const HTML_ATTRIBUTES: &[&str] = &[
    "accept", "accesskey", "action", "align", "alt", "as", "async", "autocapitalize", "autocomplete", "autocorrect",
    "autofocus", "border", "capture", "charset", "checked", "class", "color", "cols", "content", "crossorigin", "data",
    "decoding", "defer", "dir", "dirname", "disabled", "download", "draggable", "enctype", "for", "form", "formaction",
    "formenctype", "formmethod", "formnovalidate", "formtarget", "height", "hidden", "href", "hreflang", "id",
    "inputmode", "integrity", "is", "label", "lang", "list", "loading", "max", "maxlength", "media", "method", "min",
    "minlength", "multiple", "name", "nonce", "novalidate", "onblur", "onchange", "onclick", "onfocus", "oninput",
    "onkeydown", "onkeyup", "onsubmit", "part", "pattern", "ping", "placeholder", "readonly", "referrerpolicy", "rel",
    "required", "rev", "role", "rows", "selected", "size", "sizes", "slot", "spellcheck", "src", "srcset", "step",
    "style", "tabindex", "target", "title", "type", "value", "width", "wrap",
];

/// Every name is data to these, or is a property, which `unknown-property` checks.
#[rustfmt::skip]
const TAKE_DATA: &[&str] = &[
    "addRecord", "contentFor", "create", "flashInsert", "new", "set", "setProperties", "update", "updateAll",
    "updateByKey", "updateOne", "updateRecord",
];

/// These give their other arguments to a template, as variables.
const RENDER: &[&str] = &["includePartial", "renderPartial", "renderView", "renderPage", "sendEmail"];

/// The argument of a Wheels function that `name` is a slip from. `name` is none of its parameters.
pub fn of_wheels(check: &Check, call: Call, function: &ApiFunction, name: &str) -> Option<String> {
    let is_render = is_one_of(&function.name, RENDER);
    let writes_html = function.scope == ApiScope::View && !is_render;
    if is_one_of(&function.name, TAKE_DATA) || (writes_html && is_attribute(name)) {
        return None;
    }
    let parameters = function.parameters.iter().flat_map(|it| it.aliases.iter().chain([&it.name])).map(String::as_str);
    let mail =
        ["cc", "bcc", "replyTo", "failTo", "type", "charset"].into_iter().filter(|_| function.name == "sendEmail");
    let url = ["route", "controller", "action", "key", "params", "anchor"];
    let url = url.into_iter().filter(|_| semantic::Bound { call, function, by_position: true }.builds_url());
    let attributes = HTML_ATTRIBUTES.iter().copied().filter(|_| writes_html);
    let mut known = parameters.chain(mail).chain(url).chain(attributes);
    if known.clone().any(|own| own.eq_ignore_ascii_case(name)) {
        return None;
    }
    let meant = known.find(|own| is_one_slip(name, own) && call.named(own).is_none()).map(String::from);
    let meant = meant.or_else(|| of_flash(check, function, name));
    let meant = meant.or_else(|| of_inner_element(name).filter(|_| writes_html))?;
    (!is_render || !is_for_template(check, call, name, &meant)).then_some(meant)
}

/// `redirectTo` puts its other arguments into the flash. A key of the app's own is written where it is shown, too.
fn of_flash(check: &Check, function: &ApiFunction, name: &str) -> Option<String> {
    let usual = ["error", "success", "info", "notice", "warning"].into_iter().filter(|_| function.name == "redirectTo");
    let meant = near_miss(name, usual).filter(|meant| !differ_in_number(name, meant))?;
    is_written_once(check, name).then(|| meant.into())
}

/// `labelClass` is the `class` of a field's label, and `inputClass` that of the button in `buttonTo`.
const INNER_ELEMENTS: [&str; 2] = ["label", "input"];

fn is_attribute(name: &str) -> bool {
    let inner = name.split_at_checked(5).filter(|(element, _)| is_one_of(element, &INNER_ELEMENTS));
    is_one_of(name, HTML_ATTRIBUTES) || inner.is_some_and(|(_, attribute)| is_one_of(attribute, HTML_ATTRIBUTES))
}

fn of_inner_element(name: &str) -> Option<String> {
    let common = ["labelClass", "labelStyle", "labelTitle", "inputClass", "inputStyle", "inputTitle"];
    common.into_iter().find(|own| is_one_slip(name, own)).map(String::from)
}

/// Whether the template that the call renders reads the name, or may.
fn is_for_template(check: &Check, call: Call, name: &str, meant: &str) -> bool {
    let mut templates = Vec::new();
    for mention in check.mentions_of(call.node()) {
        if let Target::Template { path: Some(path), .. } = &mention.target {
            templates.extend(check.snapshot.source(path));
        }
    }
    let is_plural = name.strip_suffix('s').is_some_and(|singular| singular.eq_ignore_ascii_case(meant));
    is_plural || templates.iter().any(|template| count_word(template.text(), name) > 0)
}

/// Reports the arguments that miss a parameter of the app's own function by a slip.
pub fn of_the_app(check: &Check, call: Call, found: &mut Findings) {
    let Callee::App(definition) = check.callee(call) else { return };
    let function = definition.function();
    for (name, span) in call.arguments().filter_map(|argument| argument.name().zip(argument.name_span())) {
        if function.parameters().any(|parameter| parameter.is_named(name)) {
            continue;
        }
        let meant = names_read(&definition).find(|own| is_one_slip(name, own) && call.named(own).is_none());
        let is_wheels = || check.api.named(call.name()).iter().any(|own| own.parameter(name).is_some());
        // A function may read an argument that it does not declare, or leave that to a file that it includes.
        if meant.is_none()
            || count_word(definition.source.text(), name) > own_uses(check, &definition, name)
            || is_wheels()
        {
            continue;
        }
        if super::missing_argument::missing_of_the_app(call, &definition).is_empty() {
            found
                .add(span, format!("`{}` has no argument `{name}`, and ignores it.", call.name()))
                .lower_unless(false, Severity::Warning)
                .suggest(name, meant)
                .related(&definition.place(), "The function");
        }
    }
}

/// How often the function's own file passes an argument of this name, which is no sign that anything reads it.
fn own_uses(check: &Check, definition: &Definition, name: &str) -> usize {
    let is_same_file = definition.source.path == check.source.path;
    if is_same_file { check.source.nodes_of(Kind::Pair).filter(|pair| pair.is_named(name)).count() } else { 0 }
}

/// Its parameters, and what it reads as `arguments.name`.
fn names_read(definition: &Definition) -> impl Iterator<Item = &str> {
    let function = definition.function();
    let is_argument = |node: &Node| {
        node.kind() == Kind::Member && node.child(Role::Receiver).is_some_and(|on| on.is_identifier("arguments"))
    };
    function.parameters().map(|it| it.name()).chain(function.descendants().filter(is_argument).map(Node::name))
}
