//! The controllers and actions that the mapper's calls name.

use syntax::Node;

use super::{
    Analysis,
    arguments::{Bound, certain_if},
};
use crate::mention::{Mention, Target};

impl<'a> Analysis<'a> {
    pub(super) fn in_mapper_call(&self, bound: Bound<'a, '_>, parameter: &str, value: Node<'a>) -> Vec<Mention<'a>> {
        // The route table knows what the blocks around the call add to its controller.
        let routes = self.snapshot.routes();
        let route = routes.declared_at(&self.source.path, bound.call.name_span().start).next();
        let full = route.map_or("", |route| &route.controller);
        let package = |written: &str| {
            let own_dots = written.matches('.').count();
            full.rmatch_indices('.').nth(own_dots).map_or("", |(dot, _)| &full[..=dot]).to_owned()
        };
        let named = |controller: &str| {
            let dispatched = wheels::dispatched_controller(controller);
            if controller.is_empty() { dispatched } else { self.snapshot.controller(&dispatched).name.clone() }
        };
        let is_resource = bound.function.name.starts_with("resource");
        let mentions = match parameter {
            "to" => {
                let written = self.written(value);
                let end = written.text.find('#').unwrap_or(written.text.len());
                let package = package(&written.text[..end]);
                let controller = written.mention(0..end, Target::Controller { package: package.clone() });
                let known = controller.as_ref().filter(|own| !own.computed);
                let owner = known.map(|own| named(&format!("{package}{}", own.name))).unwrap_or_default();
                let action = written.mention(end + 1..written.text.len(), Target::Action { controller: owner });
                let is_known = known.is_some();
                controller.into_iter().chain(action.map(|action| action.certain_if(is_known))).collect()
            }
            "controller" => {
                self.one(value, Target::Controller { package: package(&value.constant().unwrap_or_default()) })
            }
            "action" if bound.function.name != "wildcard" => {
                let controller =
                    if full.is_empty() { bound.text("controller").unwrap_or_default() } else { full.into() };
                certain_if(self.one(value, Target::Action { controller: named(&controller) }), !full.is_empty())
            }
            "only" | "except" if is_resource => {
                certain_if(self.list(value, Target::Action { controller: named(full) }), false)
            }
            "name" if is_resource && bound.get("controller").is_none() => certain_if(
                self.list(value, Target::Controller { package: package("") }),
                bound.function.name == "resources",
            ),
            "binding" if value.boolean().is_none() => return self.one(value, Target::Model),
            _ => Vec::new(),
        };
        certain_if(mentions, route.is_some_and(|route| route.certain))
    }
}
