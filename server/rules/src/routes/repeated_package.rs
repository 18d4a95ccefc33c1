//! The part of `missing-action` for a route that repeats what its `namespace` or `package` block already adds.

use wheels::Route;

use crate::{Finding, prelude::*};

/// `route` leads to no controller. `actions` are those that its call needs.
pub fn report<'f>(
    check: &Check,
    route: &Route,
    actions: &[String],
    found: &'f mut Findings,
) -> Option<&'f mut Finding> {
    let origin = &route.origin;
    let place = origin.controller.as_ref().or(origin.to.as_ref()).filter(|place| check.owns(place))?;
    let written = place.span.of(check.source.text()).split('#').next()?;
    let package = route.controller.strip_suffix(written)?.strip_suffix('.')?;
    let (repeated, rest) = written.rsplit_once('.')?;
    let is_repeated = |part: &str| package.split('.').any(|own| own.eq_ignore_ascii_case(part));
    if !repeated.split('.').all(is_repeated) {
        return None;
    }
    let meant = format!("{package}.{rest}");
    let message = format!(
        "There is no controller `{}`. The block around this route adds `{package}.` itself, so write `{rest}`.",
        route.controller
    );
    let start = place.span.start as usize;
    let fix = Fix::likely(format!("Remove `{repeated}.`")).replace(Span::new(start, start + repeated.len() + 1), "");
    let generate = Intent::GenerateController { name: meant.replace('.', "/"), actions: actions.to_vec() };
    let is_missing = check.snapshot.controller(&meant).path.is_none();
    Some(found.add(place.span, message).fix(fix).offer(is_missing.then_some(generate)))
}
