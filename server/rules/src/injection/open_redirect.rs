use semantic::Hazard;

use super::parts::tainted_parts;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "open-redirect",
    severity: Severity::Warning,
    doc: "A value from the request is the start of a URL that the app redirects to. A link to the app can then lead \
          to any site. Where the app's Wheels refuses other hosts in `redirectTo`, this is a hint, as the visitor \
          gets an error page.",
    example: Example {
        within: "action",
        wrong: "location(url=params.next, addToken=false);",
        right: "location(url=\"/posts?from=\" & EncodeForURL(params.next), addToken=false);",
    },
    check,
    weakness: Some(Weakness { cwe: 601, score: 6.1 }),
    ..Rule::DEFAULT
};

const SETTING: &str = "allowExternalRedirects";

fn check(check: &Check, found: &mut Findings) {
    for sink in check.sinks(Hazard::Redirect) {
        let is_refused = sink.taker.is_named("redirectTo")
            && check.api.setting(SETTING).is_some()
            && check.config.settings.flag(SETTING) != Some(true);
        let outcome = if is_refused { "Wheels throws if it names another site" } else { "It can name any site" };
        for (part, taint) in tainted_parts(check, sink.value, Hazard::Redirect) {
            let source = &taint.source;
            let message = format!("`{source}` chooses where this redirects. {outcome}, so check it first.");
            found.add(part.span(), message).lower_unless(!is_refused, Severity::Hint).trace(taint);
        }
    }
}
