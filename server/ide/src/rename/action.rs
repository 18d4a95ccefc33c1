//! Renames an action: its function, its views, the routes to it and the lists that name it.

use semantic::{Analysis, Mention, Target};
use wheels::{ApiScope, FileKind, Snapshot};

use super::{
    error::{RenameError, checked, parsed},
    renaming::Renaming,
    view,
};
use crate::{
    Symbol,
    definition::top_of,
    references::{is_in_resource, refers},
};

pub fn rename(
    snapshot: &Snapshot,
    name: &str,
    old: &str,
    new: &str,
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    let new = match new.split_once('#') {
        Some((other, _)) if Symbol::controller(snapshot, other) != Symbol::controller(snapshot, name) => {
            return Err(RenameError::bad(
                "An action cannot be moved to another controller.",
                "Give the new name alone.",
            ));
        }
        split => checked(split.map_or(new, |(_, new)| new))?,
    };
    declaration(snapshot, name, old, new, renaming)?;
    routes(snapshot, name, old, new, renaming)?;

    // `show.cfm`, and those for other formats, such as `show.json.cfm`.
    let start = format!("{}.", old.to_lowercase());
    for path in snapshot.templates_of(name) {
        let (folder, file) = path.rsplit_once('/').unwrap_or_default();
        let moved =
            file.to_lowercase().strip_prefix(&start).map(|rest| format!("{folder}/{}.{rest}", new.to_lowercase()));
        if let Some(moved) = moved.filter(|_| !new.eq_ignore_ascii_case(old)) {
            view::plan_move(snapshot, &path, &moved, renaming)?;
        }
    }

    let (symbol, moves) = (Symbol::action(snapshot, name, old), renaming.moves.clone());
    renaming.walk(snapshot, |renaming, analysis, mention| {
        if refers(analysis, mention, &symbol) && !is_in_resource(mention) {
            change_use(analysis, mention, name, new, renaming);
        } else {
            moves.iter().for_each(|(from, to)| view::follow(analysis, mention, from, to, renaming));
        }
        Ok(())
    })
}

/// A use whose controller is a guess is changed only in that controller's own files.
fn change_use(analysis: &Analysis, mention: &Mention, controller: &str, new: &str, renaming: &mut Renaming) {
    let (snapshot, source) = (analysis.snapshot, analysis.source);
    let is_function = matches!(mention.target, Target::Function | Target::Method(_));
    let is_its = |name: &str| Symbol::controller(snapshot, name) == Symbol::controller(snapshot, controller);
    if is_function || mention.certain || names_controller(analysis, mention) {
        renaming.edit(&source.path, mention.span, new);
    } else if analysis.kind.controller().is_some_and(is_its) {
        renaming.edit(&source.path, mention.span, new);
        renaming.doubt(source, mention.span, "it was changed, but may also run in another controller");
    }
}

/// Whether the call itself says which controller is meant, and leaves no route to decide.
fn names_controller(analysis: &Analysis, mention: &Mention) -> bool {
    let Some((call, _)) = mention.argument.as_ref().filter(|_| analysis.kind != FileKind::Routes) else { return false };
    call.named("controller").is_some_and(|name| name.constant().is_some()) && call.named("route").is_none()
}

fn declaration(
    snapshot: &Snapshot,
    name: &str,
    old: &str,
    new: &str,
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    let controller = snapshot.controller(name);
    let is_taken = controller.class.function(new).is_some() || snapshot.view(name, new).is_some();
    if new == old || (is_taken && !new.eq_ignore_ascii_case(old)) {
        return Err(RenameError::conflict(format!("{name} already has `{new}`."), "Choose another name."));
    }
    let is_helper = snapshot.api().function(&[ApiScope::Controller, ApiScope::View, ApiScope::Global], new).is_some();
    if is_helper || new.eq_ignore_ascii_case(snapshot.config().constructor()) {
        return Err(RenameError::conflict(format!("`{new}` is a function of Wheels."), "Choose another name."));
    }
    let Some(function) = controller.class.function(old) else {
        let unknown =
            || RenameError::bad(format!("There is no action `{name}#{old}`."), "`inspect controller` lists them.");
        return snapshot.view(name, old).map(drop).ok_or_else(unknown);
    };
    let has_it = |other: &String| {
        let class = &snapshot.controller(other).class;
        *other != controller.name && class.definitions.iter().any(|own| own.place() == function.place())
    };
    if let Some(other) = snapshot.controller_names().into_iter().find(has_it) {
        let message = format!("{other} has the same function `{old}`, from {}.", function.source.path);
        return Err(RenameError::conflict(
            message,
            "An action that several controllers share must be renamed by hand.",
        ));
    }
    parsed(snapshot, &function.source.path)?;
    renaming.edit(&function.source.path, function.place().span, new);
    Ok(())
}

/// Mends the routes that reach the action without naming it. Those that name it are mentions like any other.
fn routes(snapshot: &Snapshot, name: &str, old: &str, new: &str, renaming: &mut Renaming) -> Result<(), RenameError> {
    let routes = snapshot.routes();
    let path = snapshot.app().path_in(project::Folder::Config, "routes.cfm");
    let mut named = false;
    for route in routes.to_action(name, old) {
        let (origin, place) = (&route.origin, &route.origin.place);
        named = true;
        parsed(snapshot, &place.path)?;
        match origin.call.as_str() {
            "resources" | "resource" => {
                return Err(RenameError::conflict(
                    format!("{}() at {}:{} needs an action named `{old}`.", origin.call, place.path, place.line),
                    format!(
                        "Leave `{old}` out of it with `except`, give the action a route of its own, and try again."
                    ),
                ));
            }
            _ if origin.to.is_some() || origin.action.is_some() => {}
            "root" => renaming.add_to_route(snapshot, route, &[("to", format!("{}#{new}", route.controller))])?,
            _ => renaming.add_to_route(snapshot, route, &[("action", new.into())])?,
        }
    }
    let takes_it = |own: &&wheels::Route| {
        let is_open = own.controller.is_empty() || own.target().0.eq_ignore_ascii_case(name);
        is_open && own.redirect.is_none() && (own.action.is_empty() || own.action.eq_ignore_ascii_case(old))
    };
    if let Some(open) = routes.all.iter().find(takes_it).filter(|_| !named) {
        renaming
            .doubts
            .push((open.origin.place.clone(), "the action is reached by its name in the URL, so its URL changes"));
    }
    if !routes.complete {
        renaming.doubts.push((top_of(&path), "the source does not settle all routes"));
    }
    Ok(())
}
