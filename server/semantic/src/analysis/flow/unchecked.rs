//! Whether a finder's result reaches a use without a test that it is an object.

use syntax::{Call, Node};
use wheels::Place;

use super::{Link, Point, Site, Step};
use crate::{
    Analysis, Shape,
    body::{Keys, Test},
};

/// Equal for two uses that are sure to see the same value.
#[derive(PartialEq, Eq, Hash)]
pub struct ValueKey(Site);

impl Analysis<'_> {
    pub fn value_at(&self, node: Node) -> ValueKey {
        ValueKey(self.site_named_by(node).unwrap_or_else(|| self.site_of(node, Keys::default())))
    }

    /// The name of the nearest finder that `counts` and whose `false` can reach this node.
    pub fn unchecked_finder(&self, node: Node, counts: impl Fn(&Analysis, Call) -> bool) -> Option<Place> {
        let mut finder = None;
        self.walk_back(self.site_of(node, Keys::default()), |site, steps| {
            let is_made_here = site.keys.is_empty() && steps.iter().any(|step| matches!(step, Step::Made));
            if let (Point::Expression(node), true) = (site.point, is_made_here && finder.is_none()) {
                finder = self.in_file(site.file, |file| {
                    let call = file.source.node(node)?.as_call()?;
                    let may_be_false = file.model_of(call.node())?.shape == Shape::ObjectOrFalse;
                    (may_be_false && counts(file, call)).then(|| file.source.place(call.name_span()))
                });
            }
            steps.retain(|step| finder.is_none() && !self.may_rule_out_false(site, *step));
        });
        finder
    }

    /// That a value is not null says nothing of `false`. A function of the app may test what it is handed.
    fn may_rule_out_false(&self, site: Site, step: Step) -> bool {
        match step {
            Step::To(_, Link::Tested(Test::Exists | Test::Inspected)) => false,
            Step::To(_, Link::Tested(Test::Passed(call))) => self.in_file(site.file, |file| {
                let call = file.source.node(call).and_then(Node::as_call);
                call.is_some_and(|call| !matches!(file.callee(call), crate::Callee::Framework(_)))
            }),
            Step::To(_, Link::Tested(_) | Link::Fallback) => true,
            _ => false,
        }
    }
}
