use std::borrow::Cow;

use crate::node::view;
use crate::{Kind, Node, Role};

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
