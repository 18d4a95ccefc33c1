//! An address for each GET route, with keys from real rows.

use engine::jobs::browse::Sample;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use project::inflect::hyphenize;
use syntax::{Call, Node};
use wheels::{Controller, Definition, Route, Snapshot};

use super::report::Skipped;

const IN_VALUE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b',');

/// A pattern whose controller and action are settled.
struct Page {
    pattern: String,
    /// Each variable with the models and properties that could fill it, best first.
    variables: Vec<(String, Vec<(String, String)>)>,
}

pub fn models_with_keys(snapshot: &Snapshot) -> Vec<String> {
    let sources = pages(snapshot).into_iter().flat_map(|page| page.variables).flat_map(|(_, sources)| sources);
    let mut models: Vec<_> = sources.map(|(model, _)| model).collect();
    models.sort();
    models.dedup();
    models
}

pub fn addresses(snapshot: &Snapshot, samples: &[Sample]) -> Vec<Result<String, Skipped>> {
    pages(snapshot).iter().map(|page| fill(page, samples)).collect()
}

fn fill(page: &Page, samples: &[Sample]) -> Result<String, Skipped> {
    let value_of = |(model, property): &(String, String)| {
        let mut values = samples.iter().find(|sample| sample.model == *model)?.values.iter();
        values.find(|(name, value)| name.eq_ignore_ascii_case(property) && !value.is_empty()).map(|(_, value)| value)
    };
    let mut address = page.pattern.clone();
    for (variable, sources) in &page.variables {
        let Some(value) = sources.iter().find_map(value_of) else {
            let model = sources.last().map_or("", |(model, _)| model);
            let reason = format!("No row of `{model}` gives a value for `{variable}`, and no link leads here.");
            return Err(Skipped { pattern: page.pattern.clone(), reason });
        };
        address = address.replace(&format!("[{variable}]"), &utf8_percent_encode(value, IN_VALUE).to_string());
    }
    Ok(address)
}

fn pages(snapshot: &Snapshot) -> Vec<Page> {
    let routes = snapshot.routes();
    let mut pages = Vec::new();
    // A route with a format has a twin without one.
    for route in routes.all.iter().filter(|route| route.accepts("get") && !route.pattern.contains("[format]")) {
        let (controller, action) = route.target();
        if route.redirect.is_some() || !(controller.is_empty() || action.is_empty()) {
            pages.push(page(snapshot, route, route.pattern.clone(), &controller, &action));
        } else if route.variables().contains(&"action") && !route.variables().contains(&"key") {
            let names = if controller.is_empty() { snapshot.controller_names() } else { vec![controller] };
            pages.extend(names.iter().flat_map(|name| under_wildcard(snapshot, route, &snapshot.controller(name))));
        }
    }
    pages
}

/// The actions with a view that no other route names. One without a view usually answers a form.
fn under_wildcard(snapshot: &Snapshot, route: &Route, controller: &Controller) -> Vec<Page> {
    let (routes, name) = (snapshot.routes(), &controller.name);
    let is_page =
        |action: &&str| snapshot.view(name, action).is_some() && routes.to_action(name, action).next().is_none();
    let actions =
        controller.actions().map(Definition::name).chain(controller.action("index").is_none().then_some("index"));
    let page_of = |action: &str| {
        let needs_key =
            code_of(controller, action).any(|it| it.function().text().to_lowercase().contains("params.key"));
        let path = route.pattern.replace("[controller]", &hyphenize(name)).replace("[action]", &hyphenize(action));
        page(snapshot, route, path + if needs_key { "?key=[key]" } else { "" }, name, action)
    };
    actions.filter(is_page).map(page_of).collect()
}

fn page(snapshot: &Snapshot, route: &Route, pattern: String, controller: &str, action: &str) -> Page {
    let bound = route.binding.clone().filter(|binding| binding != "true");
    let own = bound.or_else(|| model_looked_up(&snapshot.controller(controller), action)).unwrap_or_else(|| {
        let last = controller.rsplit('.').next().unwrap_or_default();
        snapshot.config().inflector.singularize(last.strip_suffix("Controller").unwrap_or(last))
    });
    let model = |name: &str| snapshot.model(name).name.clone();
    let sources = |variable: &str| match variable.strip_suffix("Key").or(variable.strip_suffix("Id")) {
        // The row's own parent keeps a nested address true.
        Some(parent) => vec![
            (model(&own), format!("{parent}Id")),
            (model(&own), format!("{parent}_id")),
            (model(&project::inflect::capitalize(parent)), "key".into()),
        ],
        None => vec![(model(&own), variable.into())],
    };
    let names = pattern.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    let variables = names.map(|name| (name.to_owned(), sources(name))).collect();
    Page { pattern, variables }
}

fn code_of<'c>(controller: &'c Controller, action: &'c str) -> impl Iterator<Item = &'c Definition> {
    let filters = controller.filters_for(action).map(|filter| filter.through.text.as_str());
    [action].into_iter().chain(filters).filter_map(|name| controller.class.function(name))
}

/// The model in which the action or a filter finds a record by `params.key`.
fn model_looked_up(controller: &Controller, action: &str) -> Option<String> {
    let takes_key = |call: &Call| call.arguments().any(|it| it.value().text().to_lowercase().contains("params.key"));
    let model_of = |call: Call| {
        let model = call.receiver()?.as_call().filter(|receiver| receiver.is_named("model"))?;
        model.argument("name", 0).and_then(Node::constant).map(String::from)
    };
    code_of(controller, action).flat_map(|it| it.function().node().calls()).filter(takes_key).find_map(model_of)
}
