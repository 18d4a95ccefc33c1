use semantic::Use;
use syntax::Function;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "public-filter",
    severity: Severity::Warning,
    doc: "A filter's function is public, so it is also an action that a URL can run. \
          It is a hint when no route, such as `wildcard()`, leads to it.",
    example: Example {
        within: "controller",
        wrong: "function config() {\n\tsuper.config();\n\tfilters(\"tidy\");\n}\nfunction tidy() {\n}",
        right: "function config() {\n\tsuper.config();\n\tfilters(\"tidy\");\n}\nprivate function tidy() {\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for controller in check.controllers() {
        let filters = controller.filters.iter().map(|filter| &filter.through);
        for name in filters.chain(controller.verifications.iter().filter_map(|it| it.handler.as_ref())) {
            let Some(action) = controller.action(&name.text).filter(|it| it.source.path == check.source.path) else {
                continue;
            };
            let is_also_an_action = check.has_view(&controller.name, &name.text)
                || check.snapshot.routes().to_action(&controller.name, &name.text).next().is_some();
            if !is_also_an_action {
                let is_needed = semantic::anywhere(check.snapshot, &name.text, &[Use::Linked, Use::CalledOn], |_| true);
                let way_out = match is_needed {
                    true => {
                        "Other code links to that name or calls it, so give the filter a private function of its own."
                    }
                    false => "Make it private.",
                };
                let message = format!("The filter `{}` is public, so a URL can run it. {way_out}", action.name());
                found
                    .add(action.function().name_span(), message)
                    .lower_unless(check.is_reachable(&controller.name, &name.text), Severity::Hint)
                    .related(&name.place, "Used as a filter")
                    .fix((!is_needed).then(|| make_private(action.function())));
            }
        }
    }
}

fn make_private(function: Function) -> Fix {
    // Never safe: even without a route to it, `?controller=a&action=b` runs it today.
    let fix = Fix::likely("Make it private");
    match function.attribute("access") {
        Some(access) => fix.replace(content_span(access), "private"),
        None if function.text().starts_with('<') => {
            fix.insert(function.span().start + "<cffunction".len() as u32, " access=\"private\"")
        }
        None => fix.insert(function.span().start, "private "),
    }
}
