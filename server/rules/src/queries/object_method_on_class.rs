use semantic::{Callee, Shape};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "object-method-on-class",
    severity: Severity::Warning,
    doc: "`save`, `update` or `delete` is called on `model(...)` itself, which is no record.",
    example: Example {
        within: "action",
        wrong: r#"model("Post").delete(1);"#,
        right: r#"model("Post").deleteByKey(1);"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| is_one_of(call.name(), &["save", "update", "delete"])) {
        let on = call.receiver().and_then(|receiver| check.model_of(receiver));
        if on.is_some_and(|on| on.certain && on.shape == Shape::Class)
            && matches!(check.callee(call), Callee::Framework(_))
            && !check.is_expected_to_fail(call.node())
        {
            let name = call.name().to_lowercase();
            let meant = if name == "save" { "create".into() } else { format!("{name}ByKey") };
            found
                .add(call.name_span(), format!("`{name}` needs a record, and this is the model's class."))
                .suggest(&name, Some(meant));
        }
    }
}
