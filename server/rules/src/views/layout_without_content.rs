use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "layout-without-content",
    severity: Severity::Warning,
    doc: "A layout never calls `includeContent()`, so its pages come out empty.",
    example: Example {
        within: "app/views/layout.cfm",
        wrong: "<main></main>",
        right: "<main><cfoutput>#includeContent()#</cfoutput></main>",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let may_show_it = |call: Call| {
        is_one_of(call.name(), &["includeContent", "contentForLayout", "includeLayout", "includePartial"])
            || (check.api.named(call.name()).is_empty() && !lucee::is_built_in(call.name()))
    };
    if matches!(check.kind, FileKind::Layout { .. })
        && check.source.path.to_lowercase().ends_with("/layout.cfm")
        && !check.source.text().trim().is_empty()
        && check.source.includes().next().is_none()
        && !check.source.calls().any(may_show_it)
    {
        found.add(check.heading(), "This layout leaves out the view. Call `includeContent()` where it belongs.");
    }
}
