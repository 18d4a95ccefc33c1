use project::MigrationFile;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "ignored-migration",
    doc: "Wheels runs only the files named `VERSION_Name.cfc`, with 3 to 14 digits and no further dot. \
          It passes over any other migration without a word, and one without `up()` does nothing.",
    example: Example {
        within: "app/migrator/migrations/AddTags.cfc",
        wrong: "component extends=\"wheels.migrator.Migration\" {\n\tfunction up() {\n\t}\n}",
        right: "",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let path = &*check.source.path;
    let folder = check.snapshot.app().folder(project::Folder::Migrations);
    let is_at_top = path.rsplit_once('/').is_some_and(|(own, _)| own.eq_ignore_ascii_case(folder));
    let class = check.snapshot.class(path);
    let lacks_up = is_at_top && class.complete && class.base.is_some() && class.function("up").is_none();
    if let Some(other) =
        check.source.functions().find(|it| is_one_of(it.name(), &["change", "run", "migrate"])).filter(|_| lacks_up)
    {
        let message = format!("Wheels never calls `{}` of a migration.", other.name());
        found.add(other.name_span(), message).suggest(other.name(), Some("up"));
    }
    if !is_at_top || MigrationFile::from_path(path).is_some() || check.source.function("up").is_none() {
        return;
    }
    let is_parent = |file: &MigrationFile| check.snapshot.class(&file.path).lineage.contains(&check.source.path);
    if !check.snapshot.migrations().iter().any(is_parent) {
        found.add(check.heading(), "This migration never runs. Name its file like `20250131120000_Name.cfc`.");
    }
}
