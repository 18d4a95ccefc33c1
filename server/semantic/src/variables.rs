//! Follows a variable back to where it is set: in its function, in the filters, or in whatever renders its view.

use std::{collections::HashSet, rc::Rc};

use syntax::{Kind, Node, Span};
use wheels::{Controller, Definition, FileKind, Place, Source};

use super::{
    Analysis, Renderer, Type,
    assignments::{Assignment, Assignments, Scope, Value, made_within, variable},
    renderers,
};

/// One place that sets a variable.
#[derive(Debug, Clone)]
pub struct Binding {
    pub name: String,
    pub place: Place,
    pub holds: Option<Type>,
    /// A `param`: it declares the variable, and sets it only if nothing else did.
    pub is_default: bool,
}

/// The name of one variable, or `None` for all.
type Wanted<'w> = Option<&'w str>;

impl Analysis<'_> {
    fn assignments(&self) -> &Assignments {
        self.assignments.get_or_init(|| Assignments::of(self.snapshot, self.source))
    }

    pub(super) fn variable_type(&self, node: Node) -> Option<Type> {
        Type::any_of(self.bindings(node).into_iter().filter(|own| !own.is_default).map(|binding| binding.holds))
    }

    /// The places whose value can reach this use, nearest first. `node` is `x`, `local.x` or a string that names one.
    pub fn bindings(&self, node: Node) -> Vec<Binding> {
        let Some((scope, name, span)) = variable(node) else { return Vec::new() };
        let named = self.assignments().named(name);
        // A long controller sets the same name in every action, and only this one counts.
        let outermost = node.ancestors().filter(|outer| outer.as_function().is_some()).last();
        let outermost = outermost.filter(|_| node.enclosing_function().is_some());
        let parameters = made_within(named, Span::default());
        let others = made_within(&named[parameters.len()..], outermost.unwrap_or(self.source.root()).span());
        let named = || parameters.iter().chain(others);
        let in_reach = |own: &&Assignment| self.reaches(own, node);
        let is_local = match scope {
            Scope::Unwritten => named().filter(in_reach).any(|own| own.scope == Scope::Local),
            scope => scope == Scope::Local,
        };
        let is_it = |own: &&Assignment| own.is_shared != is_local;
        if let Some(itself) = named().find(|own| own.span == span && own.value != Value::Default) {
            return vec![self.binding(itself)];
        }
        let candidates: Vec<_> = named().filter(in_reach).filter(is_it).collect();
        let around = |own: &Assignment, test: &dyn Fn(Node) -> bool| {
            self.source.node(own.statement).is_some_and(|statement| statement.ancestors().chain([statement]).any(test))
        };
        let holds_use = |outer: Node| outer.span().contains(span);
        let mut bindings = Vec::new();
        let mut settled = false;
        for own in candidates.iter().rev().filter(|own| own.from <= span.start).take(MAX_BINDINGS) {
            bindings.push(self.binding(own));
            let is_skippable = |outer: Node| (outer.is_branch() || outer.kind() == Kind::Try) && !holds_use(outer);
            settled = own.value != Value::Default && !around(own, &is_skippable);
            if settled {
                break;
            }
        }
        let comes_round = |own: &&&Assignment| {
            own.from > span.start && around(own, &|outer| outer.kind() == Kind::Loop && holds_use(outer))
        };
        bindings.extend(candidates.iter().filter(comes_round).take(MAX_BINDINGS).map(|own| self.binding(own)));
        if !settled && (!is_local || self.is_template()) {
            bindings.extend(self.inflow(node, name).iter().cloned());
        }
        bindings
    }

    /// Every variable that code at this node can see, once each.
    pub fn variables_at(&self, node: Node) -> Vec<Binding> {
        // Between two statements, the node is the whole block.
        let here = self.cursor.map_or(node.span().start, |cursor| cursor as u32);
        let is_made = |own: &&Assignment| self.reaches(own, node) && own.from <= here && !self.is_typed(own.span);
        let own = self.assignments().all().iter().filter(is_made);
        let mut bindings: Vec<_> = own.rev().map(|own| self.binding(own)).collect();
        bindings.extend(self.arriving(node, None));
        bindings.sort_by_key(|binding| binding.holds.is_none());
        let mut seen = HashSet::new();
        bindings.retain(|binding| seen.insert(syntax::Name::new(&binding.name)));
        bindings
    }

    /// Whether the assignment is in the node's function, or in one around it.
    fn reaches(&self, assignment: &Assignment, node: Node) -> bool {
        match assignment.function.and_then(|id| self.source.node(id)) {
            Some(function) => function.span().contains(node.span()),
            None => node.enclosing_function().is_none(),
        }
    }

    fn binding(&self, assignment: &Assignment) -> Binding {
        let of = |id| self.type_of(self.source.node(id)?);
        Binding {
            name: assignment.name.clone(),
            place: self.source.place(assignment.span),
            holds: match assignment.value {
                Value::Of(value) => of(value),
                Value::ElementOf(value) => of(value).and_then(Type::element),
                Value::Unknown | Value::Default => None,
            },
            is_default: assignment.value == Value::Default,
        }
    }

    fn inflow(&self, node: Node, name: &str) -> Rc<[Binding]> {
        let key = format!("{} {name}", node.enclosing_function().map_or("", |function| function.name())).to_lowercase();
        if let Some(known) = self.inflow.borrow().get(&key) {
            return known.clone();
        }
        self.inflow.borrow_mut().insert(key.clone(), Rc::new([]));
        let bindings: Rc<[Binding]> = self.arriving(node, Some(name)).into();
        self.inflow.borrow_mut().insert(key, bindings.clone());
        bindings
    }

    /// The variables that other code has set by the time this node's function or template starts.
    fn arriving(&self, node: Node, wanted: Wanted) -> Vec<Binding> {
        if self.is_template() {
            let mut bindings = Vec::new();
            let mut seen = HashSet::new();
            for renderer in renderers(self.snapshot, &self.source.path) {
                bindings.extend(self.passed_by(&renderer, wanted));
            }
            bindings.retain(|binding| seen.insert(binding.place.clone()));
            return bindings;
        }
        let function = node.enclosing_function();
        if let (FileKind::Controller(_), Some(function)) = (&self.kind, function) {
            let set = self.set_for_action(&self.controller(), function.name(), false, wanted);
            if !set.is_empty() {
                return set;
            }
        }
        // Any other function of the component may have run before, such as a spec's `beforeAll`.
        let elsewhere = |own: &&Assignment| own.is_shared && !self.reaches(own, node);
        let bindings = self.assignments().wanted(wanted).iter().filter(elsewhere).map(|own| self.binding(own));
        bindings.map(|own| Binding { holds: own.holds.map(|holds| holds.certain_if(false)), ..own }).collect()
    }

    fn passed_by(&self, renderer: &Renderer, wanted: Wanted) -> Vec<Binding> {
        match renderer {
            Renderer::Action { controller, function } => {
                self.set_for_action(&self.snapshot.controller(controller), function, true, wanted)
            }
            Renderer::Call { path, call, is_direct } => {
                let Some(source) = self.snapshot.source(path) else { return Vec::new() };
                let read = |other: &Analysis| {
                    let Some(call) = source.node(*call) else { return Vec::new() };
                    let arguments = call.arguments().filter(|_| *is_direct).filter_map(|argument| {
                        let name =
                            argument.name().filter(|name| wanted.is_none_or(|it| it.eq_ignore_ascii_case(name)))?;
                        let is_option =
                            ["partial", "layout", "cache", "query", "template"].iter().any(|own| argument.is(own));
                        let place = source.place(argument.name_span().filter(|_| !is_option)?);
                        Some(Binding {
                            name: name.into(),
                            place,
                            holds: other.type_of(argument.value()),
                            is_default: false,
                        })
                    });
                    let is_set = |own: &&Assignment| {
                        other.is_template() && own.function.is_none() && own.from <= call.span().start
                    };
                    arguments
                        .chain(other.assignments().wanted(wanted).iter().filter(is_set).map(|own| other.binding(own)))
                        .collect()
                };
                self.within(&source, read).unwrap_or_default()
            }
        }
    }

    /// What an action's filters and the functions that it calls set, after what it sets itself if `with_own`.
    fn set_for_action(&self, controller: &Controller, action: &str, with_own: bool, wanted: Wanted) -> Vec<Binding> {
        let filters = controller.filters_for(action).filter(|filter| !filter.is_after);
        let names = std::iter::once(action).chain(filters.map(|filter| filter.through.text.as_str()));
        let mut functions: Vec<&Definition> = names.filter_map(|name| controller.class.function(name)).collect();
        let mut bindings = Vec::new();
        let mut done = 0;
        while let Some(definition) = functions.get(done).copied() {
            done += 1;
            let function = definition.function();
            let called = function.calls().filter(|call| call.is_on_self());
            for next in called.filter_map(|call| controller.class.function(call.name())) {
                if !functions.iter().any(|seen| std::ptr::eq(*seen, next)) {
                    functions.push(next);
                }
            }
            if with_own || !function.is_named(action) {
                bindings.extend(self.shared_in(&definition.source, function.node(), wanted));
            }
        }
        bindings
    }

    fn shared_in(&self, source: &Source, function: Node, wanted: Wanted) -> Vec<Binding> {
        let assignments = Assignments::of(self.snapshot, source);
        let near = wanted.map_or(assignments.all(), |name| made_within(assignments.named(name), function.span()));
        let set: Vec<_> = near.iter().filter(|own| own.is_shared && function.span().contains(own.span)).collect();
        let read = |analysis: &Analysis| set.iter().rev().map(|own| analysis.binding(own)).collect();
        if set.is_empty() || std::ptr::eq(source, self.source) {
            return read(self);
        }
        self.within(source, read).unwrap_or_default()
    }
}

/// Of a variable that is set under very many conditions, only this many places are followed.
const MAX_BINDINGS: usize = 32;
