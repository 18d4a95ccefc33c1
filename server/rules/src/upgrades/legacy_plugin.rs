use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "legacy-plugin",
    severity: Severity::Warning,
    doc: "A plugin was written for an older Wheels, whose internals it may use. \
          Wheels 4 still loads `plugins/`, but replaces it with packages in `vendor/`.",
    example: Example { within: "plugins/Shout/Shout.cfc", wrong: "component {\n}", right: "" },
    runs: Runs::OnlyOnUpgradeTo(&[2, 3, 4]),
    reads_any_text: true,
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if let Some(name) = check.source.path.strip_prefix("plugins/").and_then(|rest| rest.split(['/', '.', '-']).next()) {
        let message =
            format!("Find a release of the plugin `{name}` that is made for Wheels {}, or remove it.", check.major);
        found.add(Span::default(), message);
    }
}
