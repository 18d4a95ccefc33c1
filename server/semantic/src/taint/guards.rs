//! What shows that a value has a harmless form: a test, a declared type, `verifies`, or a route's constraint.

use syntax::{Function, Name, Node, NodeId};
use wheels::{Controller, FileKind, Route, Verification};

use crate::{
    Analysis, Callee,
    analysis::flow::{Point, Site},
    body::{Assigned, Exit, Scope, Test, Value, Variable},
    hazard::Hazard,
};

impl Analysis<'_> {
    pub(super) fn is_guarded(&self, site: Site) -> bool {
        let restricts = |name: Option<std::borrow::Cow<str>>| name.is_some_and(|name| is_simple_type(&name));
        match site.point {
            Point::Entry(variable) | Point::Start(variable) => site.keys.is_empty() && self.is_verified(variable),
            Point::Value(_) => self.write_at(site).is_some_and(|write| match write.assigned {
                Assigned::Argument(id) => restricts(self.source.node(id).and_then(|it| it.as_parameter()?.type_name())),
                _ => false,
            }),
            Point::Expression(node) => match self.source.node(node).and_then(Node::as_call).map(|it| self.callee(it)) {
                Some(Callee::App(definition)) => restricts(definition.function().return_type()),
                _ => false,
            },
            Point::Anytime(..) => false,
        }
    }

    pub(super) fn is_cleared_by(&self, test: Test, site: Site, hazard: Hazard) -> bool {
        match test {
            _ if hazard == Hazard::Choice => false,
            Test::Restricted | Test::Object => true,
            // Which URLs and paths are safe is for the app to say, and it has looked.
            Test::Inspected => matches!(hazard, Hazard::Redirect | Hazard::Path),
            Test::Passed(call) => self.is_checked_by(call, site, hazard),
            Test::Exists | Test::Absent | Test::NoObject => false,
        }
    }

    /// Whether a function that took the value holds, or returns at all, only for a harmless one.
    fn is_checked_by(&self, call: NodeId, site: Site, hazard: Hazard) -> bool {
        let Some(call) = self.source.node(call).and_then(Node::as_call) else { return false };
        let definition = match self.callee(call) {
            Callee::App(definition) => definition,
            // A function that cannot be read is asked about the value for a reason.
            Callee::Unknown => return !call.is_statement(),
            _ => return false,
        };
        let Point::Value(value) = site.point else { return false };
        let is_it = |argument: Node| {
            let path = self.body().reference(argument.unquoted()).and_then(|reference| reference.path());
            path.is_some_and(|path| path.keys == site.keys && self.body().is_value_of(value, path.variable))
        };
        let Some((position, argument)) = call.arguments().enumerate().find(|(_, it)| is_it(it.value())) else {
            return false;
        };
        let function = definition.function();
        let mut parameters = function.parameters();
        let parameter = match argument.name() {
            Some(name) => parameters.find(|parameter| parameter.is_named(name)),
            None => parameters.nth(position),
        };
        parameter.is_some_and(|parameter| {
            parameter.type_name().is_some_and(|name| is_simple_type(&name))
                || self
                    .in_file(self.id_of(&definition.source), |file| file.restricts(function, parameter.key(), hazard))
        })
    }

    fn restricts(&self, function: Function, name: Name, hazard: Hazard) -> bool {
        let body = self.body();
        let variable = Variable { frame: body.frame_of(function.node()), scope: Scope::Local, name };
        let clears = |test: Test| {
            test == Test::Restricted || (test == Test::Inspected && matches!(hazard, Hazard::Redirect | Hazard::Path))
        };
        let is_safe = |exit: &Exit| {
            let returned = exit.value.and_then(|value| self.source.node(value));
            let is_clearing = |value: &Value| matches!(value, Value::Tested { test, .. } if clears(*test));
            returned.is_some_and(|it| it.boolean() == Some(false) || body.tests_in(it, variable).any(clears))
                || body.value_at(variable, exit.offset).is_some_and(|value| body.always(value, is_clearing))
        };
        body.exits(variable.frame).iter().all(is_safe)
    }

    /// Whether each action in which this function or view runs gets the value only in a harmless form.
    fn is_verified(&self, variable: Variable) -> bool {
        let function = self.body().function(variable.frame).and_then(|id| self.source.node(id));
        let action = match (&self.kind, function) {
            _ if !matches!(variable.scope, Scope::Params | Scope::Cookie) => return false,
            (FileKind::Controller(_), Some(function)) => function.name(),
            (FileKind::View { action, .. }, None) => action,
            _ => return false,
        };
        let controller = self.controller();
        let filters: Vec<_> = controller.filters.iter().filter(|filter| filter.through.is(action)).collect();
        let actions: Vec<&str> = match filters.is_empty() {
            true => vec![action],
            false => {
                let all = controller.actions().map(|action| action.name());
                all.filter(|name| filters.iter().any(|filter| filter.actions.includes(name))).collect()
            }
        };
        !actions.is_empty() && actions.iter().all(|action| self.is_verified_for(&controller, action, variable))
    }

    fn is_verified_for(&self, controller: &Controller, action: &str, variable: Variable) -> bool {
        let name = variable.name.as_str();
        let mut verifications = controller.verifications.iter().filter(|own| own.actions.includes(action));
        let is_constrained = || {
            let routes = self.snapshot.routes();
            let mut leading = routes.to_action(&controller.name, action).peekable();
            leading.peek().is_some() && leading.all(|route| constrains(route, name))
        };
        variable.scope == Scope::Params
            && (verifications.any(|verification| gives_type(verification, name)) || is_constrained())
    }
}

fn is_simple_type(name: &str) -> bool {
    syntax::is_one_of(name, &["numeric", "number", "integer", "boolean", "date", "uuid", "guid"])
}

fn gives_type(verification: &Verification, name: &str) -> bool {
    let position = verification.params.iter().position(|param| param.is(name));
    position.and_then(|position| verification.param_types.get(position)).is_some_and(|it| Test::restricts(&it.text))
}

/// A pattern of letters, digits and their classes. With a bare dot or a negated class it takes nearly anything.
fn constrains(route: &Route, name: &str) -> bool {
    let constraint = route.constraints.iter().find(|(variable, _)| variable.eq_ignore_ascii_case(name));
    let is_narrow = |pattern: &str| !["[^", ".*", ".+", "\\S", "'"].iter().any(|wide| pattern.contains(wide));
    constraint.is_some_and(|(_, pattern)| is_narrow(pattern))
        && route.variables().iter().any(|variable| variable.eq_ignore_ascii_case(name))
}
