use semantic::Shape;

use super::shapes::is_surely;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "method-on-row",
    doc: "A model's method is called on a query or on one of its rows, which hold plain values. \
          `returnAs=\"objects\"` gives objects.",
    example: Example {
        within: "action",
        wrong: "for (var row in model(\"Post\").findAll()) {\n\trow.commentCount();\n}",
        right: "for (var row in model(\"Post\").findAll(returnAs=\"objects\")) {\n\trow.commentCount();\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls() {
        let Some((receiver, on)) = call.receiver().and_then(|it| Some((it, check.model_of(it)?))) else { continue };
        if !is_surely(check, receiver, &[Shape::Query, Shape::Row]) {
            continue;
        }
        let (name, model) = (call.name(), check.snapshot.model(&on.name));
        let (type_name, what) =
            if on.shape == Shape::Row { ("struct", "a row of a query") } else { ("query", "a query") };
        let is_built_in = || lucee::Reference::embedded().member(&format!("{type_name}.{name}")).is_some();
        let is_models = model.class.function(name).is_some()
            || model.dynamic_method(name).is_some()
            || check.api.function(&[ApiScope::Model], name).is_some();
        // A row's own `delete` and `update` need arguments.
        let is_meant_for_model = name.eq_ignore_ascii_case("delete") && call.arguments().count() == 0;
        if is_models && (!is_built_in() || is_meant_for_model) && !is_one_of(name, &["columnNames", "columns"]) {
            let message =
                format!("This is {what}, which has no `{name}()`. Pass `returnAs=\"objects\"` to the finder.");
            found.add(call.name_span(), message);
        }
    }
}
