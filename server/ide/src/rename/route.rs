//! Renames a route's name.

use project::inflect::{capitalize, hyphenize, uncapitalize};
use semantic::Target;
use wheels::{Route, Snapshot};

use super::{
    error::{RenameError, computed_route, parsed},
    renaming::Renaming,
};

pub fn rename(snapshot: &Snapshot, old: &str, new: &str, renaming: &mut Renaming) -> Result<(), RenameError> {
    let routes = snapshot.routes();
    if !is_route_name(new) {
        return Err(RenameError::bad(
            format!("`{new}` is not a name."),
            "Use a letter, then letters, digits, `_` or `-`.",
        ));
    }
    if routes.named(old).next().is_none() {
        return Err(RenameError::bad(format!("There is no route `{old}`."), "`routes` lists them."));
    }
    if new == old || (!new.eq_ignore_ascii_case(old) && routes.named(new).next().is_some()) {
        return Err(RenameError::conflict(format!("There is already a route `{new}`."), "Choose another name."));
    }
    for route in routes.named(old) {
        if routes.all.iter().any(|other| other.origin == route.origin && !other.name.eq_ignore_ascii_case(old))
            || !["get", "post", "put", "patch", "delete", "health"].contains(&route.origin.call.as_str())
        {
            let (call, place) = (&route.origin.call, &route.origin.place);
            return Err(RenameError::conflict(
                format!(
                    "The name `{old}` is made by {call}() at {}:{}, and is not written anywhere.",
                    place.path, place.line
                ),
                "Only a route with a `name` of its own can be renamed.",
            ));
        }
        declaration(snapshot, route, new, renaming)?;
    }
    renaming.walk(snapshot, |renaming, analysis, mention| {
        if mention.target == Target::Route && mention.name.eq_ignore_ascii_case(old) {
            renaming.edit(&analysis.source.path, mention.span, new);
        }
        Ok(())
    })
}

fn is_route_name(name: &str) -> bool {
    !name.starts_with('-') && project::is_identifier(&name.replace('-', "_"))
}

fn declaration(snapshot: &Snapshot, route: &Route, new: &str, renaming: &mut Renaming) -> Result<(), RenameError> {
    let source = parsed(snapshot, &route.origin.place.path)?;
    let call = source.calls().find(|call| call.name_span() == route.origin.place.span);
    let name = route.origin.name.as_ref().filter(|name| name.path == source.path);
    let (call, name) = call.zip(name).ok_or_else(|| computed_route(route))?;
    let string = source.node_at(name.span.start as usize).as_str();
    let written = string.filter(|own| own.is_literal() && own.content_span() == name.span).map(|own| own.raw_content());

    // The blocks around the call put their names before or after its own.
    let (full, written) = (&route.name, written.ok_or_else(|| computed_route(route))?);
    let at = match full.strip_suffix(&capitalize(written)) {
        Some(before) => before.len(),
        None if full.starts_with(written) => 0,
        None => return Err(computed_route(route)),
    };
    let (before, after) = (&full[..at], &full[at + written.len()..]);
    let own = new.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).filter(|own| is_route_name(own));
    let own = own.ok_or_else(|| {
        let message = format!("The block around the route `{full}` gives it a part of its name.");
        RenameError::bad(message, format!("The new name must have the form `{before}…{after}`."))
    })?;
    renaming.edit(&name.path, name.span, if before.is_empty() { own.into() } else { uncapitalize(own) });

    // A pattern or an action that is left out follows the name, so the old ones are written down.
    let mut kept = Vec::new();
    if route.origin.call != "health" {
        kept.extend(call.argument("pattern", 1).is_none().then(|| ("pattern", hyphenize(written))));
        let has_action = route.origin.to.is_some() || route.origin.action.is_some() || route.redirect.is_some();
        kept.extend((!has_action && !route.action.is_empty()).then(|| ("action", route.action.clone())));
    }
    if kept.is_empty() { Ok(()) } else { renaming.add_to_route(snapshot, route, &kept) }
}
