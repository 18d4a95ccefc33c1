use project::Layout;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "flat-layout",
    severity: Severity::Warning,
    doc: "From Wheels 3, code lives in `app/`, the web root is `public/` and the framework is `vendor/wheels/`.",
    example: Example { within: "config/routes.cfm", wrong: "", right: "" },
    runs: Runs::OnlyOnUpgradeTo(&[V3, V4]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if check.snapshot.app().layout() == Layout::Flat
        && check.snapshot.find("config/routes.cfm").is_some_and(|it| it == *check.source.path)
    {
        let message = "The code belongs in app/, what a browser may fetch in public/, and Wheels in vendor/wheels. \
                       `upgrade apply` moves them, and writes the start-up files.";
        found.add(check.heading(), message);
    }
}
