use std::sync::OnceLock;

use crate::by_kind::ByKind;
use crate::node::Raw;
use crate::{
    Call, Component, Function, Kind, LineIndex, Name, Node, NodeId, Problem, Role, Skipped, Span, SyntaxError, Tag,
    is_word_character,
};

/// A parsed file. It owns its text.
#[derive(Debug)]
pub struct File {
    pub(crate) text: Box<str>,
    /// Each node comes before its descendants, which follow it without a gap.
    pub(crate) nodes: Box<[Raw]>,
    pub(crate) by_kind: OnceLock<ByKind>,
    /// The name of each node.
    pub(crate) keys: OnceLock<Box<[Name]>>,
    pub(crate) comments: Box<[Span]>,
    pub(crate) code: Box<[Span]>,
    pub(crate) errors: Box<[SyntaxError]>,
    pub(crate) skipped: Option<Skipped>,
    pub(crate) lines: OnceLock<LineIndex>,
}

impl File {
    pub(crate) fn new(text: &str, nodes: Box<[Raw]>) -> Self {
        Self {
            text: text.into(),
            by_kind: OnceLock::new(),
            keys: OnceLock::new(),
            nodes,
            comments: [].into(),
            code: [].into(),
            errors: [].into(),
            skipped: None,
            lines: OnceLock::new(),
        }
    }

    /// Stands for a file that was not parsed: it is empty, and [`File::has_errors`] holds.
    pub fn unparsed(reason: Skipped) -> Self {
        let root = Raw { end: 1, ..Raw::new(Kind::File, Span::default()) };
        Self { skipped: Some(reason), ..Self::new("", [root].into()) }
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

    /// The innermost node that a letter typed at an offset would be part of.
    pub fn node_at_cursor(&self, offset: usize) -> Node<'_> {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let (ends_word, begins_word) = (before.ends_with(is_word_character), after.starts_with(is_word_character));
        let holds = |node: &Node| {
            let (start, end) = (node.span().start as usize, node.span().end as usize);
            let has_begun = start < offset || (start == offset && (begins_word || node.kind() == Kind::Missing));
            let goes_on = offset < end || (offset == end && (ends_word || node.raw().is_unfinished));
            has_begun && goes_on
        };
        let mut node = self.root();
        while let Some(child) = node.children().find(holds) {
            node = child;
        }
        node
    }

    /// Whether an offset is in script, or where `<cfset>`, `<cfif>` or `<cfreturn>` has its expression.
    pub fn is_code_at(&self, offset: usize) -> bool {
        self.code.iter().any(|code| code.touches(offset))
    }

    /// CFML comments with their delimiters, in order. HTML comments are page text.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }

    /// In the order of the text, without those that follow from another.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// Whether a span touches code that a syntax error may have spoiled.
    pub fn is_damaged(&self, span: Span) -> bool {
        self.errors.iter().any(|error| error.damage.start <= span.end && span.start <= error.damage.end)
    }

    /// Whether such code has this word in it, in any letter case.
    pub fn has_in_damage(&self, word: &str) -> bool {
        let mut words =
            self.errors.iter().flat_map(|error| error.damage.of(&self.text).split(|next| !is_word_character(next)));
        !word.is_empty() && words.any(|own| own.eq_ignore_ascii_case(word))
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

    /// Whether the text ends in the middle of a construct.
    pub fn stops_short(&self) -> bool {
        self.errors.iter().any(|error| error.found_at as usize >= self.text.trim_ascii_end().len())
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

    /// Every node of one kind, each before those below it. This is much quicker than a walk.
    pub fn nodes_of(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> + Clone {
        let positions = self.by_kind.get_or_init(|| ByKind::of(&self.nodes)).positions_of(kind);
        positions.iter().map(|&index| Node { file: self, index })
    }

    pub(crate) fn keys(&self) -> &[Name] {
        self.keys.get_or_init(|| {
            let nameless = Name::new("");
            let names = self.nodes.iter().map(|node| node.name(&self.text));
            names.map(|name| if name.is_empty() { nameless } else { Name::new(name) }).collect()
        })
    }

    /// Every declared function, wherever it stands. Closures are left out.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.nodes_of(Kind::Function).filter_map(Node::as_function)
    }

    /// The declared function of this name, in any letter case.
    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        self.functions().find(|function| function.name().eq_ignore_ascii_case(name))
    }

    /// Every call. See [`Node::calls`] for the order.
    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.nodes_of(Kind::Call).map(Call)
    }

    pub fn tags(&self) -> impl Iterator<Item = Tag<'_>> {
        self.root().descendants().filter_map(Node::as_tag)
    }

    /// The `template` of every include, in any of its spellings.
    pub fn includes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes_of(Kind::Tag).filter_map(Node::included_template)
    }
}
