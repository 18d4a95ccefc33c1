use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "base-component",
    doc: "A component extends one that Wheels 2 replaced: the `Wheels` beside the models and the controllers, or the \
          DBMigrate plugin's `Migration`.",
    example: Example {
        within: "app/models/Draft.cfc",
        wrong: "component extends=\"Wheels\" {\n}",
        right: "component extends=\"wheels.Model\" {\n}",
    },
    runs: Runs::OnlyOnUpgradeTo(&[V2]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(extends) = check.source.component().and_then(|component| component.extends()) else { return };
    let old = extends.word().unwrap_or_default();
    let new = match &check.kind {
        FileKind::Model(_) if is_one_of(&old, &["Wheels", "models.Wheels"]) => "wheels.Model",
        FileKind::Controller(_) if is_one_of(&old, &["Wheels", "controllers.Wheels"]) => "wheels.Controller",
        _ if is_one_of(&old, &["plugins.dbmigrate.Migration"]) => "wheels.migrator.Migration",
        _ => return,
    };
    let span = content_span(extends);
    found
        .add(span, format!("From Wheels 2, `{new}` takes the place of `{old}`."))
        .fix(Fix::safe(format!("Extend `{new}`")).replace(span, new));
}
