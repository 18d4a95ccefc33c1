use project::{inflect::capitalize, text::indentation};
use wheels::{Controller, Route, RouteMatch};

use super::links;
use crate::{controllers::responses, prelude::*};

pub const RULE: Rule = Rule {
    name: "missing-action",
    doc: "A route leads to an action that has neither a public function nor a view. It is a warning for a link \
          or a redirect that names such an action. A resource need not have every action: it gets a warning when \
          `only` names a missing one, or its controller is misspelt. So does an unused function whose name is one \
          slip from an action that has a view or a route, and no function.",
    example: Example {
        within: "routes",
        wrong: r###".get(name="latest", to="posts##latest")"###,
        right: r###".get(name="latest", to="posts##index")"###,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    super::misspelt_action::check(check, found);
    in_links(check, found);
    let Some(routes) = check.intended_routes() else { return };
    for route in routes.declared_in(&check.source.path).filter(|route| route.certain && route.redirect.is_none()) {
        let (name, action) = route.target();
        if name.is_empty() || action.is_empty() || name.eq_ignore_ascii_case("wheels") {
            continue;
        }
        let controller = check.snapshot.controller(&name);
        if is_hidden(check, &controller, &action) {
            let span = route.origin.to.as_ref().filter(|place| check.owns(place)).unwrap_or(&route.origin.place).span;
            report(check, found, span, &controller, &action).lower_unless(false, Severity::Warning).offer(None);
        }
        let presence = check.action_presence(&controller, &action);
        if !is_reported(check, &controller, &action, presence) {
            continue;
        }
        let origin = &route.origin;
        let is_resource = origin.call.starts_with("resource");
        let span = origin.to.as_ref().or(origin.action.as_ref()).or(origin.name.as_ref());
        let span = span.filter(|place| check.owns(place)).unwrap_or(&origin.place).span;
        if controller.path.is_none() && check.snapshot.templates_of(&name).is_empty() {
            let same_origin = routes.declared_at(&origin.place.path, origin.place.span.start);
            let mut actions: Vec<String> = same_origin.map(|other| other.target().1).collect();
            actions.dedup();
            let is_sure = !is_resource && presence == Presence::Missing;
            if let Some(finding) = super::repeated_package::report(check, route, &actions, found) {
                finding.lower_unless(is_sure, Severity::Warning);
                continue;
            }
            let (known, suffixed) = (Dictionary::of_controllers(check.snapshot), format!("{name}Controller"));
            let meant = known.neighbours(&suffixed).into_iter().find(|it| it.eq_ignore_ascii_case(&suffixed));
            let meant = meant.or_else(|| known.nearest(&name));
            // A bare resource is often declared just before its controller is written.
            if is_resource
                && meant.is_none()
                && check.call_at(origin.place.span).is_none_or(|it| it.arguments().count() < 2)
            {
                continue;
            }
            found
                .add(span, format!("There is no controller `{name}`, and no view for this route."))
                .lower_unless(is_sure, Severity::Warning)
                .suggest(&name, meant)
                .offer(Intent::GenerateController { name: name.replace('.', "/"), actions });
        } else if !is_resource {
            report(check, found, span, &controller, &action)
                .lower_unless(presence == Presence::Missing, Severity::Warning);
        } else if let Some(span) = listed_in_only(check, route) {
            report(check, found, span, &controller, &action).lower_unless(false, Severity::Warning);
        }
    }
}

fn is_reported(check: &Check, controller: &Controller, action: &str, presence: Presence) -> bool {
    let is_near_miss = || Dictionary::of_actions(check.snapshot, controller).near_miss(action).is_some();
    (presence == Presence::Missing || (presence == Presence::Unsure && is_near_miss()))
        && !responses::filter_always_responds(check, controller, action)
}

/// Whether the view is shown without its function, because that is private and nothing else runs it.
fn is_hidden(check: &Check, controller: &Controller, action: &str) -> bool {
    let Some(own) = controller.class.function(action).filter(|it| !it.is_public()) else { return false };
    check.has_view(&controller.name, action)
        && !controller.filters.iter().any(|filter| filter.through.is(action))
        && !own.source.calls().any(|call| call.is_on_self() && call.is_named(action))
        && own.function().return_type().is_none_or(|it| !it.eq_ignore_ascii_case("struct"))
}

fn in_links(check: &Check, found: &mut Findings) {
    for link in links::to_actions(check) {
        let (controller, routes) = (check.snapshot.controller(&link.controller), check.snapshot.routes());
        let presence = check.action_presence(&controller, &link.action);
        if presence == Presence::Found {
            continue;
        }
        // A route of its own may lead this address elsewhere. That of a resource takes the action for a key.
        let is_meant = |found: RouteMatch| match found.route.origin.call.as_str() {
            "wildcard" => false,
            "resources" => found.params.is_empty(),
            _ => true,
        };
        let is_routed = routes.to_action(&controller.name, &link.action).next().is_some()
            || ["get", "post"].iter().filter_map(|verb| routes.matching(verb, &link.path)).any(is_meant);
        let may_be_routed = check.sound_routes().is_none() || !routes.can_decide(&link.path);
        if is_routed || !is_reported(check, &controller, &link.action, presence.max(Presence::unsure_if(may_be_routed)))
        {
            continue;
        }
        let finding = match link.call.named("controller").filter(|_| controller.path.is_none()) {
            Some(value) => {
                let meant = Dictionary::of_controllers(check.snapshot).nearest(&link.controller).map(str::to_lowercase);
                let message = format!("There is no controller `{}`, and no view for this address.", link.controller);
                found.add(content_span(value), message).suggest(&link.controller, meant)
            }
            None => report(check, found, link.span, &controller, &link.action),
        };
        finding.lower_unless(false, Severity::Warning);
    }
}

fn listed_in_only(check: &Check, route: &Route) -> Option<Span> {
    let only = check.call_at(route.origin.place.span)?.named("only")?.as_str()?;
    only.list_items().into_iter().find(|(item, _)| item.eq_ignore_ascii_case(&route.action)).map(|(_, span)| span)
}

fn report<'a>(
    check: &Check,
    found: &'a mut Findings,
    span: Span,
    controller: &Controller,
    action: &str,
) -> &'a mut crate::Finding {
    let name = capitalize(&controller.name);
    let finding = match controller.class.function(action) {
        Some(private) => found
            .add(span, format!("`{action}` of `{name}` is not public, so a request cannot run it."))
            .related(&private.place(), "The function"),
        None => found
            .add(span, format!("`{name}` has no action `{action}`, and no view of that name."))
            .suggest(action, Dictionary::of_actions(check.snapshot, controller).nearest(action)),
    };
    if finding.fix.is_none() && finding.related.is_none() {
        finding.fix(add_action(check, controller, action));
    }
    finding.offer(Intent::view(&controller.name, action))
}

fn add_action(check: &Check, controller: &Controller, action: &str) -> Option<Fix> {
    let source = check.snapshot.source(controller.path.as_ref()?).filter(|_| project::is_identifier(action))?;
    let (text, component) = (source.text(), source.component()?);
    let first = source.functions().next().map(|function| indentation(text, function.span().start as usize));
    let indent = first.filter(|indent| !indent.is_empty()).unwrap_or("\t");
    let written = component.text().trim_end();
    let (close, function) = match written.starts_with('<') {
        true => (written.rfind("</")?, format!("{indent}<cffunction name=\"{action}\">\n{indent}</cffunction>")),
        false => (written.rfind('}')?, format!("{indent}function {action}() {{\n{indent}}}")),
    };
    let at = component.span().start + written[..close].trim_end().len() as u32;
    let line_end = if written[written[..close].trim_end().len()..].starts_with(['\r', '\n']) { "" } else { "\n" };
    let fix = Fix::likely(format!("Add the action `{action}`")).insert(at, format!("\n\n{function}{line_end}"));
    Some(Fix { elsewhere: Some(source.clone()), ..fix })
}
