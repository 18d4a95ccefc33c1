//! Takes a generated route out of the mapper chain.

use std::ops::Range;

use codegen::{conventions::Conventions, route_scopes::opens_block};
use project::plan::Plan;
use syntax::{Call, File};
use wheels::Route;

use super::lines;
use crate::{
    Result,
    generate::{METHODS, route_name_of},
};

/// Removes the resources that lead to `controller`. Those that share their call with others, or hold others, stay.
pub fn plan(plan: &mut Plan, controller: &str, now: &Conventions) -> Result<()> {
    plan_some(plan, controller, now, |route| route.origin.call == "resources")
}

/// Removes the single routes with this name, as `generate route --to` writes them.
pub fn plan_named(plan: &mut Plan, name: &str, now: &Conventions) -> Result<()> {
    let is_meant = |route: &Route| METHODS.contains(&&*route.origin.call) && route.name.eq_ignore_ascii_case(name);
    for route in now.snapshot.routes().all.iter().filter(|route| is_meant(route)) {
        plan_some(plan, &route.target().0, now, is_meant)?;
    }
    Ok(())
}

/// Removes the routes that `generate controller` wrote for it, which their names show.
pub fn plan_for_actions(plan: &mut Plan, controller: &str, now: &Conventions) -> Result<()> {
    plan_some(plan, controller, now, |route| {
        ["get", "post"].contains(&&*route.origin.call)
            && route.name.eq_ignore_ascii_case(&route_name_of(controller, &route.action))
    })
}

fn plan_some(plan: &mut Plan, controller: &str, now: &Conventions, is_meant: impl Fn(&Route) -> bool) -> Result<()> {
    // Each edit moves the places, so the routes are read again.
    loop {
        let snapshot = now.after(&[plan]).snapshot;
        let routes = snapshot.routes();
        let is_own = |route: &Route| route.target().0.eq_ignore_ascii_case(controller);
        let is_removable = |route: &&Route| {
            is_meant(route)
                && is_own(route)
                && routes.all.iter().all(|other| other.origin.place != route.origin.place || is_own(other))
        };
        let found = routes.all.iter().filter(is_removable).find_map(|route| {
            let place = &route.origin.place;
            Some((place.path.clone(), extent(&*snapshot.source(&place.path)?, place.span.start)?))
        });
        let Some((path, range)) = found else { return Ok(()) };
        let file = plan.read(&path)?;
        plan.edit(&path, &file, &[lines::removal(file.text(), range)])?;
    }
}

/// The link of the chain whose name starts at `offset`, with the namespaces that were written around it alone.
fn extent(file: &File, offset: u32) -> Option<Range<usize>> {
    let call = file.calls().find(|call| call.name_span().start == offset).filter(|_| !file.has_errors())?;
    if opens_block(call) || call.named("callback").is_some() {
        return None;
    }
    let touch = |first: Call, second: Call| first.span().end + 1 == second.name_span().start;
    let (mut first, mut last) = (call, call);
    while let Some((before, after)) = first.receiver()?.as_call().zip(last.next_in_chain())
        && (before.is_named("namespace") || is_only_prefix(before))
        && after.is_named("end")
        && touch(before, first)
        && touch(last, after)
    {
        (first, last) = (before, after);
    }
    // `map.resources("a");` would leave a statement that is only a name.
    first.receiver()?.as_call().or(last.next_in_chain())?;
    let dot = file.text()[..first.name_span().start as usize].trim_end().strip_suffix('.')?.len();
    Some(dot..last.span().end as usize)
}

/// Whether it is the block by which a generator gives a route its name and folder inside one of the app's own.
fn is_only_prefix(call: Call) -> bool {
    call.is_named("scope") && call.arguments().all(|argument| argument.is("name") || argument.is("package"))
}

#[cfg(test)]
mod tests {
    use codegen::routes_file::insertion;
    use project::text::TextFile;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn removing_undoes_inserting(
            links in "((\n\t| |\r\n|\r\n  | // CLI-Appends-Here\n|\n\t// CLI-Appends-Here\r\n| /\\* é\nb \\*/){0,2}\\.(get\\('a'\\)|wildcard\\(\\)|namespace\\('a'\\)\\.end\\(\\))){0,5}",
            call in "resources\\('x'\\)|namespace\\('a'\\)\\.namespace\\('b'\\)\\.resources\\('x'\\)\\.end\\(\\)\\.end\\(\\)",
        ) {
            let original = TextFile::new(format!("<cfscript>mapper(){links}\n.end();</cfscript>").into());
            let edited = TextFile::new(original.edited(&[insertion(&syntax::parse(original.text(), syntax::Dialect::Page), &call).unwrap()]));
            let offset = edited.text().find("resources").unwrap() as u32;
            let range = extent(&syntax::parse(edited.text(), syntax::Dialect::Page), offset).unwrap();
            let restored = edited.edited(&[lines::removal(edited.text(), range)]);
            prop_assert_eq!(String::from_utf8(restored).unwrap(), original.text());
        }
    }
}
