use project::Layout;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "flat-layout",
    severity: Severity::Warning,
    doc: "From Wheels 3, code lives in `app/`, the web root is `public/` and the framework is `vendor/wheels/`.",
    example: Example { within: "config/routes.cfm", wrong: "", right: "" },
    runs: Runs::OnlyOnUpgradeTo(&[3, 4]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if check.snapshot.app().layout() == Layout::Flat
        && check.snapshot.find("config/routes.cfm").is_some_and(|it| it == *check.source.path)
    {
        let message = "Move controllers, models, views, events, global and migrator into app/, move the assets into \
                       public/, and take public/Application.cfc from a new app.";
        found.add(check.heading(), message);
    }
}
