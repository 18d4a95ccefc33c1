//! The functions and closures of a file, and the names that are local to each.

use syntax::{File, Kind, Name, NodeId, Span};

use super::Scope;
use crate::hash::FastSet;

/// A function, a closure, or the code outside all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FrameId(u32);

/// A name in a scope, as one function or template sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable {
    pub frame: FrameId,
    pub scope: Scope,
    pub name: Name,
}

impl FrameId {
    pub const TOP: Self = Self(0);
}

#[derive(Debug)]
struct Frame {
    node: NodeId,
    span: Span,
    parent: FrameId,
    is_closure: bool,
}

#[derive(Debug, Default)]
pub(super) struct Frames {
    /// In the order of the text. The top has no entry.
    functions: Vec<Frame>,
    locals: FastSet<(FrameId, Name)>,
}

impl Frames {
    pub fn of(file: &File) -> Self {
        let mut nodes: Vec<_> = file.nodes_of(Kind::Function).chain(file.nodes_of(Kind::Closure)).collect();
        nodes.sort_by_key(|node| node.id());
        let mut frames = Self::default();
        for node in nodes {
            let (span, is_closure) = (node.span(), node.kind() == Kind::Closure);
            frames.functions.push(Frame { node: node.id(), span, parent: frames.at(span.start), is_closure });
        }
        frames
    }

    fn get(&self, frame: FrameId) -> Option<&Frame> {
        self.functions.get((frame.0 as usize).checked_sub(1)?)
    }

    pub fn all(&self) -> impl Iterator<Item = FrameId> + use<> {
        (0..=self.functions.len() as u32).map(FrameId)
    }

    pub fn node(&self, frame: FrameId) -> Option<NodeId> {
        self.get(frame).map(|frame| frame.node)
    }

    pub fn span(&self, frame: FrameId) -> Span {
        self.get(frame).map_or(Span { start: 0, end: u32::MAX }, |frame| frame.span)
    }

    pub fn at(&self, offset: u32) -> FrameId {
        let mut frame = FrameId(self.functions.partition_point(|frame| frame.span.start <= offset) as u32);
        while let Some(ended) = self.get(frame).filter(|frame| frame.span.end <= offset) {
            frame = ended.parent;
        }
        frame
    }

    pub fn outer(&self, mut frame: FrameId) -> FrameId {
        while let Some(closure) = self.get(frame).filter(|frame| frame.is_closure) {
            frame = closure.parent;
        }
        frame
    }

    pub fn declare(&mut self, frame: FrameId, name: Name) {
        if frame != FrameId::TOP {
            self.locals.insert((frame, name));
        }
    }

    /// The frame to which a name is local, for code at this offset. A closure sees the locals around it.
    pub fn declaring(&self, name: Name, offset: u32) -> Option<FrameId> {
        let around = |frame: &FrameId| self.get(*frame).filter(|frame| frame.is_closure).map(|frame| frame.parent);
        std::iter::successors(Some(self.at(offset)), around).find(|frame| self.locals.contains(&(*frame, name)))
    }

    /// `scope` is the one that is written, if any is.
    pub fn variable(&self, scope: Option<Scope>, name: Name, offset: u32) -> Variable {
        let here = self.at(offset);
        let (scope, frame) = match scope {
            // A template runs inside a function of Wheels, where a bare name finds all three scopes.
            Some(Scope::Local) if here == FrameId::TOP => (Scope::Variables, here),
            Some(Scope::Local) => (Scope::Local, here),
            Some(scope) => (scope, self.outer(here)),
            None => {
                self.declaring(name, offset).map_or((Scope::Variables, self.outer(here)), |own| (Scope::Local, own))
            }
        };
        Variable { frame, scope, name }
    }
}
