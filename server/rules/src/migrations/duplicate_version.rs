use std::collections::HashMap;

use project::MigrationFile;

use crate::prelude::*;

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

struct ByVersion(HashMap<String, Vec<String>>);

fn check(check: &Check, found: &mut Findings) {
    let Some(own) = MigrationFile::from_path(&check.source.path).filter(|_| check.kind == FileKind::Migration) else {
        return;
    };
    let by_version = check.snapshot.derive("", |snapshot| {
        let mut paths = HashMap::<_, Vec<_>>::new();
        snapshot.migrations().into_iter().for_each(|file| paths.entry(file.version).or_default().push(file.path));
        ByVersion(paths)
    });
    let alike = by_version.0.get(&own.version).filter(|paths| paths.contains(&own.path));
    let twin = alike.and_then(|paths| paths.iter().find(|path| **path != own.path));
    if let Some(twin) = twin.and_then(|path| check.snapshot.source(path)) {
        let message = format!("{} has the same version, so one of them can be skipped. Renumber the newer.", twin.path);
        found.add(check.heading(), message).related(&twin.place(Span::default()), "The other migration");
    }
}
