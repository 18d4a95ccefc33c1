//! What stays in the app and refers to something that goes.

use codegen::conventions::Conventions;
use project::plan::{Action, Plan};
use schemars::JsonSchema;
use serde::Serialize;
use syntax::{Call, Kind, Node};
use wheels::{Place, Snapshot};

use super::uses;

#[derive(Clone, Serialize, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
pub struct Referrer {
    pub path: String,
    pub line: u32,
    pub column: u32,
    #[serde(skip)]
    pub code: String,
}

/// The names of what goes. Files and routes are read from the plan.
#[derive(Default)]
pub struct Removed {
    pub models: Vec<String>,
    pub controllers: Vec<String>,
    pub functions: Vec<String>,
}

pub fn is_deleted(plan: &Plan, path: &str) -> bool {
    plan.changes().iter().any(|change| change.path == path && matches!(change.action, Action::Delete(_)))
}

pub fn find(plan: &Plan, gone: &Removed, now: &Conventions) -> Vec<Referrer> {
    let after = now.after(&[plan]).snapshot;
    let (old_routes, routes) = (now.snapshot.routes(), after.routes());
    let is_lost_route = |name: &str| old_routes.named(name).next().is_some() && routes.named(name).next().is_none();
    let among = |names: &[String], name: &str| names.iter().any(|gone| gone.eq_ignore_ascii_case(name));

    let paths: Vec<_> = after.files().into_iter().filter(|path| !is_deleted(plan, path)).collect();
    let deleted: Vec<_> = plan.changes().iter().map(|it| it.path.clone()).filter(|it| is_deleted(plan, it)).collect();
    let mut places: Vec<Place> = Vec::new();
    for source in after.sources(&paths) {
        let refers = |call: &Call| {
            let named = |name| call.named(name).and_then(Node::constant);
            model_named(*call).is_some_and(|name| among(&gone.models, &name))
                || named("route").is_some_and(|name| is_lost_route(&name))
                || named("controller").is_some_and(|name| among(&gone.controllers, &name))
                || (call.is_on_self() && among(&gone.functions, call.name()))
        };
        places.extend(source.calls().filter(refers).map(|call| source.place(call.name_span())));
        places.extend(uses::of(&after, &source, &deleted).into_iter().map(|(_, span)| source.place(span)));

        let lineage = &after.class(&source.path).lineage;
        let extends = source.component().and_then(|component| component.extends());
        let extends = extends.filter(|_| lineage.iter().any(|path| is_deleted(plan, path)));
        places.extend(extends.map(|parent| source.place(parent.span())));
    }
    for model in after.model_names().iter().map(|name| after.model(name)) {
        let dangling = model.associations.iter().filter(|association| among(&gone.models, &association.model));
        places.extend(dangling.map(|association| association.name.place.clone()));
    }
    let dangling = routes.all.iter().filter(|route| among(&gone.controllers, &route.target().0));
    places.extend(dangling.map(|route| route.origin.place.clone()));

    places.retain(|place| !is_deleted(plan, &place.path));
    let mut referrers: Vec<_> = places.iter().filter_map(|place| referrer(place, &after)).collect();
    referrers.sort();
    referrers.dedup_by(|one, other| (&one.path, one.line) == (&other.path, other.line));
    referrers
}

/// The model that `model("Post")` or `seedOnce` asks for.
fn model_named(call: Call) -> Option<String> {
    let argument = match call.name().to_lowercase().as_str() {
        "model" => call.argument("name", 0),
        "seedonce" => call.argument("modelName", 0),
        _ => None,
    };
    argument.filter(|name| name.kind() == Kind::String)?.constant().map(String::from)
}

fn referrer(place: &Place, snapshot: &Snapshot) -> Option<Referrer> {
    let source = snapshot.source(&place.path)?;
    let position = source.lines().position(source.text(), place.span.start as usize);
    // The line could hold a secret, so only the call's name is quoted.
    let node = source.node_at(place.span.start as usize);
    let call = node.self_and_ancestors().find_map(Node::as_call);
    let label = || {
        let pair = node.ancestors().find(|outer| outer.kind() == Kind::Pair).filter(|pair| pair.is_named("extends"));
        let is_include = source.includes().any(|template| template.span() == place.span);
        pair.map_or(if is_include { "include" } else { "a string" }, |_| "extends").to_owned()
    };
    let code = call.map_or_else(label, |call| format!("{}()", call.name()));
    Some(Referrer { path: place.path.to_string(), line: place.line, column: position.column + 1, code })
}
