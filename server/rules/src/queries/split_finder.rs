use wheels::Model;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "split-finder",
    severity: Severity::Warning,
    doc: "On Lucee, a dynamic finder's name is split at `and` in any letter case, \
          so it cannot search by a property such as `brand` or `handle`.",
    example: Example {
        within: "action",
        wrong: r#"user = model("User").findOneByHandle("ann");"#,
        right: r#"user = model("User").findOne(where="handle = 'ann'");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|_| !check.is_past_4_0()) {
        let Some(("findOneBy" | "findAllBy", names)) = Model::finder(call.name()) else { continue };
        let Some(name) = names.into_iter().find(|name| name.contains("and")) else { continue };
        let model = call.receiver().and_then(|it| check.model_of(it)).map(|on| check.snapshot.model(&on.name));
        if model.is_some_and(|it| it.property(name).is_some()) && check.receiver_of_arguments(call).is_some() {
            found.add(call.name_span(), format!("Lucee splits `{name}` at its `and`, and then throws. Use `where`."));
        }
    }
}
