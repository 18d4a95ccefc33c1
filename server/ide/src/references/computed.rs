//! Names that are put together at run time, and could turn out to be a symbol's.

use semantic::{Analysis, Mention, Target, Written};
use syntax::{Kind, Node, Role, Span};

use super::{
    matching::{is_argument, is_in_resource},
    words::file_stem,
};
use crate::Symbol;

const COMPUTED: &str = "the name is computed";

pub fn names(analysis: &Analysis, mentions: &[Mention], symbol: &Symbol) -> Vec<(Span, &'static str)> {
    let in_calls = mentions.iter().filter(|mention| mention.computed && may_be(analysis, mention, symbol));
    let mut spans: Vec<_> = in_calls.map(|mention| mention.span).collect();
    match symbol {
        Symbol::Route(name) => spans.extend(prepared(analysis, mentions, "route", name)),
        Symbol::Action { action, .. } => spans.extend(prepared(analysis, mentions, "action", action)),
        Symbol::File(path) => {
            let key = if is_partial(path) { "partial" } else { "template" };
            spans.extend(prepared(analysis, mentions, key, file_stem(path)));
        }
        Symbol::Column { model, name } => spans.extend(keys(analysis, model, name)),
        _ => {}
    }
    spans.into_iter().map(|span| (span, COMPUTED)).collect()
}

fn may_be(analysis: &Analysis, mention: &Mention, symbol: &Symbol) -> bool {
    let snapshot = analysis.snapshot;
    let is_action = |named: &str, controller: &str, action: &str| {
        let is_its = Symbol::controller(snapshot, named) == Symbol::controller(snapshot, controller);
        let may_run_in_it = mention.argument.as_ref().is_some_and(|(call, _)| call.named("controller").is_none())
            && !analysis.own_controller().is_some_and(|owner| owner.certain)
            && analysis.runs_in_controller();
        mention.could_be(action) && (named.is_empty() || is_its || may_run_in_it)
    };
    match (symbol, &mention.target) {
        (Symbol::Route(name), Target::Route) | (Symbol::Model(name), Target::Model) => mention.could_be(name),
        (Symbol::Controller(name), Target::Controller { package }) => {
            Mention { name: format!("{package}{}", mention.name), ..mention.clone() }.could_be(name)
        }
        (Symbol::Action { controller, action }, Target::Action { controller: named }) => {
            !is_in_resource(mention) && is_action(named, controller, action)
        }
        (Symbol::Action { controller, action }, Target::Template { controller: named, .. }) => {
            is_argument(mention, "action") && is_action(named, controller, action)
        }
        (Symbol::Association { model, name }, Target::Association { model: named }) => {
            named.eq_ignore_ascii_case(model) && mention.could_be(name)
        }
        (Symbol::Column { model, name }, Target::Column { models, .. }) => {
            models.iter().any(|named| named.eq_ignore_ascii_case(model)) && mention.could_be(name)
        }
        (Symbol::File(path), Target::Template { .. }) => {
            takes_kind_of(mention, path) && ends_like(mention, path) && !stays_in_other_folder(analysis, mention, path)
        }
        (Symbol::File(path), Target::File { .. }) => {
            // Application.cfc and its like include computed paths that have nothing to do with views.
            let may_include_view = analysis.runs_in_controller() || mention.name.to_lowercase().contains("views");
            may_include_view && ends_like(mention, path)
        }
        _ => false,
    }
}

fn is_partial(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|file| file.starts_with('_'))
}

/// Whether the call takes a partial just if the file is one.
pub fn takes_kind_of(mention: &Mention, path: &str) -> bool {
    let takes_partial =
        mention.argument.as_ref().is_some_and(|(call, _)| call.name().to_lowercase().ends_with("partial"));
    takes_partial == is_partial(path)
}

fn ends_like(mention: &Mention, path: &str) -> bool {
    Mention { name: file_stem(&mention.name).into(), ..mention.clone() }.could_be(file_stem(path))
}

/// A relative name is looked up in the folder of the controller that it runs in.
fn stays_in_other_folder(analysis: &Analysis, mention: &Mention, path: &str) -> bool {
    let Some(owner) = analysis.own_controller().filter(|owner| owner.certain) else { return false };
    let folder = format!("/{}/", owner.name.to_lowercase().replace('.', "/"));
    !mention.name.starts_with(['/', '*']) && !path.to_lowercase().contains(&folder)
}

/// Partly written names that are stored or passed under `key`, as in `args.route = "edit#kind#"`.
fn prepared(analysis: &Analysis, mentions: &[Mention], key: &str, name: &str) -> Vec<Span> {
    let source = analysis.source;
    let holders = source.nodes_of(Kind::Pair).chain(source.nodes_of(Kind::Assign));
    let values = holders.filter(|holder| is_under_key(*holder, key)).filter_map(|holder| holder.child(Role::Value));
    let names = values.filter_map(|value| Written::of(value).whole(Target::Variable));
    let candidates = names.filter(|own| own.computed && own.name != "*" && own.could_be(name));
    candidates.map(|own| own.span).filter(|span| !mentions.iter().any(|known| known.span == *span)).collect()
}

fn is_under_key(holder: Node, key: &str) -> bool {
    holder.child(Role::Target).unwrap_or(holder).name().to_ascii_lowercase().contains(key)
}

/// The computed keys of the model's records, as in `post[field]`.
fn keys(analysis: &Analysis, model: &str, name: &str) -> Vec<Span> {
    let key_of = |index: Node| {
        let (receiver, key) = (index.child(Role::Receiver)?, index.child(Role::Key)?);
        let on = analysis.model_of(receiver).filter(|on| on.shape != semantic::Shape::Array)?;
        let written = Written::of(key).whole(Target::Variable)?;
        let is_its = on.models().iter().any(|own| own.eq_ignore_ascii_case(model));
        (is_its && key.kind() != Kind::Number && written.computed && written.could_be(name)).then_some(written.span)
    };
    analysis.source.nodes_of(Kind::Index).filter_map(key_of).collect()
}
