use crate::{File, Kind, Node, Role, node::view};

view! {
    /// A CFML tag, spelled `<cfloop>`, `cfloop()` or `loop`, and named `loop`.
    ///
    /// `cfset`, `cfif`, `cfreturn`, `cfscript` and the declarations are not tags here: they read as their script forms.
    Tag, as_tag, |node| match node.kind() {
        Kind::Tag => true,
        Kind::Loop | Kind::Switch | Kind::Case | Kind::Try | Kind::Catch | Kind::Finally => !node.name().is_empty(),
        _ => false,
    }
}

impl<'a> Tag<'a> {
    pub fn body(self) -> Option<Node<'a>> {
        self.child(Role::Body)
    }
}

impl<'a> Node<'a> {
    /// The path expression, if this node is an include.
    pub fn included_template(self) -> Option<Node<'a>> {
        self.as_tag().filter(|tag| tag.is_named("include"))?.attribute("template")
    }

    /// Whether this node is inside a tag of this name, such as `output`.
    pub fn is_inside_tag(self, name: &str) -> bool {
        self.ancestors().filter_map(Node::as_tag).any(|tag| tag.is_named(name))
    }
}

impl File {
    pub fn tags(&self) -> impl Iterator<Item = Tag<'_>> {
        self.root().descendants().filter_map(Node::as_tag)
    }

    /// The `template` of every include, in any of its spellings.
    pub fn includes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes_of(Kind::Tag).filter_map(Node::included_template)
    }
}
