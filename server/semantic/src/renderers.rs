//! What leads to a view, partial or layout being rendered.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use rayon::prelude::*;
use syntax::NodeId;
use wheels::{FileKind, LayoutChoice, Resolved, Snapshot};

use super::Owner;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Renderer {
    /// A function of a controller: an action by convention, or any function through a call that is also listed.
    Action { controller: String, function: String },
    /// A call or an include. It is direct when it names this very template, and not one that leads to it.
    Call { path: String, call: NodeId, is_direct: bool },
}

/// The templates that one file names, each with its call.
struct Uses(Vec<(String, NodeId)>);

/// The same without the calls, which every edit moves.
#[derive(PartialEq)]
struct Named(BTreeSet<String>);

/// For each template, the files that name it.
struct Callers(HashMap<String, Vec<String>>);

#[derive(PartialEq)]
struct CallersOfOne(Vec<String>);

#[derive(PartialEq)]
struct Ancestors(Vec<Arc<str>>);

/// The models and controllers that another one extends.
#[derive(PartialEq)]
pub struct Parents(pub HashSet<Arc<str>>);

/// Works out what the analysis of nearly every file needs, so that the threads do not each do so.
pub fn prepare(snapshot: &Snapshot) {
    rayon::join(|| parents(snapshot), || callers(snapshot));
}

pub fn parents(snapshot: &Snapshot) -> Arc<Parents> {
    snapshot.derive_stable("", |snapshot, _| {
        let config = snapshot.config();
        let files = config.models.iter().chain(&config.controllers).flat_map(|folder| snapshot.files_under(folder));
        let files: Vec<String> = files.collect();
        snapshot.preload(&files);
        let ancestors = |snapshot: &Snapshot, path: &str| Ancestors(snapshot.class(path).lineage[1..].to_vec());
        Parents(files.iter().flat_map(|path| snapshot.derive_stable(path, ancestors).0.clone()).collect())
    })
}

fn uses(snapshot: &Snapshot, path: &str) -> Arc<Uses> {
    snapshot.derive(path, |snapshot| {
        let Some(source) = snapshot.source(path) else { return Uses(Vec::new()) };
        let kind = snapshot.kind_of(path);
        let controller = kind.controller().unwrap_or_default();
        let mut uses = Vec::new();
        for call in source.calls() {
            uses.extend(
                snapshot.templates_used(controller, call).into_iter().filter_map(|used| Some((used.path?, call.id()))),
            );
        }
        for include in source.includes() {
            if let Some(Resolved::File(included)) = include.constant().map(|name| snapshot.resolve_path(path, &name)) {
                uses.push((included, include.id()));
            }
        }
        Uses(uses)
    })
}

fn callers(snapshot: &Snapshot) -> Arc<Callers> {
    snapshot.derive("", |snapshot| {
        let config = snapshot.config();
        let folders = config.controllers.iter().chain([&config.views]);
        let files: Vec<String> = folders.flat_map(|folder| snapshot.files_under(folder)).collect();
        let templates: Vec<_> = files.par_iter().map(|path| snapshot.derive_stable(path, named)).collect();
        let mut callers = HashMap::<_, Vec<_>>::new();
        for (path, named) in files.iter().zip(templates) {
            for template in &named.0 {
                callers.entry(template.clone()).or_default().push(path.clone());
            }
        }
        Callers(callers)
    })
}

fn named(snapshot: &Snapshot, path: &str) -> Named {
    Named(uses(snapshot, path).0.iter().map(|(template, _)| template.clone()).collect())
}

/// The files that name a template, each with its call.
fn calls_of(snapshot: &Snapshot, template: &str) -> Vec<(String, NodeId)> {
    let files = snapshot.derive_stable(template, |snapshot, template| {
        CallersOfOne(callers(snapshot).0.get(template).cloned().unwrap_or_default())
    });
    let mut calls = Vec::new();
    for path in &files.0 {
        let uses = uses(snapshot, path);
        calls.extend(uses.0.iter().filter(|(used, _)| used == template).map(|(_, call)| (path.clone(), *call)));
    }
    calls
}

/// Everything that the source shows to render a template, directly or through others, nearest first.
/// A computed name can add more.
pub fn renderers(snapshot: &Snapshot, path: &str) -> Vec<Renderer> {
    let mut renderers = Vec::new();
    let mut templates = vec![path.to_owned()];
    let mut done = 0;
    while let Some(template) = templates.get(done).cloned() {
        done += 1;
        renderers.extend(by_convention(snapshot, &template));
        for (caller, call) in &calls_of(snapshot, &template) {
            renderers.push(Renderer::Call { path: caller.clone(), call: *call, is_direct: done == 1 });
            if let FileKind::Controller(controller) = snapshot.kind_of(caller) {
                let source = snapshot.source(caller);
                let function = source.as_ref().and_then(|source| source.node(*call)?.enclosing_function());
                renderers.extend(function.map(|own| Renderer::Action { controller, function: own.name().into() }));
            } else if !templates.contains(caller) {
                templates.push(caller.clone());
            }
        }
    }
    let mut seen = HashSet::new();
    renderers.retain(|renderer| seen.insert(renderer.clone()));
    renderers
}

fn by_convention(snapshot: &Snapshot, template: &str) -> Vec<Renderer> {
    match snapshot.kind_of(template) {
        FileKind::View { controller, action } if !controller.is_empty() => {
            vec![Renderer::Action { controller: snapshot.controller(&controller).name.clone(), function: action }]
        }
        FileKind::View { .. } | FileKind::Layout { .. } => {
            let mut renderers = Vec::new();
            for controller in snapshot.controller_names().iter().map(|name| snapshot.controller(name)) {
                let wraps = |action: &&str| snapshot.layout(&controller, action) == LayoutChoice::File(template.into());
                let actions = controller.actions().map(|action| action.name()).filter(wraps);
                renderers.extend(
                    actions.map(|action| Renderer::Action {
                        controller: controller.name.clone(),
                        function: action.into(),
                    }),
                );
            }
            renderers
        }
        _ => Vec::new(),
    }
}

/// The controller that a file under `views/` runs in: that of its folder, unless only others render it.
pub fn controller_of(snapshot: &Snapshot, path: &str) -> Option<Owner> {
    let kind = snapshot.kind_of(path);
    let own = snapshot.controller(kind.controller()?);
    let controllers = renderers(snapshot, path).into_iter().filter_map(|renderer| match renderer {
        Renderer::Action { controller, .. } => Some(controller),
        Renderer::Call { .. } => None,
    });
    let (same, others): (Vec<_>, Vec<_>) = controllers.partition(|name| name.eq_ignore_ascii_case(&own.name));
    Some(match others.first() {
        Some(other) if own.path.is_none() && same.is_empty() => Owner { name: other.clone(), certain: false },
        other => Owner { name: own.name.clone(), certain: other.is_none() && own.path.is_some() },
    })
}
