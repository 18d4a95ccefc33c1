use std::sync::Arc;

use syntax::{Call, Function, Kind, Node, Role};

use super::{Argument, Evaluator, Flow, Frame, Host, Invocation, Reply, Site, Value};
use crate::{Definition, Source};

impl<H: Host> Evaluator<'_, H> {
    pub(super) fn chain(&mut self, source: &Arc<Source>, last: Call) -> Value {
        let chain = last.chain();
        let is_own =
            chain[0].is_on_self() || chain[0].receiver().is_some_and(|receiver| receiver.is_identifier("super"));
        let mut receiver = (!is_own).then(|| self.child_value(source, chain[0].node(), Role::Receiver));
        for call in chain {
            receiver = Some(self.call(source, call, receiver.filter(|receiver| *receiver != Value::This)));
        }
        receiver.unwrap_or_default()
    }

    fn invocation(&mut self, source: &Arc<Source>, node: Node, name: &str, receiver: Option<Value>) -> Invocation {
        let (mut arguments, mut collected, mut hidden) = (Vec::new(), Vec::new(), false);
        for pair in node.arguments() {
            let site = Site { source: source.clone(), node: pair.value().id() };
            match (pair.is("argumentCollection"), self.argument_value(source, pair.value())) {
                (true, Value::Struct(entries)) => collected.extend(entries.iter().map(|(name, value)| Argument {
                    name: Some(name.clone()),
                    value: value.clone(),
                    site: site.clone(),
                })),
                (true, _) => hidden = true,
                (false, value) => arguments.push(Argument { name: pair.name().map(Into::into), value, site }),
            }
            hidden |= !pair.is_positional() && pair.name().is_none();
        }
        arguments.append(&mut collected);
        let place = source.place(node.name_span());
        Invocation { name: name.to_lowercase(), receiver, arguments, hidden, certain: self.is_certain(), place }
    }

    fn argument_value(&mut self, source: &Arc<Source>, node: Node) -> Value {
        if !node.is_identifier("arguments") {
            return self.value(source, node);
        }
        Value::Struct(self.frame().variables.iter().map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    fn call(&mut self, source: &Arc<Source>, call: Call, receiver: Option<Value>) -> Value {
        let mut invocation = self.invocation(source, call.node(), call.name(), receiver);
        if invocation.receiver.is_none() {
            let arguments = Some(&invocation.arguments[..]).filter(|_| !invocation.hidden);
            if let Some(definition) = self.definition(call) {
                return self.enter(&definition.source, definition.function(), definition.level, arguments);
            }
            if let Value::Closure(site) = self.lookup(&[call.name()]) {
                return self.enter_closure(&site, arguments);
            }
        }
        match self.host.call(&mut invocation) {
            Reply::Value(value) => value,
            Reply::Callback(site, value) => {
                self.enter_closure(&site, Some(&[Argument { name: None, value: value.clone(), site: site.clone() }]));
                self.host.after_callback(&invocation);
                value
            }
            Reply::Unhandled => (built_in(&invocation).or_else(|| self.enter_plugin(&invocation)))
                .unwrap_or_else(|| self.foreign(call, &invocation)),
        }
    }

    fn enter_plugin(&mut self, call: &Invocation) -> Option<Value> {
        let target = H::PLUGIN_TARGET.filter(|_| call.receiver.is_none())?;
        let definition = self.snapshot.mixins().function(target, &call.name)?.clone();
        let arguments = Some(&call.arguments[..]).filter(|_| !call.hidden);
        Some(self.enter(&definition.source, definition.function(), 0, arguments))
    }

    /// The app's own function that a call on the component reaches.
    fn definition(&mut self, call: Call) -> Option<Definition> {
        let is_super = call.receiver().is_some_and(|receiver| receiver.is_identifier("super"));
        let lowest = if is_super { self.frame().level + 1 } else { 0 };
        let is_it = |definition: &&Definition| definition.level >= lowest && call.is_named(definition.name());
        let own = self.class.definitions.iter().find(is_it).cloned();
        own.or_else(|| self.snapshot.globals().function(call.name()).filter(|_| !is_super).cloned())
    }

    /// An unknown function may call the closures that it is given, and change the arrays and structs.
    fn foreign(&mut self, call: Call, invocation: &Invocation) -> Value {
        let is_mutable = |value: &Value| matches!(value, Value::List(_) | Value::Struct(_));
        if invocation.receiver.as_ref().is_some_and(is_mutable) {
            self.forget(call.receiver());
        }
        for argument in &invocation.arguments {
            if let Value::Closure(site) = &argument.value {
                self.in_doubt(|this| {
                    this.enter_closure(site, None);
                    Flow::Next
                });
            } else if is_mutable(&argument.value) {
                self.forget(argument.site.source.node(argument.site.node));
            }
        }
        Value::Unknown
    }

    /// The host sees `new a.B()` as a call of `new a.b`.
    pub(super) fn construction(&mut self, source: &Arc<Source>, node: Node) -> Value {
        let mut invocation = self.invocation(source, node, &format!("new {}", node.name()), None);
        self.host.call(&mut invocation);
        Value::Unknown
    }

    /// The host sees `<cfquery>` as a call of `queryExecute`.
    pub(super) fn query_tag(&mut self, source: &Arc<Source>, node: Node) {
        let is_sql = |inner: &Node| {
            !inner.ancestors().take_while(|outer| *outer != node).any(|outer| outer.kind() == Kind::Pair)
        };
        let parts = node.descendants().filter(is_sql).filter_map(|inner| match inner.kind() {
            Kind::Text => Some(Value::Text(inner.text().into())),
            Kind::Output => Some(self.value(source, inner)),
            Kind::String if inner.role() == Role::Argument => Some(self.value(source, inner)),
            _ => None,
        });
        let value = Value::joined(parts.flat_map(|part| [part, Value::Text(" ".into())]));
        let mut invocation = self.invocation(source, node, "queryExecute", None);
        invocation.arguments.push(Argument {
            name: None,
            value,
            site: Site { source: source.clone(), node: node.id() },
        });
        self.host.call(&mut invocation);
    }

    fn enter_closure(&mut self, site: &Site, arguments: Option<&[Argument]>) -> Value {
        let level = self.frame().level;
        let closure = site.source.node(site.node).and_then(Node::as_function);
        closure.map(|closure| self.enter(&site.source, closure, level, arguments)).unwrap_or_default()
    }

    /// Without `arguments`, every parameter is unknown.
    pub(super) fn enter(
        &mut self,
        source: &Arc<Source>,
        function: Function,
        level: usize,
        arguments: Option<&[Argument]>,
    ) -> Value {
        self.complete &= !function.has_errors();
        self.frames.push(Frame { is_closure: function.kind() == Kind::Closure, level, ..Frame::default() });
        for argument in arguments.unwrap_or_default() {
            argument.name.iter().for_each(|name| self.assign(&[name], true, argument.value.clone()));
        }
        for (position, parameter) in function.parameters().enumerate() {
            let is_it = |(at, argument): &(usize, &Argument)| {
                argument.name.as_ref().map_or(*at == position, |name| parameter.is_named(name))
            };
            let value = match arguments.map(|arguments| arguments.iter().enumerate().find(is_it)) {
                Some(Some((_, argument))) => argument.value.clone(),
                Some(None) => parameter.default().map(|default| self.value(source, default)).unwrap_or_default(),
                None => Value::Unknown,
            };
            self.assign(&[parameter.name()], true, value);
        }
        let flow = self.run_child(source, function.node(), Role::Body);
        match (flow, self.frames.pop()) {
            (Flow::Return(value), Some(Frame { may_have_left: false, .. })) => value,
            _ => Value::Unknown,
        }
    }
}

/// The few functions of CFML that declarations are commonly built with.
fn built_in(call: &Invocation) -> Option<Value> {
    let values: Vec<&Value> =
        call.receiver.iter().chain(call.arguments.iter().map(|argument| &argument.value)).collect();
    let [value] = values[..] else { return None };
    Some(match call.name.as_str() {
        "listtoarray" => Value::List(value.items()?.into()),
        "arraytolist" | "tolist" => {
            Value::Text(value.items()?.iter().map(Value::text).collect::<Option<Vec<_>>>()?.join(","))
        }
        "lcase" => Value::Text(value.text()?.to_lowercase()),
        "ucase" => Value::Text(value.text()?.to_uppercase()),
        "trim" => Value::Text(value.text()?.trim().into()),
        _ => return None,
    })
}
