use semantic::{Callee, Shape, Type};
use wheels::Model;

use crate::{
    prelude::*,
    usage::{self, Use},
};

pub const RULE: Rule = Rule {
    name: "unknown-method",
    doc: "A model, a query builder, a table builder or the mapper has no such method, declared or dynamic. \
          It is a warning when Wheels is not installed in the app.",
    example: Example {
        within: "action",
        wrong: r#"posts = model("Post").all();"#,
        right: r#"posts = model("Post").findAll();"#,
    },
    check,
    ..Rule::DEFAULT
};

/// What other frameworks call a method, and what Wheels does.
const HABITS: [(&[&str], &str); 9] = [
    (&["all", "list", "getAll"], "findAll"),
    (&["find", "findById", "get", "load"], "findByKey"),
    (&["first"], "findFirst"),
    (&["last"], "findLastOne"),
    (&["destroy", "remove"], "delete"),
    (&["build"], "new"),
    (&["isValid"], "valid"),
    (&["errors"], "allErrors"),
    (&["varchar"], "string"),
];

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| check.trusts_api() && !call.name().is_empty()) {
        let (name, Some(receiver)) = (call.name(), call.receiver()) else { continue };
        let (what, mut known) = match check.type_of(receiver) {
            Some(Type::Table(_)) if check.kind == FileKind::Migration => ("A table builder".into(), Vec::new()),
            Some(Type::Api(ApiScope::Mapper)) if check.snapshot.mixins().all.is_empty() => {
                ("The mapper".into(), Vec::new())
            }
            Some(Type::Model(on)) if on.certain && !matches!(on.shape, Shape::Query | Shape::Row | Shape::Array) => {
                let model = check.snapshot.model(&on.name);
                if !matches!(check.callee(call), Callee::Unknown) || may_have(check, &model, name) {
                    continue;
                }
                let own = model.class.functions().map(|function| function.name().to_owned());
                let what = if on.shape == Shape::Builder { "A query of" } else { "The model" };
                (
                    format!("{what} `{}`", model.name),
                    own.chain(model.dynamic_methods().into_iter().map(|it| it.name)).collect(),
                )
            }
            _ => continue,
        };
        let Some(surface) = check.surface(Some(receiver)) else { continue };
        if name.starts_with('$')
            || check.framework_function(&surface, name).is_some()
            || crate::code::is_removed(name)
            || check.is_expected_to_fail(call.node())
        {
            continue;
        }
        known.extend(check.api.functions.iter().filter(|it| surface.offers(it)).map(|it| it.name.clone()));
        let habit = HABITS.iter().find(|(others, own)| is_one_of(name, others) && known.iter().any(|it| it == own));
        found
            .add(call.name_span(), format!("{what} has no method `{name}`."))
            .lower_unless(check.api.complete, Severity::Warning)
            .suggest(name, habit.map(|it| it.1).or(nearest(name, known.iter().map(String::as_str))));
    }
}

/// Whether the model could answer to a name that the index does not list.
pub fn may_have(check: &Check, model: &Model, name: &str) -> bool {
    let lower = name.to_lowercase();
    let of_property = (["haschanged", "changedfrom", "ispresent", "isblank"]
        .iter()
        .find_map(|end| lower.strip_suffix(end)))
    .or_else(|| {
        ["columnfor", "toggle", "has", "update", "get", "set"].iter().find_map(|start| lower.strip_prefix(start))
    });
    let is_declared = |name: &str| {
        model.virtual_properties.iter().any(|it| it.is(name))
            || model.class.lineage.iter().filter_map(|path| check.snapshot.source(path)).any(|source| {
                source.component().is_some_and(|it| it.properties().any(|property| property.is_named(name)))
            })
    };
    let is_known = (model.path.is_some() || model.complete)
        && model.declarations_complete
        && model.class.complete
        && model.class.base.is_some()
        && check.snapshot.mixins().complete
        && check.snapshot.globals().complete;
    !is_known
        || model.class.function("onMissingMethod").is_some()
        || lower.starts_with("super")
        || of_property.is_some_and(|property| !model.complete || is_declared(property))
        || (check.is_past_4_0() && check.api.function(&[ApiScope::QueryBuilder], name).is_some())
        || model.class.lineage.iter().any(|path| usage::Usage::of(check.snapshot, path).has(name, &[Use::Assigned]))
        || usage::Usage::of(check.snapshot, &check.source.path).has(name, &[Use::Assigned])
            && check.kind == FileKind::Test
}
