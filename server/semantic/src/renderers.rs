//! What leads to a view, partial or layout being rendered.

use std::{collections::BTreeSet, sync::Arc};

use rayon::prelude::*;
use syntax::{Call, NodeId};
use wheels::{FileKind, LayoutChoice, Resolved, Snapshot};

use crate::{
    Owner,
    hash::{FastMap, FastSet},
};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Renderer {
    /// A function of a controller: an action by convention, or any function through a call that is also listed.
    Action { controller: String, function: String },
    /// A call or an include. It is direct when it names this very template, and not one that leads to it.
    Call { path: String, call: NodeId, is_direct: bool },
}

/// The templates that one file names, each with its call.
pub(crate) struct Uses(pub Vec<(String, NodeId)>);

/// The same without the calls, which every edit moves.
#[derive(PartialEq)]
pub(crate) struct Named(pub BTreeSet<String>);

/// For each template, the files that name it.
struct Callers(FastMap<String, Vec<String>>);

#[derive(PartialEq)]
pub(crate) struct CallersOfOne(pub Vec<String>);

pub(crate) fn prepare(snapshot: &Snapshot) {
    callers(snapshot);
}

pub(crate) fn uses(snapshot: &Snapshot, path: &str) -> Arc<Uses> {
    snapshot.derive(path, |snapshot| {
        let Some(source) = snapshot.source(path) else { return Uses(Vec::new()) };
        let kind = snapshot.kind_of(path);
        let controller = kind.controller().unwrap_or_default();
        let mut uses = Vec::new();
        for call in source.calls() {
            let used = snapshot.templates_used(controller, call).into_iter().filter_map(|used| used.path);
            uses.extend(used.chain(mailed(snapshot, controller, call)).map(|template| (template, call.id())));
        }
        for tag in source.nodes_of(syntax::Kind::Tag) {
            let name = tag.included_template().and_then(syntax::Node::constant);
            if let Some(Resolved::File(included)) = name.map(|name| snapshot.resolve_path(path, &name)) {
                uses.push((included, tag.id()));
            }
        }
        Uses(uses)
    })
}

/// `sendEmail` takes a list: a template for the text, and one for the HTML.
fn mailed(snapshot: &Snapshot, controller: &str, call: Call) -> Vec<String> {
    if !call.is_named("sendEmail") {
        return Vec::new();
    }
    let list = call.argument("template", 0).or(call.named("templates")).and_then(syntax::Node::constant);
    let names = list.iter().flat_map(|list| list.split(','));
    names.map(|name| snapshot.template_path(controller, name.trim())).collect()
}

pub(crate) fn named(snapshot: &Snapshot, path: &str) -> Arc<Named> {
    snapshot.derive_stable(path, |snapshot, path| {
        Named(uses(snapshot, path).0.iter().map(|(template, _)| template.clone()).collect())
    })
}

fn callers(snapshot: &Snapshot) -> Arc<Callers> {
    snapshot.derive("", |snapshot| {
        let config = snapshot.config();
        let folders = config.controllers.iter().chain([&config.views]);
        let files: Vec<String> = folders.flat_map(|folder| snapshot.files_under(folder)).collect();
        let templates: Vec<_> = files.par_iter().map(|path| named(snapshot, path)).collect();
        let mut callers = FastMap::<_, Vec<_>>::default();
        for (path, named) in files.iter().zip(templates) {
            for template in &named.0 {
                callers.entry(template.clone()).or_default().push(path.clone());
            }
        }
        Callers(callers)
    })
}

/// The controllers and templates that name a template.
pub(crate) fn callers_of(snapshot: &Snapshot, template: &str) -> Arc<CallersOfOne> {
    snapshot.derive_stable(template, |snapshot, template| {
        CallersOfOne(callers(snapshot).0.get(template).cloned().unwrap_or_default())
    })
}

/// The calls and includes in one file that name a template.
pub(crate) fn calls_in(snapshot: &Snapshot, caller: &str, template: &str) -> Vec<NodeId> {
    uses(snapshot, caller).0.iter().filter(|(used, _)| used == template).map(|(_, call)| *call).collect()
}

