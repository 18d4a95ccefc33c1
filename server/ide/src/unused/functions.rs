//! Functions that nothing calls, and actions that no route leads to.

use std::{collections::BTreeSet, sync::Arc};

use syntax::{Access, Function, is_one_of};
use wheels::{ApiScope, Controller, FileKind, Snapshot, Source};

use super::{
    index::{self, Sort, Way},
    routes,
    search::by_computed_name,
    standing::{Standing, Unused, UnusedKind},
};

/// Wheels or the engine calls these.
#[rustfmt::skip]
const HOOKS: &[&str] = &[
    "_toBoolean", "_toDateTime", "_toJson", "_toNumeric", "_toString", "config", "configure", "handle", "init",
    "onAbort", "onApplicationEnd", "onApplicationStart", "onCFCRequest", "onDebug", "onDIComplete", "onEndTag",
    "onError", "onMissingMethod", "onMissingTemplate", "onRequest", "onRequestEnd", "onRequestStart", "onServerStart",
    "onSessionEnd", "onSessionStart", "onStartTag", "perform",
];

pub fn unused(snapshot: &Snapshot, source: &Source, kind: &FileKind) -> Vec<Unused> {
    let api = snapshot.api();
    let is_own_to_call = |function: &Function| {
        // One that has the name of a function of Wheels replaces it. An action may have that of a model's.
        let scopes = if *kind == FileKind::Global {
            &[ApiScope::Model, ApiScope::Controller, ApiScope::View, ApiScope::Global]
        } else {
            kind.scopes()
        };
        !is_one_of(function.name(), HOOKS)
            && function.access() != Access::Remote
            && api.function(scopes, function.name()).is_none()
    };
    let functions: Vec<_> = source.functions().filter(is_own_to_call).collect();
    let is_controller = matches!(kind, FileKind::Controller(_)) && !functions.is_empty();
    let controllers = if is_controller { controllers_with(snapshot, source, kind) } else { Vec::new() };
    let unused = |function: &Function| {
        let (name, is_public) = (function.name(), function.access() != Access::Private);
        let reachable: Vec<_> = controllers.iter().filter(|own| own.action(name).is_some()).collect();
        let by_route = || {
            reachable
                .iter()
                .fold(Standing::Unused, |so_far, own| so_far.or(|| routes::reach(snapshot, &own.name, name)))
        };
        let is_action =
            kind.controller().is_some_and(|own| crate::symbol::is_action(snapshot, own, name)) && is_controller;
        let standing = by_declaration(&controllers, name)
            .or(by_route)
            .or(|| by_calls(snapshot, source, name, is_public, is_action))
            .or(|| by_unread_code(snapshot, source, kind, name, is_public));
        let place = source.place(function.name_span());
        match kind.controller().filter(|_| is_action) {
            Some(controller) => standing.of(UnusedKind::Action, format!("{controller}#{name}"), place),
            None => standing.of(UnusedKind::Function, name.into(), place),
        }
    };
    functions.iter().filter_map(unused).collect()
}

/// The controllers that have this file's functions.
fn controllers_with(snapshot: &Snapshot, source: &Source, kind: &FileKind) -> Vec<Arc<Controller>> {
    let is_shared = semantic::parents(snapshot).0.contains(&source.path);
    if let Some(name) = kind.controller().filter(|name| !is_shared && !name.eq_ignore_ascii_case("Controller")) {
        return vec![snapshot.controller(name)];
    }
    // A route may also name a controller that has no file, and so is the base one.
    let routed: Vec<_> = snapshot.routes().all.iter().map(|route| route.target().0).collect();
    let mut names: Vec<_> = snapshot.controller_names().into_iter().chain(routed).filter(|it| !it.is_empty()).collect();
    names.sort();
    names.dedup();
    let controllers = names.iter().map(|name| snapshot.controller(name));
    controllers.filter(|own| own.class.definitions.iter().any(|it| it.source.path == source.path)).collect()
}

/// As a filter, a handler or the function that chooses a layout.
fn by_declaration(controllers: &[Arc<Controller>], name: &str) -> Standing {
    let declares = |controller: &Arc<Controller>| {
        let handlers = controller.verifications.iter().filter_map(|own| own.handler.as_ref());
        let layouts = controller.layouts.iter().filter_map(|own| own.template.as_ref());
        controller.filters.iter().map(|own| &own.through).chain(handlers).chain(layouts).any(|own| own.is(name))
    };
    Standing::used_if(controllers.iter().any(declares))
}

