//! Where the value of an expression comes from.

use syntax::{Call, Kind, Node, Role};
use wheels::Definition;

use super::{CallSite, Link, Point, Site, Step};
use crate::{
    Analysis,
    body::{Key, Keys, Reference, Scope, Value, VariablePath, key_of},
};

impl Analysis<'_> {
    pub(super) fn expression_steps(&self, node: Node, keys: Keys) -> Vec<Step> {
        let copies = |roles: &[Role]| -> Vec<Step> {
            roles.iter().filter_map(|role| node.child(*role)).map(|inner| self.copy_of(inner, keys)).collect()
        };
        match node.kind() {
            Kind::Identifier | Kind::Member | Kind::Index => vec![self.name_step(node, keys)],
            Kind::Ternary => copies(&[Role::Then, Role::Else]),
            Kind::Binary if node.is_named("?:") || node.is_named("??") => copies(&[Role::Left, Role::Right]),
            Kind::Assign | Kind::Pair | Kind::Output => copies(&[Role::Value]),
            Kind::Struct if !keys.is_empty() => self.entry_values(node, keys),
            Kind::Array if matches!(keys.first(), Some(Key::Any | Key::Element)) => {
                node.children().map(|item| self.copy_of(item, keys.skip(1))).collect()
            }
            Kind::Call => node.as_call().map(|call| self.result_steps(call, keys)).unwrap_or_default(),
            _ => vec![Step::Made],
        }
    }

    pub(super) fn copy_of(&self, node: Node, keys: Keys) -> Step {
        Step::To(self.site_of(node, keys), Link::Copy)
    }

    fn name_step(&self, node: Node, keys: Keys) -> Step {
        match self.body().reference(node) {
            Some(Reference::Variable(path)) if !keys.is_empty() && self.may_descend(node, path) => Step::Unknown,
            Some(Reference::Variable(path)) => match self.site_of_path(node, path, keys) {
                Some(site) => Step::To(site, Link::Copy),
                None => Step::Unknown,
            },
            Some(Reference::Scope(scope, own)) => match own.then(&keys) {
                Some(keys) => self.scope_step(node, scope, keys),
                None => Step::Unknown,
            },
            // A part of what a call returns.
            None => {
                let key = node.child(Role::Key).map_or(Key::Named(node.key()), |key| key_of(key).0);
                match node.child(Role::Receiver).zip(Keys::one(key).then(&keys)) {
                    Some((receiver, keys)) => self.copy_of(receiver, keys),
                    None => Step::Unknown,
                }
            }
        }
    }

    /// A loop that walks a tree, as in `node = node.left`, adds a key in each round. Their combinations are too many.
    fn may_descend(&self, node: Node, path: VariablePath) -> bool {
        let (body, variable) = (self.body(), path.variable);
        let is_merged = |value| matches!(body.value(value), Value::Merged { .. });
        let is_replaced = |value: &_| body.write_of(*value).is_some_and(|write| write.keys.is_empty());
        !path.keys.is_empty()
            && body.value_at(variable, node.span().start).is_some_and(is_merged)
            && node.is_in_loop()
            && body.written(variable).iter().filter(|value| is_replaced(value)).nth(1).is_some()
    }

    /// The name that a write sets stands for what is written.
    pub(crate) fn site_of_path(&self, node: Node, path: VariablePath, keys: Keys) -> Option<Site> {
        let (body, keys) = (self.body(), path.keys.then(&keys)?);
        let makes_it = |value: &&_| body.write_of(**value).is_some_and(|write| write.span == path.span);
        let may_be_target = node.role() == Role::Target || node.kind() == Kind::String;
        Some(match body.written(path.variable).iter().filter(|_| may_be_target).find(makes_it) {
            Some(value) => self.site(Point::Value(*value), keys),
            None => self.site_at(path.variable, node.span().start, keys),
        })
    }

    /// A scope that is used as a struct, as in `save(params)` or `argumentCollection=arguments`.
    fn scope_step(&self, node: Node, scope: Scope, keys: Keys) -> Step {
        let offset = node.span().start;
        match keys.first() {
            Some(Key::Named(name)) => {
                let variable = self.body().variable_at(Some(scope), *name, offset);
                Step::To(self.site_at(variable, offset, keys.skip(1)), Link::Copy)
            }
            Some(_) if scope.is_input() => Step::Input(scope, None),
            Some(_) => Step::Unknown,
            None => Step::Made,
        }
    }

    fn entry_values(&self, literal: Node, keys: Keys) -> Vec<Step> {
        let mut steps = Vec::new();
        for entry in literal.children() {
            let is_named = entry.kind() == Kind::Pair && entry.child(Role::Key).is_none();
            match keys[0] {
                Key::Named(name) if is_named && entry.key() == name => return vec![self.copy_of(entry, keys.skip(1))],
                Key::Named(_) if is_named => {}
                Key::Any => steps.push(self.copy_of(entry, keys.skip(1))),
                _ => return vec![Step::Unknown],
            }
        }
        if steps.is_empty() { vec![Step::Unset] } else { steps }
    }

    fn result_steps(&self, call: Call, keys: Keys) -> Vec<Step> {
        let (definitions, reaches_others) = self.functions_called(call);
        let mut steps = Vec::from_iter(reaches_others.then_some(Step::Made));
        for definition in definitions.iter().filter(|_| !(call.is_named("init") && reaches_others)) {
            steps.extend(self.returned_by(definition, call, keys));
        }
        steps
    }

    fn returned_by(&self, definition: &Definition, call: Call, keys: Keys) -> Vec<Step> {
        let link = Link::Returned(CallSite { file: self.id, node: call.id() });
        self.in_file(self.id_of(&definition.source), |file| {
            let body = file.body();
            let exits = body.exits(body.frame_of(definition.function().node()));
            let step = |value: Option<Node>| value.map_or(Step::Unknown, |it| Step::To(file.site_of(it, keys), link));
            exits.iter().map(|exit| step(exit.value.and_then(|value| file.source.node(value)))).collect()
        })
    }
}
