use crate::{File, Kind, Node, Role, Span, node::view};

view! {
    /// A call of a function or a method. `name` and `name_span` are those of what is called.
    Call, as_call, |node| node.kind() == Kind::Call
}

impl<'a> Call<'a> {
    /// What stands before the dot.
    pub fn receiver(self) -> Option<Node<'a>> {
        self.child(Role::Receiver)
    }

    /// Whether the call goes to the current component: it is bare, or on `this` or `variables`.
    pub fn is_on_self(self) -> bool {
        self.receiver().is_none_or(|receiver| receiver.is_identifier("this") || receiver.is_identifier("variables"))
    }

    /// The calls of `a().b().c()` that end in this one, in the order they run.
    pub fn chain(self) -> Vec<Call<'a>> {
        let mut calls: Vec<_> = std::iter::successors(Some(self), |call| call.receiver()?.as_call()).collect();
        calls.reverse();
        calls
    }

    /// The call that is made on this one's result.
    pub fn next_in_chain(self) -> Option<Call<'a>> {
        self.parent().filter(|_| self.role() == Role::Receiver)?.as_call()
    }

    /// The argument of this name, in any letter case, or else the unnamed one at this position.
    pub fn argument(self, name: &str, position: usize) -> Option<Node<'a>> {
        self.named(name).or_else(|| self.positional(position))
    }

    pub fn named(self, name: &str) -> Option<Node<'a>> {
        self.arguments().find(|argument| argument.is(name)).map(Pair::value)
    }

    pub fn positional(self, position: usize) -> Option<Node<'a>> {
        self.arguments().nth(position).filter(|argument| argument.is_positional()).map(Pair::value)
    }

    /// Whether the source does not show all arguments: `argumentCollection`, a spread or a computed name.
    pub fn has_hidden_arguments(self) -> bool {
        self.arguments().any(|argument| {
            argument.is("argumentCollection")
                || argument.0.kind() == Kind::Unknown
                || (!argument.is_positional() && argument.name().is_none())
        })
    }
}

/// A value with an optional name: an argument, an attribute or a struct entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair<'a>(Node<'a>);

impl<'a> Pair<'a> {
    pub fn is_positional(self) -> bool {
        self.0.kind() != Kind::Pair
    }

    /// The name without quotes. A positional argument or a computed key has none.
    pub fn name(self) -> Option<&'a str> {
        (!self.is_positional() && self.0.child(Role::Key).is_none()).then(|| self.0.name())
    }

    pub fn name_span(self) -> Option<Span> {
        self.name().map(|_| self.0.name_span())
    }

    /// Whether the name is this one, in any letter case.
    pub fn is(self, name: &str) -> bool {
        self.0.is_named(name) && self.name().is_some()
    }

    /// An attribute without a value has an empty string.
    pub fn value(self) -> Node<'a> {
        if self.is_positional() { self.0 } else { self.0.child(Role::Value).unwrap_or(self.0) }
    }

    /// Name and value together.
    pub fn span(self) -> Span {
        self.0.span()
    }
}

impl<'a> Node<'a> {
    /// The arguments of a call or of `new`.
    pub fn arguments(self) -> impl Iterator<Item = Pair<'a>> + Clone {
        self.children_in(Role::Argument).map(Pair)
    }

    /// The attributes of a tag, component, property, function or parameter.
    pub fn attributes(self) -> impl Iterator<Item = Pair<'a>> + Clone {
        // Rules ask this of every ancestor, so the statements of a long block or component are not searched.
        let may_follow =
            move |child: &Self| !matches!(self.kind(), Kind::File | Kind::Block) && child.kind() != Kind::Function;
        self.children().take_while(may_follow).filter(|child| child.role() == Role::Attribute).map(Pair)
    }

    pub fn attribute(self, name: &str) -> Option<Node<'a>> {
        self.attributes().find(|attribute| attribute.is(name)).map(Pair::value)
    }

    /// The entries of a struct literal.
    pub fn entries(self) -> impl Iterator<Item = Pair<'a>> + Clone {
        self.children().filter(move |_| self.kind() == Kind::Struct).map(Pair)
    }

    pub fn entry(self, name: &str) -> Option<Node<'a>> {
        self.entries().find(|entry| entry.is(name)).map(Pair::value)
    }

    /// The call that this value is an argument of, with the argument and its position.
    pub fn argument_of(self) -> Option<(Call<'a>, Pair<'a>, usize)> {
        let holder = self.parent().filter(|parent| parent.kind() == Kind::Pair).unwrap_or(self);
        let call = holder.parent()?.as_call()?;
        let position = call.arguments().position(|argument| argument.0 == holder)?;
        Some((call, Pair(holder), position))
    }
}

impl<'a> Node<'a> {
    /// This call and those below it, outermost first: `a().b()` yields `b`, then `a`.
    pub fn calls(self) -> impl Iterator<Item = Call<'a>> {
        std::iter::once(self).chain(self.descendants()).filter_map(Node::as_call)
    }
}

impl File {
    /// Every call. See [`Node::calls`] for the order.
    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.nodes_of(Kind::Call).map(Call)
    }
}
