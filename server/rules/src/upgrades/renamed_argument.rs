use semantic::Shape;
use wheels::Model;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "renamed-argument",
    doc: "A call passes a value as an early Wheels took it: `if` to a validation, `class` to an association, or a query \
          in the place of a partial's name.",
    example: Example {
        within: "model",
        wrong: r#"belongsTo(name="writer", class="Post");"#,
        right: r#"belongsTo(name="writer", modelName="Post");"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V1_3, V2]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| check.crosses(V1_3) && check.is_declaration(*call)) {
        let (old, new) = match is_one_of(call.name(), &["belongsTo", "hasOne", "hasMany"]) {
            true => ("class", "modelName"),
            false if Model::is_callback_or_validation(call.name()) => ("if", "condition"),
            false => continue,
        };
        if let Some(span) = call.arguments().find(|argument| argument.is(old)).and_then(|it| it.name_span()) {
            found
                .add(span, format!("Wheels {} ignores `{old}`. The argument is `{new}`.", check.major))
                .fix(Fix::safe(format!("Change to `{new}`")).replace(span, new));
        }
    }
    for call in check.framework_calls(&["includePartial", "renderPartial"]).filter(|_| check.crosses(V2)) {
        let Some(value) = call.argument("partial", 0) else { continue };
        if let Some(rows) = check.model_of(value).filter(|it| it.shape == Shape::Query) {
            let partial = rows.name.to_lowercase();
            let message = format!("From Wheels 2 this throws for a query. Pass `partial=\"{partial}\"` and `query`.");
            found.add(value.span(), message).lower_unless(rows.certain, Severity::Warning);
        }
    }
}
