use semantic::Type;
use wheels::Model;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "structured-value",
    severity: Severity::Warning,
    doc: "From Wheels 3, `new`, `create`, `update` and `setProperties` throw when a column's value is a struct or an \
          array. That is before any callback could turn it into text.",
    example: Example {
        within: "action",
        wrong: r#"model("Post").create(title={en: "Hello"});"#,
        right: r#"model("Post").create(title=SerializeJSON({en: "Hello"}));"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V3]),
    check,
    ..Rule::DEFAULT
};

const SETTERS: &[&str] = &["new", "create", "update", "setProperties", "updateAll", "updateOne", "updateByKey"];
/// A model that gives a property to one of these expects it to be a struct or an array.
const CONVERTERS: &[&str] = &["SerializeJSON", "ArrayToList", "StructKeyList", "IsStruct", "IsArray"];

fn check(check: &Check, found: &mut Findings) {
    if let Some(owner) = check.own_model() {
        let model = check.snapshot.model(&owner.name);
        for (call, property) in check.source.calls().filter_map(|call| Some((call, converted(&model, call)?))) {
            let message = format!(
                "From Wheels 3, giving a struct or an array for `{property}` throws before this runs. \
                 Convert it where it is passed in, and not here."
            );
            found.add(call.name_span(), message);
        }
    }
    for call in check.source.calls().filter(|call| is_one_of(call.name(), SETTERS)) {
        let Some(on) = call.receiver().and_then(|receiver| check.model_of(receiver)) else { continue };
        if let Some(property) = structured_column(check, &check.snapshot.model(&on.name), call) {
            let message =
                format!("From Wheels 3 this throws if `{property}` is a struct or an array. Convert it first.");
            found.add(call.name_span(), message);
        }
    }
}

/// The column that a call in the model converts, as in `SerializeJSON(this.data)`.
fn converted<'a>(model: &Model, call: Call<'a>) -> Option<&'a str> {
    let path = call.positional(0).filter(|_| is_one_of(call.name(), CONVERTERS))?.path()?;
    let [scope, name] = path[..] else { return None };
    (is_one_of(scope, &["this"]) && may_be_column(model, name)).then_some(name)
}

fn may_be_column(model: &Model, name: &str) -> bool {
    match model.property(name) {
        Some(property) => property.column.is_some(),
        None => !model.complete && model.association(name).is_none(),
    }
}

fn structured_column(check: &Check, model: &Model, call: Call) -> Option<String> {
    let is_structured = |value: Node| matches!(check.type_of(value), Some(Type::Struct | Type::Array));
    let whole = call.argument("properties", 0).filter(|_| !call.is_named("updateByKey") || call.named("key").is_some());
    let mut given = call.arguments().chain(whole.into_iter().flat_map(Node::entries));
    let is_column = |name: &str| model.property(name).is_some_and(|property| property.column.is_some());
    if let Some(pair) = given.find(|pair| pair.name().is_some_and(is_column) && is_structured(pair.value())) {
        return pair.name().map(String::from);
    }
    // The source does not show the keys of a struct that is passed whole.
    let may_give = |name: &str| match call.named(name) {
        Some(value) => !matches!(check.type_of(value), Some(Type::Scalar(_))),
        None => call.has_hidden_arguments() || whole.is_some_and(|value| value.kind() != Kind::Struct),
    };
    let source = check.snapshot.source(model.path.as_ref()?)?;
    source.calls().filter_map(|call| converted(model, call)).find(|name| may_give(name)).map(String::from)
}
