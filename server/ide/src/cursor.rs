//! What is being typed at the cursor.

use syntax::{Call, Kind, Node, Pair, Role, Span, is_word_character};
use wheels::Source;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub source: &'a Source,
    pub offset: usize,
}

/// What a word at the cursor would be.
#[derive(Clone, Copy, Debug)]
pub enum Spot<'a> {
    /// Part of this string.
    String(Node<'a>),
    /// What follows a dot.
    Member { receiver: Node<'a> },
    /// The name of an argument, an attribute or a struct entry.
    Key { holder: Node<'a>, has_value: bool },
    /// A variable or a function. At the start of an argument, it may also become that argument's name.
    Name { near: Node<'a>, argument_of: Option<Call<'a>> },
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Source, offset: usize) -> Self {
        Self { source, offset: source.text().floor_char_boundary(offset) }
    }

    /// The innermost node that holds the cursor.
    pub fn node(self) -> Node<'a> {
        self.source.node_at_cursor(self.offset)
    }

    /// The part of a word that stands before the cursor.
    pub fn begun(self) -> Span {
        Span::new(self.before_word().len(), self.offset)
    }

    fn before_word(self) -> &'a str {
        self.source.text()[..self.offset].trim_end_matches(is_word_character)
    }

    fn is_in_comment(self) -> bool {
        let text = self.source.text();
        self.source.comments().iter().any(|comment| {
            let is_closed = !comment.of(text).starts_with("//") && comment.of(text).ends_with(['/', '>']);
            let is_at_an_end =
                comment.start as usize == self.offset || (comment.end as usize == self.offset && is_closed);
            comment.touches(self.offset) && !is_at_an_end
        })
    }

    /// The nearest call whose parentheses hold the cursor, unless a closure's body stands between.
    pub fn call(self) -> Option<Call<'a>> {
        self.around().filter_map(Node::as_call).find(|call| (call.name_span().end as usize) < self.offset)
    }

    /// Whether the call has a named argument. An unclosed one may have taken the next lines, which do not count.
    pub fn is_among_named(self, call: Call) -> bool {
        let counts = |argument: &Pair| argument.span().start as usize <= self.offset || !call.has_errors();
        call.arguments().take_while(counts).any(|argument| !argument.is_positional())
    }

    /// The tag or declaration among whose attributes the cursor is.
    pub fn tag(self) -> Option<Node<'a>> {
        let is_written_as_tag = |node: &Node| node.as_tag().is_some() || node.text().starts_with('<');
        let takes_attributes = |node: &Node| !matches!(node.kind(), Kind::Text | Kind::If | Kind::Return | Kind::File);
        let tag = self.around().filter(takes_attributes).find(is_written_as_tag)?;
        let name_end = tag.text().find(|next: char| next != '<' && next != ':' && !is_word_character(next))?;
        let head_end =
            tag.attributes().last().map_or(tag.span().start as usize + name_end, |last| last.span().end as usize);
        let has_left_head = Span::new(head_end, self.offset).of(self.source.text()).contains(['>', ';', '{', ')']);
        (tag.span().start as usize + name_end < self.offset && !has_left_head).then_some(tag)
    }

    /// The nodes around the cursor, from the innermost out to the nearest block.
    pub fn around(self) -> impl Iterator<Item = Node<'a>> {
        self.node().self_and_ancestors().take_while(|node| node.kind() != Kind::Block)
    }

    /// `None` in page text, in comments, and where something is being given its name.
    pub fn spot(self) -> Option<Spot<'a>> {
        if self.is_in_comment() {
            return None;
        }
        let node = self.node();
        let name = Some(Spot::Name { near: node, argument_of: None });
        let is_in_name = node.name_span().touches(self.offset);
        match node.kind() {
            Kind::String if self.is_between_hashes() && node.text().trim_matches(['"', '\'']) == "##" => name,
            Kind::String => Some(Spot::String(node)),
            Kind::Text => name.filter(|_| self.is_between_hashes() && node.is_inside_tag("output")),
            Kind::Member | Kind::Call if node.child(Role::Receiver).is_some() && self.is_at_member(node) => {
                Some(Spot::Member { receiver: node.child(Role::Receiver)? })
            }
            Kind::Pair if is_in_name && !node.name_span().is_empty() => {
                let has_value = node.name_span().end < node.span().end;
                Some(Spot::Key { holder: node.parent()?, has_value })
            }
            Kind::Identifier | Kind::Missing => self.element_of(node.parent()?, node).or(name),
            Kind::Call | Kind::Struct if !is_in_name && self.before_word().trim_end().ends_with(['(', ',', '{']) => {
                self.element_of(node, node)
            }
            _ if self.tag() == Some(node) => {
                let follows_equals = self.before_word().trim_end().ends_with('=');
                (!follows_equals).then_some(Spot::Key { holder: node, has_value: false })
            }
            Kind::Number | Kind::New | Kind::Function | Kind::Closure | Kind::Parameter | Kind::Property => None,
            _ if node.as_tag().is_some()
                || matches!(node.kind(), Kind::File | Kind::Block | Kind::Component | Kind::If) =>
            {
                name.filter(|_| self.source.is_code_at(self.offset) || node.text().starts_with('{'))
            }
            _ => name,
        }
    }

    /// `##` is an escaped `#`, but with the cursor between them it is an expression that the editor has closed.
    fn is_between_hashes(self) -> bool {
        let (before, after) = self.source.text().split_at(self.offset);
        before.ends_with('#') && after.starts_with('#')
    }

    /// The name after a dot may stand on a later line, as the next statement's first word does.
    fn is_at_member(self, node: Node) -> bool {
        let is_before_arguments = node.kind() == Kind::Member || self.offset <= node.name_span().end as usize;
        is_before_arguments && self.before_word().trim_end().ends_with(['.', ':'])
    }

    /// The start of an argument or of a struct entry.
    fn element_of(self, list: Node<'a>, near: Node<'a>) -> Option<Spot<'a>> {
        match list.kind() {
            Kind::Struct => Some(Spot::Key { holder: list, has_value: false }),
            Kind::Call if near == list || near.role() == Role::Argument => {
                Some(Spot::Name { near, argument_of: list.as_call() })
            }
            _ => None,
        }
    }
}
