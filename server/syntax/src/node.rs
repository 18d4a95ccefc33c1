use std::fmt;

use crate::{File, Kind, Name, Role, Span, by_kind::ByKind, is_word_character, raw::Raw};

/// Names a node without borrowing its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// Its position among the file's nodes, for a table with an entry for each.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A declaration, statement or expression. Parentheses and script's needless `#x#` leave no node.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) file: &'a File,
    pub(crate) index: u32,
}

impl File {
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

    /// Every node of one kind, each before those below it. This is much quicker than a walk.
    pub fn nodes_of(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> + Clone {
        let positions = self.by_kind.get_or_init(|| ByKind::of(&self.nodes)).positions_of(kind);
        positions.iter().map(|&index| Node { file: self, index })
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn raw(self) -> &'a Raw {
        &self.file.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    #[inline]
    pub fn file(self) -> &'a File {
        self.file
    }

    #[inline]
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.raw().kind
    }

    #[inline]
    pub fn role(self) -> Role {
        self.raw().role
    }

    #[inline]
    pub fn span(self) -> Span {
        self.raw().span
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.span().of(&self.file.text)
    }

    /// The name or operator as written, or nothing. A tag's name has no `cf`.
    #[inline]
    pub fn name(self) -> &'a str {
        self.raw().name(&self.file.text)
    }

    /// [`Node::name`] as a key.
    pub fn key(self) -> Name {
        self.file.keys()[self.index as usize]
    }

    #[inline]
    pub fn name_span(self) -> Span {
        self.raw().name
    }

    /// Whether the name is this one, in any letter case.
    #[inline]
    pub fn is_named(self, name: &str) -> bool {
        // Rules ask this of most nodes, and the length alone answers for most.
        let raw = self.raw();
        (raw.implied.is_some() || raw.name.range().len() == name.len()) && self.name().eq_ignore_ascii_case(name)
    }

    #[inline]
    pub fn is_identifier(self, name: &str) -> bool {
        self.kind() == Kind::Identifier && self.is_named(name)
    }

    /// Whether an assignment or a `for in` loop declares its target with `var`.
    pub fn has_var(self) -> bool {
        matches!(self.kind(), Kind::Assign | Kind::Loop) && self.raw().marked
    }

    #[inline]
    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.raw().parent))
    }

    /// From the parent up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn self_and_ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.ancestors())
    }

    pub fn previous_sibling(self) -> Option<Self> {
        let before = self.at(self.index.checked_sub(1)?);
        let mut path = before.self_and_ancestors().take_while(|node| node.index != self.raw().parent);
        path.find(|node| node.raw().parent == self.raw().parent)
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let within = move |index: u32| (index < self.raw().end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.raw().end))
    }

    pub fn children_in(self, role: Role) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.role() == role)
    }

    #[inline]
    pub fn child(self, role: Role) -> Option<Self> {
        self.children_in(role).next()
    }

    /// Everything below this node, each node before its children.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.index + 1..self.raw().end).map(move |index| self.at(index))
    }

    /// Like [`Node::descendants`], but yields functions and closures without entering them.
    pub fn own_descendants(self) -> impl Iterator<Item = Self> {
        self.descendants_until(|node| node.as_function().is_some())
    }

    /// Like [`Node::descendants`], but yields the nodes that are `closed` without entering them.
    pub fn descendants_until(self, closed: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let within = move |index: u32| (index < self.raw().end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |node| {
            within(if closed(*node) { node.raw().end } else { node.index + 1 })
        })
    }

    /// Whether the parent may run without running this node exactly once: a branch, a case, a catch or a loop body.
    pub fn is_branch(self) -> bool {
        let skippable =
            |parent: Self| ["&&", "||", "and", "or", "?:", "??"].iter().any(|operator| parent.is_named(operator));
        matches!(self.role(), Role::Then | Role::Else)
            || matches!(self.kind(), Kind::Case | Kind::Catch)
            || self.is_loop_body()
            || (self.role() == Role::Right && self.parent().is_some_and(skippable))
    }

    fn is_loop_body(self) -> bool {
        let repeats =
            |node: Self| node.kind() == Kind::Loop || (node.is_named("output") && node.attribute("query").is_some());
        self.role() == Role::Body && self.parent().is_some_and(repeats)
    }

    /// This node and its ancestors inside the nearest function or closure.
    fn local_path(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.ancestors().take_while(|node| node.as_function().is_none()))
    }

    /// Whether a branch or a loop stands between this node and its function, closure or file.
    pub fn is_conditional(self) -> bool {
        self.local_path().any(Node::is_branch)
    }

    pub fn is_in_loop(self) -> bool {
        self.local_path().any(Node::is_loop_body)
    }

    /// Whether this node is in the guarded part of a `try` of its own function.
    pub fn is_in_try(self) -> bool {
        let mut in_handler = false;
        self.local_path().any(|node| {
            in_handler |= node.kind() == Kind::Catch;
            let is_body = node.role() == Role::Body && node.parent().is_some_and(|parent| parent.kind() == Kind::Try);
            let guarded = is_body && !in_handler;
            in_handler &= node.kind() != Kind::Try;
            guarded
        })
    }

    /// Whether this node stands by itself, so that nothing takes its value.
    pub fn is_statement(self) -> bool {
        self.parent().is_some_and(|parent| match parent.kind() {
            Kind::File | Kind::Block | Kind::Component => true,
            Kind::If | Kind::Loop | Kind::Catch => matches!(self.role(), Role::Then | Role::Else | Role::Body),
            _ => false,
        })
    }

    /// What a block ends with, a `break` aside. Any other node ends with itself.
    pub fn last_statement(self) -> Self {
        // From the end, since a block may have thousands of statements and each may ask.
        let last_descendant = self.descendants().next_back().filter(|_| self.kind() == Kind::Block);
        let last = last_descendant.and_then(|node| node.self_and_ancestors().find(|it| it.parent() == Some(self)));
        let mut backwards = std::iter::successors(last, |statement| statement.previous_sibling());
        backwards.find(|statement| statement.kind() != Kind::Break).unwrap_or(self)
    }

    /// Whether a syntax error may have spoiled some part of this node.
    pub fn has_errors(self) -> bool {
        self.file.is_damaged(self.span())
    }

    /// The names of `a.b.c` or `a["b"].c`, if it is nothing more than that.
    pub fn path(self) -> Option<Vec<&'a str>> {
        let mut names = Vec::new();
        let mut node = self;
        while node.kind() != Kind::Identifier {
            names.push(match node.kind() {
                Kind::Member => node.name(),
                Kind::Index => node.child(Role::Key)?.as_str().filter(|key| key.is_literal())?.raw_content(),
                _ => return None,
            });
            node = node.child(Role::Receiver)?;
        }
        names.push(node.name());
        names.reverse();
        Some(names)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.index == other.index
    }
}

