//! Whether a name in the source means a symbol.

use semantic::{Analysis, Clause, Mention, Target};

use crate::Symbol;

pub(crate) fn refers(analysis: &Analysis, mention: &Mention, symbol: &Symbol) -> bool {
    let is_whole_finder = mention.target == Target::Function && wheels::Model::finder(&mention.name).is_some();
    match (symbol, &mention.target) {
        (Symbol::Route(_), Target::RouteKey { .. }) => false,
        (Symbol::Column { .. }, _) if is_whole_finder => false,
        (Symbol::Association { .. }, Target::Column { clause: Clause::Member, .. }) => false,
        (Symbol::Model(name), Target::File { path: Some(path) }) => {
            analysis.snapshot.model(name).path.as_ref() == Some(path)
        }
        (Symbol::Controller(name), Target::File { path: Some(path) }) => {
            analysis.snapshot.controller(name).path.as_ref() == Some(path)
        }
        // It says that the resource has no route to the action.
        (Symbol::Action { .. }, _) if is_in_resource(mention) && is_argument(mention, "except") => false,
        (Symbol::Action { .. }, Target::Template { controller, .. }) => {
            is_argument(mention, "action") && Symbol::action(analysis.snapshot, controller, &mention.name) == *symbol
        }
        (Symbol::Variable { places, .. }, _) => matches!(
            Symbol::of(analysis, mention),
            Some(Symbol::Variable { places: own, .. }) if own.iter().any(|place| places.contains(place))
        ),
        _ => Symbol::of(analysis, mention).as_ref() == Some(symbol),
    }
}

pub(crate) fn is_argument(mention: &Mention, parameter: &str) -> bool {
    mention.argument.as_ref().is_some_and(|(_, own)| own == parameter)
}

/// `only` and `except` of a resource choose among Wheels' own names.
pub(crate) fn is_in_resource(mention: &Mention) -> bool {
    mention.argument.as_ref().is_some_and(|(call, _)| call.is_named("resources") || call.is_named("resource"))
}

pub(super) fn plain(text: &str) -> String {
    text.to_ascii_lowercase().replace('-', "")
}
