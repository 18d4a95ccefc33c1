use std::sync::Arc;

use syntax::{Kind, Node, Part, Role};

use super::{Evaluator, Flow, Host, Site, Value};
use crate::Source;

impl<H: Host> Evaluator<'_, H> {
    pub(super) fn value(&mut self, source: &Arc<Source>, node: Node) -> Value {
        self.step(|this| this.expression(source, node.unquoted())).unwrap_or_default()
    }

    pub(super) fn child_value(&mut self, source: &Arc<Source>, node: Node, role: Role) -> Value {
        node.child(role).map(|child| self.value(source, child)).unwrap_or_default()
    }

    fn expression(&mut self, source: &Arc<Source>, node: Node) -> Value {
        if let Some(call) = node.as_call() {
            return self.chain(source, call);
        }
        if let Some(string) = node.as_str() {
            return Value::joined(string.parts().into_iter().map(|part| match part {
                Part::Text(text, _) => Value::Text(text.into()),
                Part::Expression(inner) => self.value(source, inner),
            }));
        }
        match node.kind() {
            Kind::Identifier if node.is_named("this") => Value::This,
            Kind::Identifier | Kind::Member | Kind::Index => self.read(source, node),
            Kind::Concat => Value::joined(node.children().map(|part| self.value(source, part))),
            Kind::Array => Value::List(node.children().map(|item| self.value(source, item)).collect()),
            Kind::Struct => {
                let entries =
                    node.entries().map(|entry| Some((entry.name()?.to_owned(), self.value(source, entry.value()))));
                entries.collect::<Option<_>>().map_or(Value::Unknown, Value::Struct)
            }
            Kind::Closure => Value::Closure(Site { source: source.clone(), node: node.id() }),
            Kind::Output => self.child_value(source, node, Role::Value),
            Kind::Assign => self.assignment(source, node),
            Kind::Binary => self.binary(source, node),
            Kind::Unary if node.is_named("!") || node.is_named("not") => {
                Value::from_truth(self.child_value(source, node, Role::Value).truth().map(|truth| !truth))
            }
            Kind::Unary if matches!(node.name(), "++" | "--") => {
                self.forget(node.child(Role::Value));
                Value::Unknown
            }
            Kind::Ternary => match self.child_value(source, node, Role::Condition).truth() {
                Some(truth) => self.child_value(source, node, if truth { Role::Then } else { Role::Else }),
                None => self.maybe(source, node.children().skip(1)),
            },
            Kind::New => self.construction(source, node),
            _ => node.constant().map_or(Value::Unknown, |text| Value::Text(text.into())),
        }
    }

    /// Evaluates operands that may be skipped.
    fn maybe<'n>(&mut self, source: &Arc<Source>, operands: impl Iterator<Item = Node<'n>>) -> Value {
        self.in_doubt(|this| {
            operands.for_each(|operand| drop(this.value(source, operand)));
            Flow::Next
        });
        Value::Unknown
    }

    fn binary(&mut self, source: &Arc<Source>, node: Node) -> Value {
        let left = self.child_value(source, node, Role::Left);
        let operator = node.name().to_ascii_lowercase();
        match (operator.as_str(), left.truth()) {
            ("&&" | "and", Some(false)) | ("||" | "or", Some(true)) => left,
            ("&&" | "and" | "||" | "or", Some(_)) => self.child_value(source, node, Role::Right),
            ("?:", _) if left != Value::Unknown => left,
            ("==" | "eq" | "is" | "!=" | "neq" | "is not", _) => {
                let right = self.child_value(source, node, Role::Right);
                // CFML compares numbers and booleans by value, so only plain words are known to differ.
                let equal = left.text().zip(right.text()).map(|(left, right)| left.eq_ignore_ascii_case(right));
                let equal = equal.filter(|equal| *equal || left.truth().is_none() || left.truth() != right.truth());
                Value::from_truth(equal.map(|equal| equal == matches!(operator.as_str(), "==" | "eq" | "is")))
            }
            _ => self.maybe(source, node.children_in(Role::Right)),
        }
    }

    fn assignment(&mut self, source: &Arc<Source>, node: Node) -> Value {
        let given = self.child_value(source, node, Role::Value);
        let value = match node.name() {
            "=" => given,
            "&=" => Value::joined([self.child_value(source, node, Role::Target), given]),
            _ => Value::Unknown,
        };
        match node.child(Role::Target).and_then(Node::path) {
            Some(path) => self.assign(&path, node.has_var(), value.clone()),
            None => self.forget(node.child(Role::Target)),
        }
        value
    }

    /// Makes unknown the variable that an expression such as `a[i].b` starts from.
    pub(super) fn forget(&mut self, node: Option<Node>) {
        if let Some(path) = std::iter::successors(node, |node| node.child(Role::Receiver)).take(16).find_map(Node::path)
        {
            self.assign(&path, false, Value::Unknown);
        }
    }

    /// The frame and the name of the variable that a path starts with, and the rest of the path.
    fn variable<'p>(&self, path: &'p [&'p str], has_var: bool) -> Option<(usize, String, &'p [&'p str])> {
        let top = self.frames.len() - 1;
        let (first, rest) = path.split_first()?;
        let first = first.to_lowercase();
        match (first.as_str(), rest.split_first()) {
            ("local" | "arguments", Some((name, rest))) => Some((top, name.to_lowercase(), rest)),
            ("variables" | "this", Some((name, rest))) => Some((0, name.to_lowercase(), rest)),
            _ if has_var => Some((top, first, rest)),
            _ => {
                let lowest = self.frames.iter().rposition(|frame| !frame.is_closure).unwrap_or(0);
                let holder = (lowest..=top).rev().find(|&at| self.frames[at].variables.contains_key(&first));
                Some((holder.unwrap_or(0), first, rest))
            }
        }
    }

    pub(super) fn assign(&mut self, path: &[&str], has_var: bool, value: Value) {
        if let Some((frame, name, rest)) = self.variable(path, has_var) {
            self.frames[frame].variables.insert(name, if rest.is_empty() { value } else { Value::Unknown });
        }
    }

    pub(super) fn lookup(&self, path: &[&str]) -> Value {
        let Some((frame, name, rest)) = self.variable(path, false) else { return Value::Unknown };
        let value = self.frames[frame].variables.get(&name).cloned().unwrap_or_default();
        rest.iter().fold(value, |value, name| value.member(name))
    }

    fn read(&mut self, source: &Arc<Source>, node: Node) -> Value {
        if let Some(path) = node.path() {
            return self.lookup(&path);
        }
        let receiver = self.child_value(source, node, Role::Receiver);
        match node.kind() {
            Kind::Member => receiver.member(node.name()),
            _ => self.child_value(source, node, Role::Key).text().map(|key| receiver.member(key)).unwrap_or_default(),
        }
    }
}
