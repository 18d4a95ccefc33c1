use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "init-for-config",
    doc: "A model or a controller declares itself in `init()`, as in Wheels 1. Later versions run `config()`, and no function of a similar name.",
    example: Example {
        within: "app/models/Draft.cfc",
        wrong: "component extends=\"Model\" {\n\tfunction init() {\n\t\tbelongsTo(\"post\");\n\t}\n}",
        right: "component extends=\"Model\" {\n\tfunction config() {\n\t\tbelongsTo(\"post\");\n\t}\n}",
    },
    runs: Runs::AlsoOnUpgradeTo(&[V2]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let is_component = matches!(check.kind, FileKind::Model(_) | FileKind::Controller(_))
        && check.snapshot.class(&check.source.path).may_be_of_wheels();
    let misnamed = |name| {
        let is_called = |path: &std::sync::Arc<str>| {
            check.snapshot.source(path).is_none_or(|source| source.calls().any(|call| call.is_named(name)))
        };
        let is_used = || check.snapshot.class(&check.source.path).lineage.iter().any(is_called);
        let is_leaf = check.own_model().or(check.own_controller()).is_some_and(|owner| owner.certain);
        check.source.function(name).filter(|_| is_leaf && !check.is_upgrade && !is_used())
    };
    let init = check.source.function("init").or_else(|| ["configure", "initialize"].into_iter().find_map(misnamed));
    let Some(init) = init.filter(|_| is_component && check.major >= 2) else { return };
    if check.source.function("config").is_some()
        || !check.knows_major()
        || !(check.is_upgrade || init.calls().any(|call| check.is_declaration(call)))
    {
        return;
    }
    let on_super = |call: &Call| call.is_named("init") && call.receiver().is_some_and(|it| it.is_identifier("super"));
    let names = init.calls().filter(on_super).map(|call| call.name_span()).chain([init.name_span()]);
    // Only on an upgrade do the declarations run already, and then any other caller would lose its function.
    let is_called = check.source.calls().any(|call| call.is_named("init") && call.is_on_self() && !on_super(&call));
    let fix = Fix::safe_if(check.is_upgrade && !is_called, "Rename to `config`");
    found
        .add(init.name_span(), format!("Wheels {} runs `config()`, so this never runs.", check.major))
        .fix(names.fold(fix, |fix, name| fix.replace(name, "config")));
}
