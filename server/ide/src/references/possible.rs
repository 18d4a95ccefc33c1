//! The places that may use a symbol, and that the source does not settle.
//!
//! This starts from a plain search for the name, and drops only the matches that are known to be something else. So a
//! use in a form that nobody thought of is still listed.

use semantic::{Analysis, Callee, Clause, Mention, Target};
use syntax::{Call, Role, Span};
use wheels::{MethodKind, Model, Place, Snapshot, Source};

use super::{
    computed, context,
    matching::{is_argument, is_in_resource, refers},
    words,
};
use crate::{Symbol, definition::declarations};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Possible {
    pub place: Place,
    /// Why it is not settled, as a clause.
    pub reason: &'static str,
}

const BROKEN: &str = "the file does not parse";
const UNKNOWN_CONTROLLER: &str = "its controller is not known for certain";
const UNKNOWN_MODEL: &str = "its model is not known for certain";
const UNKNOWN_RECEIVER: &str = "it is not known what this is called on";

/// In order. None of them is among the symbol's references or declarations.
pub fn possible(snapshot: &Snapshot, symbol: &Symbol) -> Vec<Possible> {
    let spellings = words::spellings(snapshot, symbol);
    if spellings.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for source in snapshot.sources(&snapshot.files()) {
        let places = in_file(&Analysis::new(snapshot, &source), symbol, &spellings);
        found.extend(places.into_iter().map(|(span, reason)| Possible { place: source.place(span), reason }));
    }
    for source in snapshot.sources(&snapshot.files_under("plugins")) {
        found.extend(in_plugin(snapshot, &source, symbol, &spellings));
    }
    let declared = declarations(snapshot, symbol);
    let is_declaration = |place: &Place| {
        declared.iter().any(|own| own.path == place.path && own.span.contains(place.span) && !own.span.is_empty())
    };
    found.retain(|possible| !is_declaration(&possible.place));
    found.sort();
    found.dedup_by(|one, other| one.place == other.place);
    found
}

fn in_file(analysis: &Analysis, symbol: &Symbol, spellings: &[String]) -> Vec<(Span, &'static str)> {
    let source = analysis.source;
    if source.skipped().is_some() {
        return vec![(Span::default(), "the file is past the parser's limits")];
    }
    let mentions = analysis.mentions();
    let mut found = computed::names(analysis, &mentions, symbol);
    let unsettled_calls = source.calls().filter(|call| is_unsettled_method(analysis, *call, symbol));
    found.extend(unsettled_calls.map(|call| (call.name_span(), UNKNOWN_RECEIVER)));
    for span in words::matches(source.text(), spellings) {
        let covering: Vec<_> = mentions.iter().filter(|own| !own.computed && own.span.contains(span)).collect();
        if !covering.iter().any(|mention| refers(analysis, mention, symbol)) {
            found.extend(doubt_at(analysis, &covering, span, symbol).map(|reason| (span, reason)));
        }
    }
    found
}

/// Why a match that is no reference may still be the symbol. `covering` are the mentions that it lies in.
pub fn doubt_at(analysis: &Analysis, covering: &[&Mention], span: Span, symbol: &Symbol) -> Option<&'static str> {
    if analysis.source.is_damaged(span) {
        Some(BROKEN)
    } else if analysis.source.comments().iter().any(|comment| comment.contains(span)) {
        None
    } else if covering.is_empty() {
        context::doubt(analysis, span, symbol)
    } else {
        covering.iter().find_map(|mention| doubt_about(analysis, mention, symbol))
    }
}

/// A plugin has many names of its own, so only its calls of Wheels count.
fn in_plugin(snapshot: &Snapshot, source: &Source, symbol: &Symbol, spellings: &[String]) -> Vec<Possible> {
    if words::matches(source.text(), spellings).is_empty() {
        return Vec::new();
    }
    let analysis = Analysis::new(snapshot, source);
    let uses = analysis.mentions().into_iter().filter(|mention| refers(&analysis, mention, symbol));
    uses.map(|mention| Possible { place: source.place(mention.span), reason: "it stands in a plugin" }).collect()
}

