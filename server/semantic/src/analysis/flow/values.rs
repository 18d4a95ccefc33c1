//! Where one value of a variable comes from.

use syntax::{Kind, Node, NodeId};

use super::{CallSite, Ending, Link, Point, Step};
use crate::{
    Analysis,
    body::{Assigned, Key, Keys, Test, Value, ValueId, Write},
};

/// How the keys of a write lie to the keys that are asked about.
enum Overlap {
    /// The write leaves that part alone, or changes only something inside it.
    None,
    /// A computed key may hit it. The keys lead on into what is written.
    Maybe(Keys),
    Surely(Keys),
}

fn overlap(written: Keys, asked: Keys) -> Overlap {
    let mut is_sure = true;
    for pair in written.iter().zip(asked.iter()) {
        match pair {
            (Key::Named(one), Key::Named(other)) if one == other => {}
            (Key::Named(_), Key::Named(_) | Key::Element) => return Overlap::None,
            _ => is_sure = false,
        }
    }
    match asked.skip(written.len()) {
        _ if written.len() > asked.len() => Overlap::None,
        rest if is_sure => Overlap::Surely(rest),
        rest => Overlap::Maybe(rest),
    }
}

impl Analysis<'_> {
    pub(super) fn value_steps(&self, value: ValueId, keys: Keys, caller: Option<CallSite>) -> Vec<Step> {
        let earlier = |value, link| Step::To(self.site(self.point_of(value), keys), link);
        match self.body().value(value) {
            Value::Entry(variable) => vec![Step::To(self.site(Point::Entry(*variable), keys), Link::Copy)],
            Value::Merged { arms, .. } => {
                let live = arms.iter().filter(|arm| self.ending_of_branch(arm.branch) != Ending::Stops);
                live.map(|arm| earlier(arm.value, Link::Copy)).collect()
            }
            Value::Tested { keys: tested, test: Test::Absent, .. } if keys.starts_with(tested) => vec![Step::Unset],
            Value::Tested { previous, keys: tested, test } => {
                vec![earlier(*previous, if *tested == keys { Link::Tested(*test) } else { Link::Copy })]
            }
            Value::Written { write, previous } => {
                let write = &self.body().writes[*write];
                let (rest, is_sure) = match overlap(write.keys, keys) {
                    Overlap::None => return vec![earlier(*previous, Link::Copy)],
                    Overlap::Maybe(rest) => (rest, false),
                    Overlap::Surely(rest) => (rest, true),
                };
                let mut steps = Vec::new();
                match write.assigned {
                    Assigned::Appended(_) => steps.push(earlier(*previous, Link::Part)),
                    Assigned::Extended(_) | Assigned::Default(_) => steps.push(earlier(*previous, Link::Copy)),
                    _ => steps.extend((!is_sure).then(|| earlier(*previous, Link::Copy))),
                }
                steps.extend(self.stored_by(write, rest, caller));
                steps
            }
        }
    }

    pub(super) fn point_of(&self, value: ValueId) -> Point {
        match self.body().value(value) {
            Value::Entry(variable) => Point::Entry(*variable),
            _ => Point::Value(value),
        }
    }

    fn stored_by(&self, write: &Write, keys: Keys, caller: Option<CallSite>) -> Vec<Step> {
        let from = |node: NodeId, keys: Option<Keys>, link| match self.source.node(node).zip(keys) {
            Some((node, keys)) => vec![Step::To(self.site_of(node, keys), link)],
            None => vec![Step::Unknown],
        };
        match write.assigned {
            Assigned::Expression(value) => from(value, Some(keys), Link::Copy),
            Assigned::Appended(value) => from(value, Some(keys), Link::Part),
            Assigned::Extended(_) if keys.is_empty() => Vec::new(),
            Assigned::Extended(more) => from(more, Some(keys), Link::Copy),
            Assigned::ElementOf(all) => from(all, Keys::one(Key::Element).then(&keys), Link::Copy),
            Assigned::Default(value) => value.map(|value| from(value, Some(keys), Link::Fallback)).unwrap_or_default(),
            Assigned::Argument(parameter) => match self.source.node(parameter) {
                Some(parameter) => self.argument_steps(parameter, keys, caller),
                None => vec![Step::Unknown],
            },
            Assigned::Printed(tag) => {
                let is_output = |node: Node| node.kind() == Kind::Output;
                let inner = self.source.node(tag).into_iter().flat_map(|tag| tag.descendants_until(is_output));
                let parts =
                    inner.filter(|node| is_output(*node)).map(|it| Step::To(self.site_of(it, keys), Link::Part));
                parts.chain([Step::Unknown]).collect()
            }
            Assigned::Number => vec![Step::Number],
            Assigned::Unknown => vec![Step::Unknown],
        }
    }
}
