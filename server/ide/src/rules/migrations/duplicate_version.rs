use project::MigrationFile;

use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "duplicate-version",
    severity: Severity::Warning,
    doc: "Two migrations have the same version. A database that has run one counts both as done, and skips the other.",
    example: Example {
        within: "app/migrator/migrations/20240101000000_Second.cfc",
        wrong: "component extends=\"wheels.migrator.Migration\" {\n}",
        right: "",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(own) = MigrationFile::from_path(&check.source.path).filter(|_| check.kind == FileKind::Migration) else {
        return;
    };
    let all = check.snapshot.migrations();
    let twin = all.iter().find(|other| other.version == own.version && other.path != own.path);
    if let Some(twin) = twin.filter(|_| all.contains(&own)).and_then(|twin| check.snapshot.source(&twin.path)) {
        let message = format!("{} has the same version, so one of them can be skipped. Renumber the newer.", twin.path);
        found.add(check.heading(), message).related(&twin.place(Span::default()), "The other migration");
    }
}
