use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "init-for-config",
    doc: "A model or a controller declares itself in `init()`, as in Wheels 1. Later versions run `config()` instead.",
    example: Example {
        within: "app/models/Draft.cfc",
        wrong: "component extends=\"Model\" {\n\tfunction init() {\n\t\tbelongsTo(\"post\");\n\t}\n}",
        right: "component extends=\"Model\" {\n\tfunction config() {\n\t\tbelongsTo(\"post\");\n\t}\n}",
    },
    runs: Runs::AlsoOnUpgradeTo(&[2]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let is_component = matches!(check.kind, FileKind::Model(_) | FileKind::Controller(_));
    let Some(init) = check.source.function("init").filter(|_| is_component && check.major >= 2) else { return };
    let declares = |call: Call| {
        let name = call.name().to_lowercase();
        call.is_on_self()
            && (is_one_of(&name, "belongsTo hasMany hasOne table property filters verifies provides usesLayout caches")
                || ["validate", "before", "after"].iter().any(|start| name.starts_with(start)))
    };
    if check.source.function("config").is_some()
        || !check.knows_major()
        || !(check.is_upgrade || init.calls().any(declares))
    {
        return;
    }
    let on_super = |call: &Call| call.is_named("init") && call.receiver().is_some_and(|it| it.is_identifier("super"));
    let names = init.calls().filter(on_super).map(|call| call.name_span()).chain([init.name_span()]);
    found
        .add(init.name_span(), format!("Wheels {} runs `config()`, so this never runs.", check.major))
        .fix(names.fold(Fix::safe("Rename to `config`"), |fix, name| fix.replace(name, "config")));
}