fn by_calls(snapshot: &Snapshot, source: &Source, name: &str, is_public: bool, is_action: bool) -> Standing {
    let near = |ways: &[Way]| {
        index::has(snapshot, &source.path, name, ways)
            || index::files_with(snapshot, name, ways)
                .iter()
                .any(|path| may_share_component(snapshot, path, &source.path))
    };
    let anywhere = |ways: &[Way]| !index::files_with(snapshot, name, ways).is_empty();
    // Links and lists of filters name an action without running it, and only a spec has a controller to call it on.
    let is_used = match is_action {
        true => {
            let in_spec = |path: &Arc<str>| snapshot.kind_of(path) == FileKind::Test;
            let is_of_models = snapshot.api().function(&[ApiScope::Model], name).is_some();
            near(&[Way::Called])
                || (!is_of_models && index::files_with(snapshot, name, &[Way::CalledOn]).iter().any(in_spec))
        }
        false => {
            near(&[Way::Called, Way::CalledOn, Way::Read, Way::ReadOn, Way::Listed])
                || (is_public && anywhere(&[Way::CalledOn, Way::ReadOn, Way::Listed]))
                || supplies_partial(snapshot, source, name)
        }
    };
    Standing::used_if(is_used)
        .or(|| {
            by_computed_name(snapshot, Sort::OwnFunction, name, |path, _| {
                may_share_component(snapshot, path, &source.path)
            })
        })
        .or(|| by_computed_name(snapshot, Sort::Method, name, |_, _| is_public && !is_action))
}

/// Wheels calls a controller's function that is named like a partial, for the partial's data.
fn supplies_partial(snapshot: &Snapshot, source: &Source, name: &str) -> bool {
    struct Partials(BTreeSet<String>);

    let find = |snapshot: &Snapshot| {
        let name = |path: &String| match snapshot.kind_of(path) {
            FileKind::Partial { name, .. } => Some(name.to_lowercase()),
            _ => None,
        };
        Partials(snapshot.files_under(&snapshot.config().views).iter().filter_map(name).collect())
    };
    matches!(snapshot.kind_of(&source.path), FileKind::Controller(_))
        && snapshot.derive("", find).0.contains(&name.to_lowercase())
}

/// Whether the code of both files can run in one component, where a bare name reaches a function.
fn may_share_component(snapshot: &Snapshot, one: &str, other: &str) -> bool {
    let is_component = |path: &str| path.to_lowercase().ends_with(".cfc") && !path.starts_with("plugins/");
    let extends = |child: &str, parent: &str| snapshot.class(child).lineage.iter().any(|own| &**own == parent);
    let is_model = |path: &str| matches!(snapshot.kind_of(path), FileKind::Model(_));
    let is_page = |path: &str| snapshot.kind_of(path).scopes().contains(&ApiScope::Controller);
    match is_component(one) && is_component(other) {
        true => extends(one, other) || extends(other, one),
        false => !((is_model(one) && is_page(other)) || (is_page(one) && is_model(other))),
    }
}

fn by_unread_code(snapshot: &Snapshot, source: &Source, kind: &FileKind, name: &str, is_public: bool) -> Standing {
    let class = snapshot.class(&source.path);
    let broken = index::files_with(snapshot, name, &[Way::Unread]);
    let has_interface = source.component().is_some_and(|own| own.attribute("implements").is_some());
    let is_of_wheels = *kind != FileKind::Other || class.may_be_of_wheels();
    Standing::unsure(match broken.first() {
        Some(path) => Some(format!("{path} has its name, and does not parse.")),
        None if !class.complete => Some("A parent or an include that could not be read may call it.".into()),
        None if *kind == FileKind::Other && is_public && (is_of_wheels || has_interface) => {
            Some("Its parent or its interface may be what calls it.".into())
        }
        None if is_of_wheels && name.starts_with('$') => Some("It may replace an internal function of Wheels.".into()),
        None if is_of_wheels && snapshot.mixins().named(name).next().is_some() => {
            Some("A plugin has a function of the same name.".into())
        }
        None => None,
    })
}