/// Everything that the source shows to render a template, directly or through others, nearest first.
/// A computed name can add more.
pub fn renderers(snapshot: &Snapshot, path: &str) -> Vec<Renderer> {
    let (mut renderers, mut templates) = (Vec::new(), vec![path.to_owned()]);
    let mut met = FastSet::from_iter([path.to_owned()]);
    let mut done = 0;
    while let Some(template) = templates.get(done).cloned() {
        done += 1;
        renderers.extend(by_convention(snapshot, &template));
        for caller in &callers_of(snapshot, &template).0 {
            let kind = snapshot.kind_of(caller);
            for call in calls_in(snapshot, caller, &template) {
                renderers.push(Renderer::Call { path: caller.clone(), call, is_direct: done == 1 });
                renderers.extend(action_around(snapshot, caller, &kind, call));
            }
            if !matches!(kind, FileKind::Controller(_)) && met.insert(caller.clone()) {
                templates.push(caller.clone());
            }
        }
    }
    let mut seen = FastSet::default();
    renderers.retain(|renderer| seen.insert(renderer.clone()));
    renderers
}

fn action_around(snapshot: &Snapshot, path: &str, kind: &FileKind, call: NodeId) -> Option<Renderer> {
    let FileKind::Controller(controller) = kind else { return None };
    let function = snapshot.source(path)?.node(call)?.enclosing_function()?.name().into();
    Some(Renderer::Action { controller: controller.clone(), function })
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
                for action in controller.actions().map(|action| action.name()).filter(wraps) {
                    renderers.push(Renderer::Action { controller: controller.name.clone(), function: action.into() });
                }
            }
            renderers
        }
        _ => Vec::new(),
    }
}

/// The controller that a file under `views/` runs in: that of its folder, unless only others render it.
pub(crate) fn controller_of(snapshot: &Snapshot, path: &str) -> Option<Owner> {
    let kind = snapshot.kind_of(path);
    let own = snapshot.controller(kind.controller()?);
    let hosts = snapshot.derive_stable(path, Hosts::of);
    let other = hosts.0.iter().find(|name| !name.eq_ignore_ascii_case(&own.name));
    let runs_in_own = own.path.is_some() || hosts.0.iter().any(|name| name.eq_ignore_ascii_case(&own.name));
    Some(match other {
        Some(other) if !runs_in_own => Owner { name: snapshot.controller(other).name.clone(), certain: false },
        _ => Owner { name: own.name.clone(), certain: other.is_none() && own.path.is_some() },
    })
}

/// Whether the template ends a chain of includes or partials that is too long to follow back.
pub(crate) fn is_nested_too_deep(snapshot: &Snapshot, path: &str) -> bool {
    #[derive(PartialEq)]
    struct TooDeep(bool);
    let measure = |snapshot: &Snapshot, path: &str| {
        let mut chain = vec![path.to_owned()];
        while chain.len() <= wheels::DEEPEST_INCLUDE {
            let callers = callers_of(snapshot, &chain[chain.len() - 1]);
            let is_template = |caller: &&String| project::has_extension(caller, &["cfm"]) && !chain.contains(caller);
            let Some(outer) = callers.0.iter().find(is_template) else { return TooDeep(false) };
            chain.push(outer.clone());
        }
        TooDeep(true)
    };
    snapshot.derive_stable(path, measure).0
}

/// The first controllers in which a template runs. Two show that it runs in others than its own.
#[derive(PartialEq)]
struct Hosts(Vec<String>);

impl Hosts {
    /// A template that is further than this from any controller is taken to run in the base controller.
    const MOST_STEPS: usize = 256;

    fn of(snapshot: &Snapshot, path: &str) -> Self {
        if is_nested_too_deep(snapshot, path) {
            return Self(vec!["Controller".into()]);
        }
        let (mut hosts, mut files) = (Vec::<String>::new(), vec![path.to_owned()]);
        let mut done = 0;
        while let Some(file) = files.get(done).cloned().filter(|_| hosts.len() < 2) {
            done += 1;
            let kind = snapshot.kind_of(&file);
            let host = match &kind {
                _ if done == Self::MOST_STEPS => Some("Controller"),
                FileKind::Controller(_) | FileKind::View { .. } | FileKind::Layout { .. } => {
                    Some(kind.controller().unwrap_or("Controller"))
                }
                _ => None,
            };
            let is_new = |host: &&str| !hosts.iter().any(|known| known.eq_ignore_ascii_case(host));
            hosts.extend(host.filter(is_new).map(String::from));
            for caller in &callers_of(snapshot, &file).0 {
                if files.len() == Self::MOST_STEPS {
                    break;
                } else if !files.contains(caller) {
                    files.push(caller.clone());
                }
            }
        }
        Self(hosts)
    }
}
