//! Whether a word that the analysis makes nothing of could be a use of a symbol, told from where it stands.

use semantic::{Analysis, Bound, Callee};
use syntax::{Call, Kind, Node, Role, Span};
use wheels::ApiScope;

use super::{
    matching::plain,
    words::{Around, qualifier},
};
use crate::Symbol;

/// Arguments of Wheels' functions that only say how something looks.
#[rustfmt::skip]
const FOR_DISPLAY: &[&str] = &[
    "alt", "append", "class", "confirm", "id", "inputclass", "label", "labelclass", "message", "placeholder", "prepend",
    "rel", "style", "target", "text", "title", "type",
];

/// Their keys are not the app's to choose, or never hold a record.
const OTHER_SCOPES: &[&str] = &["cfcatch", "cgi", "server"];

const IN_STRING: &str = "the name stands in a plain string";
const IN_SQL: &str = "it stands in SQL";

/// Why the word at `span` may be the symbol. `None` if it cannot be.
pub fn doubt(analysis: &Analysis, span: Span, symbol: &Symbol) -> Option<&'static str> {
    let node = analysis.source.node_at(span.start as usize);
    let is_member = matches!(symbol, Symbol::Column { .. } | Symbol::Association { .. });
    let is_in_sql = analysis.raw_sql().query_at(span).is_some();
    match node.kind() {
        _ if is_in_sql && matches!(symbol, Symbol::Column { .. }) => Some(IN_SQL),
        Kind::String => in_string(analysis, node, span, symbol),
        Kind::Text => in_page_text(node, span, symbol),
        Kind::Member if is_member => {
            let receiver = node.child(Role::Receiver)?;
            let is_other = OTHER_SCOPES.iter().any(|scope| receiver.is_identifier(scope));
            (!is_other).then_some("it is not known what this is a part of")
        }
        Kind::Member if matches!(symbol, Symbol::Action { .. }) => {
            node.child(Role::Receiver)?.is_identifier("this").then_some("it may be the function, passed as a value")
        }
        Kind::Pair if is_member => is_data_key(analysis, node).then_some("it is a key that may reach a model"),
        Kind::Parameter if is_member => passes_arguments_on(node).then_some("the function passes its arguments on"),
        Kind::Unknown => Some("this code could not be read"),
        _ => None,
    }
}

fn in_string(analysis: &Analysis, string: Node, span: Span, symbol: &Symbol) -> Option<&'static str> {
    if is_for_something_else(analysis, string, symbol) {
        return None;
    }
    let around = Around::new(analysis.source.text(), string.as_str()?.content_span(), span);
    let may_be = match symbol {
        Symbol::Column { .. } => !around.is_in_prose() || around.reads_like_sql(),
        _ if around.is_in_prose() || around.is_hyphenated() => false,
        // A route's name is no part of its URL.
        Symbol::Route(_) => !around.before.ends_with(['/', '#']) && !around.after.starts_with(['/', '#']),
        _ => around.qualifier().zip(qualifier(symbol)).is_none_or(|(written, own)| plain(written) == plain(own)),
    };
    may_be.then_some(IN_STRING)
}

/// Whether the string goes to a parameter of Wheels that cannot take the symbol's name.
fn is_for_something_else(analysis: &Analysis, string: Node, symbol: &Symbol) -> bool {
    let Some((call, argument, _)) = string.argument_of() else { return false };
    let function = match analysis.callee(call) {
        Callee::Framework(function) => Some(function),
        Callee::App(own) if own.is_wrapper() => analysis.api.named(call.name()).first(),
        _ => None,
    };
    let Some(function) = function else { return false };
    match function.scope {
        ApiScope::Mapper => true,
        ApiScope::Migration | ApiScope::TableBuilder => !matches!(symbol, Symbol::Column { .. }),
        _ => {
            let parameter = Bound { call, function, by_position: true }.arguments().find(|(_, own)| *own == argument);
            parameter.is_some_and(|(name, _)| FOR_DISPLAY.contains(&name.as_str()))
        }
    }
}

fn in_page_text(text: Node, span: Span, symbol: &Symbol) -> Option<&'static str> {
    let around = Around::new(text.file().text(), text.span(), span);
    match symbol {
        Symbol::Column { .. } if text.is_inside_tag("query") => Some(IN_SQL),
        Symbol::Column { .. } if text.is_inside_tag("savecontent") && around.reads_like_sql() => Some(IN_SQL),
        Symbol::Column { .. } | Symbol::Association { .. } => {
            let is_field = around.before.ends_with('[') && around.after.starts_with(']');
            let is_named = ["name=\"", "name='"].iter().any(|start| around.before.ends_with(start));
            (is_field || is_named).then_some("it may name a form field")
        }
        Symbol::Action { .. } => {
            let is_path = around.qualifier().map(plain) == qualifier(symbol).map(plain);
            let is_url = is_path || around.before.ends_with("action=");
            (is_url && !around.is_hyphenated()).then_some("it may be part of a URL")
        }
        Symbol::Controller(_) => {
            let is_url = around.before.ends_with('/') || around.before.ends_with("controller=");
            (is_url && !around.is_hyphenated()).then_some("it may be part of a URL")
        }
        _ => None,
    }
}

/// Whether a named value is a struct's entry, or an argument that is not known to mean something else.
fn is_data_key(analysis: &Analysis, pair: Node) -> bool {
    let is_own_argument = |call: Call| match analysis.callee(call) {
        Callee::Framework(function) => {
            let takes_properties = matches!(function.scope, ApiScope::Model | ApiScope::Migration | ApiScope::Seeder);
            let passes_on = function.name.ends_with("Partial");
            function.parameter(pair.name()).is_some() || !(takes_properties || passes_on)
        }
        _ => false,
    };
    pair.role() != Role::Attribute && !pair.parent().and_then(Node::as_call).is_some_and(is_own_argument)
}

/// Whether the parameter's function uses `arguments` as a whole, as in `create(argumentCollection=arguments)`.
fn passes_arguments_on(parameter: Node) -> bool {
    let is_whole = |node: Node| node.is_identifier("arguments") && node.role() != Role::Receiver;
    parameter.parent().is_some_and(|function| function.descendants().any(is_whole))
}
