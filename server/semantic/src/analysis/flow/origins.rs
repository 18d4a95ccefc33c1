//! The expressions of one function that a value is made of.

use syntax::{Kind, Node};

use super::{Link, Point, Site, Step};
use crate::{
    Analysis,
    body::{Assigned, Keys},
    hash::FastSet,
};

impl<'a> Analysis<'a> {
    /// Both sides of a choice, and what the function assigns or appends to a variable, in the order of the text.
    /// Where a value comes from outside the function, its last name there stands for it.
    pub fn origins(&self, value: Node<'a>) -> Vec<Node<'a>> {
        let value = value.unquoted();
        if !matches!(value.kind(), Kind::Identifier | Kind::Member | Kind::Index | Kind::Ternary | Kind::Binary) {
            return vec![value];
        }
        let (mut origins, mut seen) = (Vec::new(), FastSet::default());
        let mut pending = vec![(self.site_of(value, Keys::default()), value)];
        while let Some((site, last)) = pending.pop() {
            let own = match site.point {
                Point::Expression(node) if site.keys.is_empty() => self.source.node(node),
                _ => None,
            };
            let last = own.unwrap_or(last);
            if self.leaves_function(site) {
                origins.push(last);
            } else if seen.insert(site) {
                for step in self.steps(site, None) {
                    match step {
                        Step::To(next, Link::Copy | Link::Part | Link::Fallback | Link::Tested(_)) => {
                            pending.push((next, last));
                        }
                        Step::Unset => {}
                        _ => origins.push(last),
                    }
                }
            }
        }
        origins.sort_by_key(|origin| origin.id());
        origins.dedup();
        if origins.is_empty() { vec![value] } else { origins }
    }

    fn leaves_function(&self, site: Site) -> bool {
        match site.point {
            Point::Expression(node) => self.source.node(node).is_none_or(|node| node.kind() == Kind::Call),
            Point::Value(_) => self
                .write_at(site)
                .is_some_and(|write| matches!(write.assigned, Assigned::Argument(_) | Assigned::Printed(_))),
            Point::Entry(variable) => variable.scope != crate::Scope::Local,
            Point::Start(_) | Point::Anytime(..) => true,
        }
    }
}
