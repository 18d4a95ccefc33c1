use semantic::Bound;
use wheels::{ApiFunction, Definition, Model};

use super::misspelt_argument;
use crate::{prelude::*, words::count_word};

pub const RULE: Rule = Rule {
    name: "unknown-argument",
    doc: "A function is given an argument that it ignores or refuses. Where extra arguments may be meant, as with a \
          view helper's HTML attributes or the app's own functions, only a slip of one key is reported. \
          It is a warning then, and when Wheels is not installed in the app. Repeats of a warning in one file are hints.",
    example: Example {
        within: "action",
        wrong: r#"posts = model("Post").findAll(orderBy="title");"#,
        right: r#"posts = model("Post").findAll(order="title");"#,
    },
    check,
    ..Rule::DEFAULT
};

const FINDERS: &[&str] = &[
    "findAll",
    "findOne",
    "findByKey",
    "findFirst",
    "findLastOne",
    "findAllKeys",
    "findEach",
    "findInBatches",
    "count",
    "sum",
    "average",
    "minimum",
    "maximum",
    "exists",
    "deleteAll",
    "deleteOne",
    "deleteByKey",
];
const CLOSED: &[&str] = &[
    "belongsTo",
    "hasMany",
    "hasOne",
    "property",
    "scope",
    "enum",
    "table",
    "nestedProperties",
    "save",
    "delete",
    "valid",
    "renderText",
    "renderNothing",
    "usesLayout",
    "protectsFromForgery",
    "caches",
    "pluralize",
    "singularize",
    "truncate",
];
/// What other frameworks call an argument, and what Wheels does.
const HABITS: [(&[&str], &str); 13] = [
    (&["orderBy", "sort", "sortBy", "order_by"], "order"),
    (&["limit", "take"], "maxRows"),
    (&["conditions", "filter", "criteria"], "where"),
    (&["includes", "joins", "join", "with"], "include"),
    (&["columns", "fields"], "select"),
    (&["groupBy"], "group"),
    (&["className", "class", "model", "class_name"], "modelName"),
    (&["if"], "condition"),
    (&["type"], "dataType"),
    (&["default"], "defaultValue"),
    (&["tableName"], "name"),
    (&["max", "maxLength"], "maximum"),
    (&["min", "minLength"], "minimum"),
];

fn check(check: &Check, found: &mut Findings) {
    check.direct_calls().for_each(|bound| refused_or_surplus(check, bound, found));
    let has_names = |call: &Call| call.arguments().any(|argument| !argument.is_positional());
    for call in check.source.calls().filter(has_names).filter(|call| !check.is_expected_to_fail(call.node())) {
        misspelt_argument::of_the_app(check, call, found);
        let wrapped = check.wrapped(call);
        match &wrapped {
            Some((function, wrapper)) => of_wheels(check, call, function, Some(wrapper), found),
            None => {
                if let Some((function, _)) = check.receiver_of_arguments(call) {
                    of_wheels(check, call, function, None, found);
                }
            }
        }
    }
    found.lower_repeats();
}

fn of_wheels(check: &Check, call: Call, function: &ApiFunction, wrapper: Option<&Definition>, found: &mut Findings) {
    let is_dynamic = !call.is_named(&function.name);
    for (name, span) in call.arguments().filter_map(|argument| argument.name().zip(argument.name_span())) {
        if is_read(check, call, function, name)
            || (is_dynamic && is_for_dynamic_method(call, name))
            || wrapper.is_some_and(|wrapper| count_word(wrapper.source.text(), name) > 0)
        {
            continue;
        }
        let is_sure_receiver =
            call.is_on_self() || call.receiver().and_then(|it| check.model_of(it)).is_none_or(|on| on.certain);
        let is_closed = is_closed(function) && is_sure_receiver && check.trusts_api();
        let free = || function.parameters.iter().map(|it| it.name.as_str()).filter(|it| call.named(it).is_none());
        let meant = if is_closed {
            let habit = HABITS.iter().find(|(others, own)| is_one_of(name, others) && free().any(|it| it == *own));
            habit.map(|it| it.1).or(nearest(name, free())).map(String::from)
        } else if function.name == "renderView" && name.eq_ignore_ascii_case("view") {
            free().find(|it| *it == "action").map(String::from)
        } else {
            misspelt_argument::of_wheels(check, call, function, name)
        };
        // `missing-argument` reports a required one that has another name.
        let has_other_finding = || {
            !super::missing_argument::missing(check, call, function).is_empty()
                && check.direct_calls().any(|bound| bound.call == call)
        };
        if (is_closed || meant.is_some()) && !has_other_finding() {
            let effect = if function.scope == ApiScope::View { "" } else { ", and ignores it" };
            let is_sure = is_closed && check.api.complete && wrapper.is_none() && !check.may_hide_function(call.name());
            found
                .add(span, format!("`{}` has no argument `{name}`{effect}.", call.name()))
                .lower_unless(is_sure, Severity::Warning)
                .suggest(name, meant);
        }
    }
}

