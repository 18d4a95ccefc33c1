use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "changed-query",
    severity: Severity::Warning,
    doc: "A later Wheels finds other rows for this call, or returns them in another shape. From Wheels 3 to 4.1, \
          `returnAs=\"structs\"` gives a struct of numbered rows, and before and after that an array. From 4.1, \
          `validatesUniquenessOf` passes over rows that are soft-deleted. In 4.2, an empty text in `where` matches rows, \
          `softDelete=false` also removes rows that are soft-deleted, and an unknown `joinType` throws.",
    example: Example { within: "", wrong: "", right: "" },
    runs: Runs::OnlyOnUpgradeTo(&[V3, V4_1, V4_2]),
    check,
    ..Rule::DEFAULT
};

const JOIN_TYPES: &[&str] = &["inner", "outer", "left", "left outer"];

fn check(check: &Check, found: &mut Findings) {
    // An upgrade that takes both steps ends with the shape that it began with.
    if check.crosses(V3) != check.crosses(V4_2) {
        check_structs(check, found);
    }
    if check.crosses(V4_1) {
        check_uniqueness(check, found);
    }
    for call in check.source.calls().filter(|_| check.crosses(V4_2)) {
        for argument in call.arguments() {
            if let Some(message) = change_in_4_2(check, call, argument) {
                found.add(argument.span(), message);
            }
        }
    }
}

fn check_structs(check: &Check, found: &mut Findings) {
    let asks_for_structs =
        |value: &Node| value.constant().is_some_and(|it| is_one_of(it.trim(), &["struct", "structs"]));
    for &call in check.query_calls() {
        let Some(value) = call.named("returnAs").filter(asks_for_structs) else { continue };
        if check.crosses(V4_2) {
            let message = "From Wheels 4.2 this gives an array of structs, or one struct, and no longer a struct of numbered rows.";
            found.add(value.span(), message);
        } else if call.is_named("findAll") {
            let message =
                "From Wheels 3 this gives a struct of numbered rows. For an array of structs, ask for `array`.";
            found.add(value.span(), message).fix(Fix::safe("Ask for an array").replace(value.span(), "\"array\""));
        } else {
            let message = "From Wheels 3 this gives a struct of numbered rows, and no longer one row or an array. \
                           Ask for `array`, or for an object and its `properties()`.";
            found.add(value.span(), message);
        }
    }
}

fn check_uniqueness(check: &Check, found: &mut Findings) {
    let Some(model) = check.own_model().map(|owner| check.snapshot.model(&owner.name)) else { return };
    let column = check.config.settings.text("softDeleteProperty").unwrap_or("deletedAt");
    if model.property(column).is_none() && model.complete {
        return;
    }
    for call in check.framework_calls(&["validatesUniquenessOf"]).filter(|it| it.named("includeSoftDeletes").is_none())
    {
        let last = call.arguments().last().filter(|last| !last.is_positional());
        let fix = last.map(|last| Fix::safe("Keep counting them").insert(last.span().end, ", includeSoftDeletes=true"));
        let message = "From Wheels 4.1 this passes over soft-deleted rows, unless `includeSoftDeletes` is true.";
        found.add(call.name_span(), message).lower_unless(model.complete, Severity::Hint).fix(fix);
    }
}

fn change_in_4_2(check: &Check, call: Call, argument: syntax::Pair) -> Option<&'static str> {
    let is_query = || check.query_calls().contains(&call);
    let value = argument.value();
    let is_value = |texts| value.constant().map(|text| is_one_of(text.trim(), texts));
    Some(match argument.name()?.to_lowercase().as_str() {
        "jointype" if is_value(JOIN_TYPES) == Some(false) && check.is_declaration(call) => {
            "Wheels 4.2 throws at start-up unless `joinType` is `inner`, `outer`, `left` or `left outer`."
        }
        "softdelete" if value.boolean() == Some(false) && is_query() => {
            "From Wheels 4.2 this also removes the rows that are soft-deleted already."
        }
        "where" if compares_with_empty_text(value) && is_query() => {
            "From Wheels 4.2 a comparison with `''` matches rows. Before, it matched none."
        }
        _ => return None,
    })
}

fn compares_with_empty_text(clause: Node) -> bool {
    let text = clause.as_str().map(|string| string.value()).unwrap_or_default();
    let is_compared =
        |(at, _): (usize, &str)| text[..at].trim_end().ends_with(['=', '>']) && !text[at + 2..].starts_with('\'');
    text.match_indices("''").any(is_compared)
}
