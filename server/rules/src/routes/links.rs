//! Calls that build a URL, from the name of a route or from that of an action.

use std::borrow::Cow;

use project::inflect::hyphenize;
use semantic::{Callee, Target};

use crate::prelude::*;

pub struct Link<'a> {
    pub call: Call<'a>,
    pub argument: Node<'a>,
    pub name: Cow<'a, str>,
}

pub fn all<'a>(check: &'a Check) -> impl Iterator<Item = Link<'a>> {
    let builders = &[
        "URLFor",
        "linkTo",
        "buttonTo",
        "startFormTag",
        "redirectTo",
        "paginationLinks",
        "paginationNav",
        "pageNumberLinks",
        "firstPageLink",
        "lastPageLink",
        "nextPageLink",
        "previousPageLink",
        "verifies",
    ];
    let reaches_wheels = |call: &Call| match check.callee(*call) {
        Callee::App(own) => own.passes_on("route"),
        _ => check.kind != FileKind::Other,
    };
    let calls = check.source.calls().filter(move |call| call.is_on_self() && is_one_of(call.name(), builders));
    calls.filter(reaches_wheels).filter_map(|call| {
        let function = check.api.named(call.name()).first();
        let position = function.and_then(|it| it.parameters.iter().position(|parameter| parameter.name == "route"));
        let argument = call.named("route").or_else(|| call.positional(position?))?;
        let name = argument.constant().filter(|name| !name.is_empty())?;
        // These win over the route.
        let has_url = call.named("href").or(call.named("url")).is_some();
        (!has_url && !check.is_expected_to_fail(call.node())).then_some(Link { call, argument, name })
    })
}

impl Link<'_> {
    /// The pagination helpers add the page themselves, and positions hide which argument is which.
    pub fn shows_all_arguments(&self) -> bool {
        let is_direct = is_one_of(self.call.name(), &["URLFor", "linkTo", "buttonTo", "startFormTag", "redirectTo"]);
        let has_positions = self.call.arguments().any(|it| it.is_positional() && it.value() != self.argument);
        let ends_with_route = self.call.arguments().last().is_some_and(|last| last.value() == self.argument);
        is_direct
            && !self.call.has_hidden_arguments()
            && self.call.named("back").is_none()
            && (!has_positions || (ends_with_route && self.call.named("route").is_none()))
    }

    pub fn gives(&self, variable: &str) -> bool {
        self.call.named(variable).is_some_and(|value| value.constant().as_deref() != Some(""))
    }
}

pub struct ActionLink<'a> {
    pub call: Call<'a>,
    pub span: Span,
    pub controller: String,
    pub action: String,
    /// The address that `wildcard()` gives it, without a key.
    pub path: String,
}

pub fn to_actions<'a>(check: &'a Check) -> impl Iterator<Item = ActionLink<'a>> {
    check.certain_mentions().filter(|_| check.runs_in_controller()).filter_map(|mention| {
        let (Target::Action { controller }, Some((call, _))) = (&mention.target, &mention.argument) else {
            return None;
        };
        let is_link = is_one_of(call.name(), &["URLFor", "linkTo", "buttonTo", "startFormTag", "redirectTo"])
            && !call.has_hidden_arguments()
            && ["href", "url", "back", "host"].iter().all(|name| call.named(name).is_none());
        let action = wheels::dispatched_action(&mention.name);
        (is_link
            && project::is_identifier(&action)
            && !controller.is_empty()
            && !controller.eq_ignore_ascii_case("wheels"))
        .then(|| ActionLink {
            call: *call,
            span: mention.span,
            path: format!("/{}/{}", hyphenize(controller), hyphenize(&action)),
            controller: controller.clone(),
            action,
        })
    })
}

/// The route's pattern with 1 for each variable.
pub fn sample_path(route: &wheels::Route) -> String {
    route.variables().iter().fold(route.pattern.clone(), |path, name| path.replace(&format!("[{name}]"), "1"))
}
