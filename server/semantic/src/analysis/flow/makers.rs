//! Where a struct was made, however far it has been handed on.

use syntax::{Kind, Node};
use wheels::Place;

use super::Point;
use crate::{Analysis, body::Keys};

/// Two expressions with a maker in common may hold the same struct.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Maker {
    /// A literal, or a call of `StructNew`.
    Code(Place),
    /// The fields of one object of a form, such as `params.post`. The name is in lower case.
    Form(String),
}

impl Analysis<'_> {
    pub fn makers_of(&self, node: Node) -> Vec<Maker> {
        let mut makers = Vec::new();
        self.walk_back(self.site_of(node, Keys::default()), |site, _| {
            if let Point::Expression(node) = site.point
                && site.keys.is_empty()
            {
                makers.extend(self.in_file(site.file, |file| file.maker_at(file.source.node(node)?)));
            }
        });
        makers
    }

    fn maker_at(&self, node: Node) -> Option<Maker> {
        if node.kind() == Kind::Struct || (node.kind() == Kind::Call && node.is_named("structNew")) {
            return Some(Maker::Code(self.source.place(node.span())));
        }
        match node.path()?[..] {
            [.., scope, object] if scope.eq_ignore_ascii_case("params") => Some(Maker::Form(object.to_lowercase())),
            _ => None,
        }
    }
}
