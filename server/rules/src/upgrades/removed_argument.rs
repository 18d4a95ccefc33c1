use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "removed-argument",
    severity: Severity::Warning,
    doc: "Wheels 2 dropped the helper arguments that wrote JavaScript. They become plain HTML attributes, \
          so a link with `confirm` no longer asks.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#linkTo(text="Delete", action="delete", confirm="Sure?")#</cfoutput>"##,
        right: r##"<cfoutput>#linkTo(text="Delete", action="delete", onclick="return confirm('Sure?')")#</cfoutput>"##,
    },
    runs: Runs::OnlyOnUpgradeTo(&[2]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["linkTo", "buttonTo", "buttonTag", "submitTag", "startFormTag"]) {
        for (name, span) in call.arguments().filter_map(|argument| argument.name().zip(argument.name_span())) {
            if is_one_of(name, &["confirm", "disable", "spamProtection"]) {
                found.add(span, format!("From Wheels 2, `{name}` does nothing. Add the script yourself."));
            }
        }
    }
}
