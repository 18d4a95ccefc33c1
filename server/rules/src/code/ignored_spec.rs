use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "ignored-spec",
    severity: Severity::Warning,
    doc: "Wheels 4 runs only the files in `tests/specs` whose name holds `Spec` or `Test`.",
    example: Example {
        within: "tests/specs/Posts.cfc",
        wrong: "component extends=\"wheels.WheelsTest\" {\n\tfunction run() {\n\t\tdescribe(\"Post\", () => {});\n\t}\n}",
        right: "",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(file) = check.source.path.strip_prefix("tests/specs/").and_then(|path| path.rsplit('/').next()) else {
        return;
    };
    let describes = check.source.function("run").is_some_and(|run| run.calls().any(|call| call.is_named("describe")));
    let is_parent = || {
        let others = check.snapshot.files_under("tests/specs");
        others.iter().any(|path| check.snapshot.class(path).lineage[1..].contains(&check.source.path))
    };
    let is_found = ["spec", "test"].iter().any(|word| file.to_lowercase().contains(word));
    if check.major >= 4 && describes && !is_found && !is_parent() {
        found.add(check.heading(), "These cases never run. End the file's name in `Spec.cfc`.");
    }
}
