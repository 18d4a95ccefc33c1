use std::fmt;
use std::sync::OnceLock;

use crate::node::Raw;
use crate::{Call, Component, Function, Kind, LineIndex, Node, NodeId, Span, Tag};

/// Why a file has no nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipped {
    TooLarge,
    TooSlow,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLarge => "it is larger than 8 MB",
            Self::TooSlow => "it takes more than 2 s to parse",
        })
    }
}

/// A parsed file. It owns its text.
#[derive(Debug)]
pub struct File {
    pub(crate) text: Box<str>,
    /// Each node comes before its descendants, which follow it without a gap.
    pub(crate) nodes: Box<[Raw]>,
    /// The positions of the calls, which are asked for far more often than any other kind.
    pub(crate) calls: Box<[u32]>,
    pub(crate) comments: Box<[Span]>,
    pub(crate) errors: Box<[Span]>,
    pub(crate) skipped: Option<Skipped>,
    pub(crate) lines: OnceLock<LineIndex>,
}

impl File {
    /// Stands for a file that was not parsed: it is empty, and [`File::has_errors`] holds.
    pub fn unparsed(reason: Skipped) -> Self {
        let root = Raw { end: 1, ..Raw::new(Kind::File, Span::default()) };
        Self {
            text: "".into(),
            nodes: [root].into(),
            calls: [].into(),
            comments: [].into(),
            errors: [].into(),
            skipped: Some(reason),
            lines: OnceLock::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, index: 0 }
    }

    /// The node that [`Node::id`] named in this same file.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        ((id.0 as usize) < self.nodes.len()).then_some(Node { file: self, index: id.0 })
    }

    /// The innermost node that touches an offset.
    pub fn node_at(&self, offset: usize) -> Node<'_> {
        let mut node = self.root();
        while let Some(child) = (node.children().find(|child| child.span().range().contains(&offset)))
            .or_else(|| node.children().find(|child| child.span().touches(offset)))
        {
            node = child;
        }
        node
    }

    /// CFML comments with their delimiters, in order. HTML comments are page text.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }

    /// Where the grammar failed, in order. That is not proof that the code is wrong.
    pub fn errors(&self) -> &[Span] {
        &self.errors
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty() || self.skipped.is_some()
    }

    pub fn skipped(&self) -> Option<Skipped> {
        self.skipped
    }

    pub fn component(&self) -> Option<Component<'_>> {
        self.root().children().find_map(Node::as_component)
    }

    /// Every declared function, wherever it stands. Closures are left out.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.root().descendants().filter(|node| node.kind() == Kind::Function).filter_map(Node::as_function)
    }

    /// The declared function of this name, in any letter case.
    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        self.functions().find(|function| function.name().eq_ignore_ascii_case(name))
    }

    /// Every call. See [`Node::calls`] for the order.
    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.calls.iter().map(|&index| Call(Node { file: self, index }))
    }

    pub fn tags(&self) -> impl Iterator<Item = Tag<'_>> {
        self.root().descendants().filter_map(Node::as_tag)
    }

    /// The `template` of every include, in any of its spellings.
    pub fn includes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().descendants().filter_map(Node::included_template)
    }
}