impl Eq for Node<'_> {}

/// Prints the subtree as `Role:Kind'name'(children)`, for tests and for learning the shapes.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut open: Vec<u32> = Vec::new();
        for node in std::iter::once(*self).chain(self.descendants()) {
            if node != *self && node.raw().parent + 1 != node.index {
                f.write_str(" ")?;
            }
            if node != *self && node.role() != Role::Item {
                write!(f, "{:?}:", node.role())?;
            }
            write!(f, "{:?}", node.kind())?;
            match node.kind() {
                Kind::String | Kind::Text | Kind::Number | Kind::Boolean => write!(f, "<{}>", node.text())?,
                _ if node.name().is_empty() => {}
                _ => write!(f, "'{}'", node.name())?,
            }
            if node.raw().end > node.index + 1 {
                f.write_str("(")?;
                open.push(node.raw().end);
            }
            while open.pop_if(|end| *end == node.index + 1).is_some() {
                f.write_str(")")?;
            }
        }
        Ok(())
    }
}

/// Declares a typed view of a node, which still offers the node's own methods.
macro_rules! view {
    ($(#[$doc:meta])* $view:ident, $cast:ident, $accepts:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $view<'a>(pub(crate) Node<'a>);

        impl<'a> $view<'a> {
            pub fn node(self) -> Node<'a> {
                self.0
            }
        }

        impl<'a> std::ops::Deref for $view<'a> {
            type Target = Node<'a>;

            fn deref(&self) -> &Node<'a> {
                &self.0
            }
        }

        impl<'a> Node<'a> {
            pub fn $cast(self) -> Option<$view<'a>> {
                let accepts: fn(Node) -> bool = $accepts;
                accepts(self).then_some($view(self))
            }
        }
    };
}
pub(crate) use view;
