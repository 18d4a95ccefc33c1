use std::borrow::Cow;

use crate::{File, Kind, Node, Problem, Role, SyntaxError, node::view};

view! {
    /// A component or an interface.
    Component, as_component, |node| node.kind() == Kind::Component
}

impl<'a> Component<'a> {
    pub fn extends(self) -> Option<Node<'a>> {
        self.attribute("extends")
    }

    pub fn properties(self) -> impl Iterator<Item = Property<'a>> {
        self.children().filter_map(Node::as_property)
    }
}

view! {
    /// A `property` declaration. Its type and default are attributes.
    Property, as_property, |node| node.kind() == Kind::Property
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Private,
    Package,
    Remote,
}

view! {
    /// A declared function or a closure.
    Function, as_function, |node| matches!(node.kind(), Kind::Function | Kind::Closure)
}

impl<'a> Function<'a> {
    pub fn access(self) -> Access {
        let stated = self.attributes().filter(|attribute| attribute.is("access"));
        let mut known = stated.filter_map(|attribute| match attribute.value().word()?.to_ascii_lowercase().as_str() {
            "private" => Some(Access::Private),
            "package" => Some(Access::Package),
            "remote" => Some(Access::Remote),
            _ => None,
        });
        known.next().unwrap_or(Access::Public)
    }

    pub fn return_type(self) -> Option<Cow<'a, str>> {
        self.attribute("returntype")?.word()
    }

    pub fn parameters(self) -> impl Iterator<Item = Parameter<'a>> {
        self.children().filter_map(Node::as_parameter)
    }

    /// In script the body's span includes its braces; in tags it lies between the opening and the closing tag.
    pub fn body(self) -> Option<Node<'a>> {
        self.child(Role::Body)
    }
}

view! {
    Parameter, as_parameter, |node| node.kind() == Kind::Parameter
}

impl<'a> Parameter<'a> {
    pub fn is_required(self) -> bool {
        self.attribute("required").is_some_and(|value| value.boolean().unwrap_or(true))
    }

    pub fn type_name(self) -> Option<Cow<'a, str>> {
        self.attribute("type")?.word()
    }

    pub fn default(self) -> Option<Node<'a>> {
        self.attribute("default")
    }
}

impl Node<'_> {
    /// The `/** */` or `<!--- --->` comment just before a declaration, without delimiters and stars, or else its `hint`.
    pub fn doc(self) -> Option<String> {
        self.doc_comment().or_else(|| Some(self.attribute("hint")?.constant()?.into_owned()))
    }

    fn doc_comment(self) -> Option<String> {
        let (text, start) = (self.file.text(), self.span().start);
        let comment = *self.file.comments[..self.file.comments.partition_point(|span| span.end <= start)].last()?;
        if !text.get(comment.end as usize..start as usize)?.trim().is_empty() {
            return None;
        }
        let within = |open, close| comment.of(text).trim().strip_prefix(open)?.strip_suffix(close);
        let body = within("/**", "*/").or_else(|| within("<!---", "--->"))?.replace("\r\n", "\n");
        let lines = body.split(['\n', '\r']).map(|line| {
            let line = line.trim();
            line.strip_prefix('*').map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
        });
        Some(lines.collect::<Vec<_>>().join("\n").trim().to_owned())
    }
}

impl<'a> Node<'a> {
    /// The nearest declared function around this node. Closures are passed over.
    pub fn enclosing_function(self) -> Option<Function<'a>> {
        self.ancestors().find(|node| node.kind() == Kind::Function)?.as_function()
    }
}

impl File {
    pub fn component(&self) -> Option<Component<'_>> {
        self.root().children().find_map(Node::as_component)
    }

    /// Every declared function, wherever it stands. Closures are left out.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.nodes_of(Kind::Function).filter_map(Node::as_function)
    }

    /// The declared function of this name, in any letter case.
    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        self.functions().find(|function| function.name().eq_ignore_ascii_case(name))
    }

    /// Whether a syntax error may have cost the file one of its functions or includes, or its parent.
    pub fn may_hide_declarations(&self) -> bool {
        let may_hide = |error: &SyntaxError| {
            let text = error.damage.of(&self.text).to_ascii_lowercase();
            let is_in_body = |node: Node| node.role() == Role::Body && node.span().contains(error.damage);
            let node = self.node_at(error.damage.start as usize);
            let is_local = node.self_and_ancestors().any(is_in_body);
            let is_head = self.text[error.damage.end as usize..].trim_start().starts_with('{');
            let may_be_member = !is_local && (is_head || self.component().is_some());
            let stops_short = error.found_at as usize >= self.text.trim_ascii_end().len() && self.component().is_some();
            stops_short || may_be_member || ["function", "include", "component"].iter().any(|word| text.contains(word))
        };
        self.skipped.is_some()
            || self.errors.iter().any(|error| error.problem == Problem::NoComponent || may_hide(error))
    }
}
