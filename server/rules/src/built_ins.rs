//! Uses of CFML's own functions and tags, in any of their spellings.

use semantic::Callee;

use crate::prelude::*;

impl<'a> Check<'a> {
    /// The bare calls of these functions of CFML. The app may have a method of the same name.
    pub fn built_in_calls(&self, names: &[&str]) -> impl Iterator<Item = Call<'a>> {
        let is_it = move |call: &Call| is_one_of(call.name(), names) && call.receiver().is_none();
        self.source.calls().filter(is_it).filter(|call| !matches!(self.callee(*call), Callee::App(_)))
    }

    /// These tags, and the calls that Lucee takes for them, as in `cookie(name="a")`.
    pub fn built_in_tags(&self, names: &[&str]) -> impl Iterator<Item = Node<'a>> {
        let tags = self.source.nodes_of(Kind::Tag).filter(move |tag| is_one_of(tag.name(), names));
        tags.chain(self.built_in_calls(names).map(Call::node))
    }
}

/// An attribute of a tag, or a named argument of a call.
pub fn option<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    node.attribute(name).or_else(|| node.as_call()?.named(name))
}

pub fn has_hidden_options(node: Node) -> bool {
    option(node, "attributeCollection").is_some() || node.as_call().is_some_and(Call::has_hidden_arguments)
}

/// Whether the node stands alone, so that nothing takes its value.
pub fn is_statement(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        Kind::Block | Kind::File | Kind::Component => node.role() == Role::Item,
        Kind::If => node.role() != Role::Condition,
        Kind::Loop => node.role() == Role::Body,
        _ => false,
    })
}

/// The function or closure around a node, or else its file.
pub fn owner_of(node: Node<'_>) -> Node<'_> {
    node.ancestors().find(|outer| outer.as_function().is_some()).unwrap_or(node.file().root())
}
