//! The nodes while they are being made.
//!
//! A parser knows what `a + b` is only after it has read `a`. So a node is added after its children, and
//! [`Tree::into_preorder`] turns the finished list around.

use crate::{Kind, MAX_CHAIN, MAX_NESTING, Role, Span, raw::Raw};

/// Where a node begins, in the list and in the text.
#[derive(Clone, Copy)]
pub struct Mark {
    pub node: usize,
    pub start: usize,
}

/// Until the list is turned around, a node's `end` holds the number of its descendants.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Raw>,
}

impl Tree {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.nodes.truncate(length);
    }

    /// Adds a node whose children are all that was added since the mark.
    pub fn add(&mut self, mark: Mark, kind: Kind, end: usize) -> &mut Raw {
        let descendants = (self.nodes.len() - mark.node) as u32;
        let last_child = self.nodes[mark.node..].last();
        let is_unfinished = last_child.is_some_and(|child| child.is_unfinished && child.span.end as usize == end);
        self.nodes.push(Raw { end: descendants, is_unfinished, ..Raw::new(kind, Span::new(mark.start, end)) });
        self.last_mut()
    }

    pub fn last(&self) -> &Raw {
        self.nodes.last().expect("a node was just added")
    }

    pub fn last_mut(&mut self) -> &mut Raw {
        self.nodes.last_mut().expect("a node was just added")
    }

    pub fn since(&self, first: usize) -> &[Raw] {
        &self.nodes[first..]
    }

    /// Takes a node away from above its children.
    pub fn unwrap(&mut self, index: usize) {
        self.nodes.remove(index);
    }

    /// The positions of the nodes from `first` on that have no parent yet, the last one first.
    pub fn roots(&self, first: usize) -> impl Iterator<Item = usize> {
        let before = move |index: usize| index.checked_sub(1).filter(|&index| index >= first);
        std::iter::successors(before(self.nodes.len()), move |&root| before(root - self.nodes[root].end as usize))
    }

    /// Moves the roots of one kind before the other roots from `first` on, and returns where the others begin.
    pub fn hoist(&mut self, first: usize, kind: Kind, role: Role) -> usize {
        let mut roots: Vec<_> = self.roots(first).collect();
        roots.reverse();
        let (mut hoisted, mut others) = (Vec::new(), Vec::new());
        for root in roots {
            let is_hoisted = self.nodes[root].kind == kind;
            if is_hoisted {
                self.nodes[root].role = role;
            }
            let subtree = &self.nodes[root - self.nodes[root].end as usize..=root];
            if is_hoisted { &mut hoisted } else { &mut others }.extend_from_slice(subtree);
        }
        self.nodes.truncate(first);
        self.nodes.append(&mut hoisted);
        let first_other = self.nodes.len();
        self.nodes.append(&mut others);
        first_other
    }

    /// The nodes as a file keeps them, or nothing if they lie too deep. The last node must be the root.
    pub fn into_preorder(self) -> Option<Box<[Raw]>> {
        struct Ancestor {
            first_descendant: usize,
            position: u32,
            nesting: u32,
            chain: u32,
        }
        let mut ordered = self.nodes.clone();
        let mut ancestors: Vec<Ancestor> = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            while ancestors.pop_if(|ancestor| index < ancestor.first_descendant).is_some() {}
            let (parent, mut nesting, mut chain) =
                ancestors.last().map_or((0, 0, 0), |parent| (parent.position, parent.nesting, parent.chain));
            *(if is_link(node) { &mut chain } else { &mut nesting }) += 1;
            if nesting > MAX_NESTING || chain > MAX_CHAIN {
                return None;
            }
            let first_descendant = index - node.end as usize;
            let position = (first_descendant + ancestors.len()) as u32;
            ordered[position as usize] = Raw { parent, end: position + node.end + 1, ..*node };
            ancestors.push(Ancestor { first_descendant, position, nesting, chain });
        }
        Some(ordered.into())
    }
}

/// Whether a node is a link of `a().b().c()`, of `a + b + c` or of `else if`.
fn is_link(node: &Raw) -> bool {
    matches!(node.role, Role::Receiver | Role::Left) || (node.kind, node.role) == (Kind::If, Role::Else)
}
