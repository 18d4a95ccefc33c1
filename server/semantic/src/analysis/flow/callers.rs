//! What the callers of a function pass for a parameter.

use std::rc::Rc;

use syntax::{Access, Call, Function, Kind, Name, Node, NodeId, Role, is_one_of};
use wheels::{Definition, FileKind};

use super::{CallSite, Link, MOST_FILES, Step};
use crate::{
    Analysis, Type, Use,
    analysis::FileId,
    anywhere,
    body::{Key, Keys},
    hash::FastMap,
    summary::{component_name, files_with},
};

/// The calls that may reach a function, going by its name.
pub(super) struct Candidates {
    calls: Vec<CallSite>,
    /// False when there may be others.
    are_all: bool,
}

/// More calls of one function than this are not followed.
const MOST_CALLS: usize = 64;

/// The methods that call their closure with each item. The functions have `array` or `list` in front.
const ITERATORS: &[&str] = &["each", "map", "filter", "some", "every"];
const ITERATING_FUNCTIONS: &[&str] =
    &["arrayEach", "arrayMap", "arrayFilter", "arraySome", "arrayEvery", "listEach", "listMap", "listFilter"];

impl Analysis<'_> {
    pub(super) fn argument_steps(&self, parameter: Node, keys: Keys, caller: Option<CallSite>) -> Vec<Step> {
        let Some(function) = parameter.parent().and_then(Node::as_function) else { return vec![Step::Unknown] };
        let position = function.parameters().position(|own| own.node() == parameter).unwrap_or_default();
        if function.kind() == Kind::Closure {
            return vec![self.item_step(function.node(), position, keys).unwrap_or(Step::Unknown)];
        }
        let (calls, are_all) = caller.map_or_else(|| self.callers(function), |call| (vec![call], true));
        let default = parameter.attribute("default");
        let mut steps = Vec::from_iter((!are_all).then_some(Step::Unknown));
        let mut takes_default = !are_all;
        for call in calls {
            // What a function hands to itself is, as a rule, a part of what it got.
            let is_recursive = call.file == self.id
                && self.source.node(call.node).is_some_and(|it| function.span().contains(it.span()));
            if is_recursive {
                steps.push(Step::Unknown);
                continue;
            }
            let given = self.in_file(call.file, |file| file.given_in(call, parameter.key(), position, keys));
            takes_default |= given.is_none();
            steps.extend(given);
        }
        steps.extend(default.filter(|_| takes_default).map(|default| self.copy_of(default, keys)));
        steps
    }

    /// Whether a caller may name an argument that the function around this node does not declare.
    pub fn may_be_passed(&self, node: Node, name: Name) -> bool {
        let Some(function) = node.ancestors().find_map(Node::as_function) else { return false };
        let is_named_somewhere = || anywhere(self.snapshot, name.as_str(), &[Use::Key], |_| true);
        let is_scoped = node.kind() != Kind::Identifier;
        if function.kind() == Kind::Closure {
            // Who calls a closure is not followed. In Adobe's engine it also has the arguments around it.
            return is_scoped;
        }
        let (calls, are_all) = self.callers(function);
        let gives_it =
            |call: &CallSite| self.in_file(call.file, |it| it.given_in(*call, name, usize::MAX, Keys::default()));
        // Wheels hands a filter the extra arguments of `filters`, and other callers may not be in sight.
        calls.iter().any(|call| gives_it(call).is_some()) || (!are_all && is_scoped && is_named_somewhere())
    }

    fn item_step(&self, closure: Node, position: usize, keys: Keys) -> Option<Step> {
        let (call, ..) = closure.argument_of().filter(|_| position == 0)?;
        let items = match call.receiver() {
            Some(receiver) => is_one_of(call.name(), ITERATORS).then_some(receiver),
            None => call.positional(0).filter(|_| is_one_of(call.name(), ITERATING_FUNCTIONS)),
        };
        Some(self.copy_of(items?, Keys::one(Key::Element).then(&keys)?))
    }

    /// `None` when the call leaves the argument out.
    pub(super) fn given_in(&self, site: CallSite, name: Name, position: usize, keys: Keys) -> Option<Step> {
        let call = self.source.node(site.node)?;
        let passed = |node: Node, keys| Step::To(self.site_of(node, keys), Link::Passed(site));
        let is_it = |(own, argument): &(usize, Node)| match argument.kind() {
            Kind::Pair => argument.key() == name,
            _ => *own == position,
        };
        if let Some((_, argument)) = call.children_in(Role::Argument).enumerate().find(is_it) {
            return Some(passed(argument, keys));
        }
        let collection = call.arguments().find(|argument| argument.is("argumentCollection"));
        match collection.zip(Keys::one(Key::Named(name)).then(&keys)) {
            Some((collection, keys)) => Some(passed(collection.value(), keys)),
            None => call.as_call().is_some_and(Call::has_hidden_arguments).then_some(Step::Unknown),
        }
    }

    /// The calls that reach a function of this file, and whether they are all.
    fn callers(&self, function: Function) -> (Vec<CallSite>, bool) {
        let known = self.flow.callers.borrow().get(&function.id()).cloned();
        let candidates = known.unwrap_or_else(|| {
            let candidates = Rc::new(self.candidates(function));
            self.flow.callers.borrow_mut().insert(function.id(), candidates.clone());
            candidates
        });
        let is_it = |own: &Definition| own.source.path == self.source.path && own.function().id() == function.id();
        let (mut calls, mut are_all) = (Vec::new(), candidates.are_all);
        for &call in &candidates.calls {
            let (definitions, is_open) = self.in_file(call.file, |file| file.reached_by(call.node));
            calls.extend(definitions.iter().any(is_it).then_some(call));
            are_all &= !is_open;
        }
        (calls, are_all)
    }

    /// The app's functions that a call or a `new` runs, and whether it may run one that is not known.
    fn reached_by(&self, node: NodeId) -> (Vec<Definition>, bool) {
        let Some(node) = self.source.node(node) else { return (Vec::new(), true) };
        match (node.as_call(), self.component(node.name())) {
            (Some(call), _) => {
                let is_open = call.receiver().is_some_and(|on| !call.is_on_self() && self.types_of(on).is_open);
                (self.functions_called(call).0, is_open)
            }
            (None, Some(Type::Component(path))) => {
                (Vec::from_iter(self.snapshot.class(&path).function("init").cloned()), false)
            }
            _ => (Vec::new(), true),
        }
    }

    fn candidates(&self, function: Function) -> Candidates {
        let (name, component) = (function.key(), component_name(&self.source.path));
        let is_constructor = function.is_named("init");
        let is_private = function.access() == Access::Private;
        // The components that others extend or mix in are called bare from other files.
        let stands_alone = self.stands_alone();
        let mut files = match (is_constructor, stands_alone) {
            (true, _) => files_with(self.snapshot, component, &[Use::Instantiated, Use::Quoted, Use::Extended]),
            (false, false) => files_with(self.snapshot, name, &[Use::Called, Use::CalledOn]),
            (false, true) if matches!(self.kind, FileKind::Controller(_)) => {
                let mut files = files_with(self.snapshot, name, &[Use::Called]);
                files.retain(|file| !matches!(file.kind, FileKind::Controller(_) | FileKind::Model(_)));
                files
            }
            (false, true) if is_private => Vec::new(),
            (false, true) => files_with(self.snapshot, name, &[Use::CalledOn]),
        };
        files.retain(|file| *file.path != *self.source.path);
        // So many callers are of little use, as they rarely agree.
        let is_crowded = files.len() > MOST_FILES;
        let others = files.iter().filter(|_| !is_crowded).filter_map(|file| self.id_at(&file.path));
        let mut calls = Vec::new();
        for file in [self.id].into_iter().chain(others) {
            calls.extend(self.calls_named(file, name));
            if is_constructor {
                calls.extend(self.in_file(file, |file| file.instantiations(component)));
            }
        }
        // A callback, a filter and `invoke` name their function in a string.
        let is_named = !is_constructor && !files_with(self.snapshot, name, &[Use::Quoted]).is_empty();
        let is_reached_otherwise = is_named || function.access() == Access::Remote;
        let are_all = !is_crowded && !is_reached_otherwise && (1..=MOST_CALLS).contains(&calls.len());
        calls.truncate(MOST_CALLS);
        Candidates { calls, are_all }
    }

    pub(super) fn calls_named(&self, file: FileId, name: Name) -> Vec<CallSite> {
        self.in_file(file, |other| {
            let by_name = other.flow.calls_by_name.get_or_init(|| {
                let mut by_name = FastMap::<_, Vec<_>>::default();
                for call in other.source.calls() {
                    by_name.entry(call.key()).or_default().push(call.id());
                }
                by_name
            });
            by_name.get(&name).into_iter().flatten().map(|&node| CallSite { file, node }).collect()
        })
    }

    fn instantiations(&self, component: Name) -> Vec<CallSite> {
        let is_it = |new: &Node| new.name().rsplit(['.', '/']).next().map(Name::new) == Some(component);
        self.source.nodes_of(Kind::New).filter(is_it).map(|new| CallSite { file: self.id, node: new.id() }).collect()
    }

    /// Whether this is a component that nothing extends, so that its own file and its parents show all its code.
    pub fn stands_alone(&self) -> bool {
        match self.kind {
            _ if self.source.component().is_none() => false,
            FileKind::Model(_) | FileKind::Controller(_) => self.owner().is_some_and(|owner| owner.certain),
            _ => files_with(self.snapshot, component_name(&self.source.path), &[Use::Extended]).is_empty(),
        }
    }
}