fn refused_or_surplus(check: &Check, Bound { call, function, .. }: Bound, found: &mut Findings) {
    for (name, span) in call.arguments().filter_map(|argument| argument.name().zip(argument.name_span())) {
        if function.reserved.iter().any(|own| own.eq_ignore_ascii_case(name)) && function.parameter(name).is_none() {
            found
                .add(span, format!("`{}` sets `{name}` itself, and throws when it is given.", call.name()))
                .lower_unless(check.api.complete, Severity::Warning);
        }
    }
    // `flashInsert("Saved")` is not among them: it stores the text under the key 1, and `flashMessages()` shows it.
    let takes_names = is_one_of(&function.name, &["set", "contentFor"]);
    let is_bounded = takes_names || is_one_of(&function.name, &["execute", "flash"]);
    let surplus = call.positional(function.parameters.len()).filter(|_| call.arguments().all(|it| it.is_positional()));
    if let Some(surplus) = surplus.filter(|_| is_bounded) {
        let way_out = if takes_names { " Pass it as `name=value`." } else { "" };
        found
            .add(surplus.span(), format!("`{}` has no parameter in this position.{way_out}", call.name()))
            .lower_unless(check.api.complete, Severity::Warning);
    }
}

fn is_closed(function: &ApiFunction) -> bool {
    let name = function.name.as_str();
    match function.scope {
        ApiScope::TableBuilder => true,
        ApiScope::Migration => !is_one_of(name, &["addRecord", "updateRecord"]),
        ApiScope::Model if is_one_of(name, FINDERS) || name.starts_with("validate") => true,
        ApiScope::Model | ApiScope::Controller | ApiScope::Global => is_one_of(name, CLOSED),
        _ => false,
    }
}

/// In lower case.
struct RouteVariables(std::collections::HashSet<String>);

fn route_variables(snapshot: &wheels::Snapshot) -> RouteVariables {
    RouteVariables(snapshot.routes().all.iter().flat_map(|route| route.variables()).map(str::to_lowercase).collect())
}

/// Many functions hand all their arguments to another, which reads more of them.
fn is_read(check: &Check, call: Call, function: &ApiFunction, name: &str) -> bool {
    let reads = |other| check.api.function(&[function.scope], other).is_some_and(|it| it.parameter(name).is_some());
    let is_in_message = || {
        call.named("message").is_some_and(|it| it.text().to_lowercase().contains(&format!("[{name}]").to_lowercase()))
    };
    let is_route_variable = || check.snapshot.derive("", route_variables).0.contains(&name.to_lowercase());
    function.parameter(name).is_some()
        // The signatures leave out the internal parameters, whose names start with `$`.
        || name.starts_with('$')
        || name.eq_ignore_ascii_case("argumentCollection")
        || match function.scope {
            // Another rule has the renamed pair.
            ApiScope::TableBuilder => {
                reads("column") || is_one_of(name, &["null", "allowNull", "autoIncrement", "unsigned", "afterColumn"])
            }
            ApiScope::Migration if function.name == "addForeignKey" => is_one_of(name, &["onUpdate", "onDelete"]),
            ApiScope::Migration => {
                function.name.ends_with("Column")
                    && (reads("changeColumn") || is_one_of(name, &["null", "allowNull", "size"]))
            }
            ApiScope::Model if is_one_of(&function.name, FINDERS) => {
                reads("findAll") || (function.name.starts_with("delete") && reads("deleteAll"))
            }
            ApiScope::Model if function.name.starts_with("validate") => {
                name.eq_ignore_ascii_case("allowBlank") || is_in_message()
            }
            ApiScope::Model => {
                function.name.eq_ignore_ascii_case("save") && name.eq_ignore_ascii_case("allowExplicitTimestamps")
            }
            _ => Bound { call, function, by_position: true }.builds_url() && is_route_variable(),
        }
}

/// A dynamic finder also takes its values by the names of their properties, and `findOrCreateBy` takes any property.
fn is_for_dynamic_method(call: Call, name: &str) -> bool {
    let takes_it = |(finder, properties): (&str, Vec<&str>)| finder == "findOrCreateBy" || is_one_of(name, &properties);
    is_one_of(name, &["value", "values", "delimiter", "key"]) || Model::finder(call.name()).is_some_and(takes_it)
}
