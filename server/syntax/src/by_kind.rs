//! The positions of a file's nodes, sorted by their kind.

use crate::{Kind, raw::Raw};

#[derive(Debug)]
pub(crate) struct ByKind {
    positions: Box<[u32]>,
    /// Where each kind begins among the positions, and then their number.
    starts: [u32; Kind::COUNT + 1],
}

impl ByKind {
    pub fn of(nodes: &[Raw]) -> Self {
        let mut starts = [0; Kind::COUNT + 1];
        for node in nodes {
            starts[node.kind as usize + 1] += 1;
        }
        for kind in 0..Kind::COUNT {
            starts[kind + 1] += starts[kind];
        }
        let (mut positions, mut next) = (vec![0; nodes.len()], starts);
        for (index, node) in (0..).zip(nodes) {
            positions[next[node.kind as usize] as usize] = index;
            next[node.kind as usize] += 1;
        }
        Self { positions: positions.into(), starts }
    }

    pub fn positions_of(&self, kind: Kind) -> &[u32] {
        &self.positions[self.starts[kind as usize] as usize..self.starts[kind as usize + 1] as usize]
    }
}
