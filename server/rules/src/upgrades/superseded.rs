use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "superseded",
    severity: Severity::Hint,
    doc: "This still works in Wheels 4, which has a successor for it: `paginationLinks`, \
          or the folder `tests/specs/functions`.",
    example: Example {
        within: "view",
        wrong: "<cfoutput>#paginationLinks()#</cfoutput>",
        right: "<cfoutput>#paginationNav()#</cfoutput>",
    },
    runs: Runs::OnlyOnUpgradeTo(&[V4]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["paginationLinks"]) {
        found.add(call.name_span(), "`paginationLinks` is deprecated in Wheels 4. `paginationNav` succeeds it.");
    }
    let folder = "tests/specs/functions";
    if check.source.path.starts_with(folder)
        && check.snapshot.files_under(folder).first().is_some_and(|it| *it == *check.source.path)
    {
        found.add(check.heading(), "Wheels 4 calls this folder tests/specs/functional.");
    }
}