/// Why a name that seems to stand for something else may still be the symbol.
fn doubt_about(analysis: &Analysis, mention: &Mention, symbol: &Symbol) -> Option<&'static str> {
    match (symbol, &mention.target) {
        (Symbol::Action { .. }, Target::Action { .. }) => {
            (!mention.certain && !is_in_resource(mention)).then_some(UNKNOWN_CONTROLLER)
        }
        (Symbol::Action { .. }, Target::Template { .. }) => {
            (!mention.certain && is_argument(mention, "action")).then_some(UNKNOWN_CONTROLLER)
        }
        (Symbol::Action { .. }, Target::Method(_)) => {
            (analysis.runs_in_controller() && !mention.certain).then_some(UNKNOWN_CONTROLLER)
        }
        (Symbol::Action { .. }, Target::Variable) => {
            analysis.bindings(mention.node).is_empty().then_some("it may be the function, passed as a value")
        }
        (Symbol::File(file), Target::Template { .. }) => {
            let is_relative = !mention.name.starts_with('/');
            (!mention.certain && is_relative && computed::takes_kind_of(mention, file)).then_some(UNKNOWN_CONTROLLER)
        }
        (Symbol::File(_) | Symbol::Model(_) | Symbol::Controller(_), Target::File { path: None }) => {
            Some("the path leads to no known file")
        }
        (Symbol::Column { model, .. }, Target::Column { models, .. }) => column_doubt(analysis, mention, model, models),
        (Symbol::Column { model, .. }, Target::TableColumn { table }) => {
            has_table(&analysis.snapshot.model(model), table).then_some("it names a column of the model's table")
        }
        (Symbol::Column { .. } | Symbol::Association { .. }, Target::Variable) => variable_doubt(analysis, mention),
        (Symbol::Association { model, .. }, Target::Association { model: other }) => {
            let inherits = shares_code(analysis.snapshot, model, other);
            (inherits || !has_certain_model(analysis, mention)).then_some(UNKNOWN_MODEL)
        }
        (Symbol::Association { model, .. }, Target::Column { models, clause: Clause::Member | Clause::Assigned }) => {
            let is_its = models.iter().any(|other| other.eq_ignore_ascii_case(model));
            (is_its || !has_certain_model(analysis, mention)).then_some(UNKNOWN_MODEL)
        }
        _ => None,
    }
}

fn column_doubt(analysis: &Analysis, mention: &Mention, model: &str, models: &[String]) -> Option<&'static str> {
    let snapshot = analysis.snapshot;
    let owner = mention.property(snapshot).map(|(owner, _)| vec![owner.name.clone()]);
    let candidates = owner.as_deref().unwrap_or(models);
    if candidates.iter().any(|other| other.eq_ignore_ascii_case(model)) {
        return Some("the query reads this model among others");
    }
    let table = snapshot.model(model).table.clone().unwrap_or_default();
    if candidates.iter().any(|other| has_table(&snapshot.model(other), &table) || shares_code(snapshot, model, other)) {
        return Some("it belongs to a model with the same table or code");
    }
    let may_join_it = owner.is_none() && models.len() > 1 && !mention.certain;
    (may_join_it || !has_certain_model(analysis, mention)).then_some(UNKNOWN_MODEL)
}

fn has_table(model: &Model, table: &str) -> bool {
    model.table.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(table))
}

/// Whether one of the models extends the other.
fn shares_code(snapshot: &Snapshot, one: &str, other: &str) -> bool {
    let (one, other) = (snapshot.model(one), snapshot.model(other));
    let extends =
        |child: &Model, parent: &Model| child.class.lineage.iter().any(|path| Some(&**path) == parent.path.as_deref());
    extends(&one, &other) || extends(&other, &one)
}

/// A mention is also uncertain when only its model's columns are unknown, which does not make it another model's.
pub fn has_certain_model(analysis: &Analysis, mention: &Mention) -> bool {
    if mention.certain {
        return true;
    }
    let holder = mention.argument.as_ref().map_or(mention.node, |(call, _)| call.node());
    match holder.child(Role::Receiver).and_then(|receiver| analysis.model_of(receiver)) {
        Some(on) => on.certain,
        None => analysis.rows_at(mention.node).first().is_some_and(|rows| rows.certain),
    }
}

/// A loop over a query, and a partial that is given a record, make bare names of the columns.
fn variable_doubt(analysis: &Analysis, mention: &Mention) -> Option<&'static str> {
    if mention.node.role() == Role::Target {
        return None;
    }
    let bodies = mention.node.ancestors().filter(|outer| outer.role() == Role::Body);
    let query_loops = bodies.filter_map(|body| body.parent()?.attribute("query")).count();
    let is_in_unknown_loop = query_loops > analysis.rows_at(mention.node).len();
    (is_in_unknown_loop || analysis.bindings(mention.node).is_empty()).then_some("it may come from a query or a record")
}

/// Whether the call would use the symbol, if it were made on the symbol's model or controller.
fn is_unsettled_method(analysis: &Analysis, call: Call, symbol: &Symbol) -> bool {
    if !is_method_of(analysis.snapshot, call.name(), symbol) || !matches!(analysis.callee(call), Callee::Unknown) {
        return false;
    }
    let is_known = |surface: &semantic::Surface| match &surface.model {
        Some(on) => on.certain,
        None => !call.is_on_self() || analysis.own_controller().is_some_and(|owner| owner.certain),
    };
    !analysis.surface(call.receiver()).is_some_and(|surface| is_known(&surface))
}

fn is_method_of(snapshot: &Snapshot, method: &str, symbol: &Symbol) -> bool {
    match symbol {
        Symbol::Action { action, .. } => method.eq_ignore_ascii_case(action),
        Symbol::Association { model, name } => match snapshot.model(model).dynamic_method(method).map(|own| own.kind) {
            Some(MethodKind::Association(_, own) | MethodKind::Shortcut(own)) => own.eq_ignore_ascii_case(name),
            _ => false,
        },
        Symbol::Column { name, .. } => Model::is_method_for_property(method, name),
        _ => false,
    }
}
