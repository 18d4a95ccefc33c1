use crate::{
    built_ins::{is_statement, owner_of},
    prelude::*,
};

pub const RULE: Rule = Rule {
    name: "misused-result",
    severity: Severity::Warning,
    doc: "The result of `StructAppend`, `ArraySort` or their like is used as the changed value, though it is only \
          `true`. Or the result of `ListAppend`, `Replace` or their like is dropped, though they change nothing.",
    example: Example {
        within: "action",
        wrong: "options = {page: 1};\noptions = StructAppend(options, params);",
        right: "options = {page: 1};\nStructAppend(options, params);",
    },
    check,
    ..Rule::DEFAULT
};

#[rustfmt::skip]
const CHANGE_IN_PLACE: &[&str] = &[
    "structAppend", "structInsert", "structUpdate", "structDelete", "structClear", "arrayAppend", "arrayPrepend",
    "arrayInsertAt", "arrayDelete", "arrayDeleteAt", "arrayClear", "arraySort", "arraySwap", "arrayResize", "arraySet",
];

#[rustfmt::skip]
const RETURN_A_COPY: &[&str] = &[
    "listAppend", "listPrepend", "listDeleteAt", "listInsertAt", "listSetAt", "listSort", "listRemoveDuplicates",
    "replace", "replaceNoCase", "replaceList", "reReplace", "reReplaceNoCase", "trim", "lCase", "uCase", "dateAdd",
    "arraySlice", "arrayMerge",
];

/// These take nothing but a struct or an array first.
#[rustfmt::skip]
const READ_A_COLLECTION: &[&str] = &[
    "arrayLen", "arrayToList", "arrayIsEmpty", "arrayFind", "arrayContains", "arrayEach", "arrayMap", "arrayFilter",
    "structKeyExists", "structKeyList", "structKeyArray", "structCount", "structIsEmpty",
];

fn check(check: &Check, found: &mut Findings) {
    for call in check.built_in_calls(CHANGE_IN_PLACE).filter(|call| is_taken_for_collection(check, *call)) {
        let name = call.name();
        let message = format!("`{name}` changes its first argument and returns a boolean. Go on with that argument.");
        found.add(call.name_span(), message);
    }
    // In a `try` or a spec, the call may be there to see whether it throws.
    let is_dropped = |call: &Call| is_statement(call.node()) && !check.is_expected_to_fail(call.node());
    for call in check.built_in_calls(RETURN_A_COPY).filter(is_dropped) {
        let message = format!("`{}` changes nothing, and its result is dropped here. Assign it.", call.name());
        found.add(call.name_span(), message);
    }
}

fn is_taken_for_collection(check: &Check, call: Call) -> bool {
    let (Some(parent), Some(changed)) = (call.parent(), call.positional(0)) else { return false };
    let is_literal = matches!(changed.kind(), Kind::Struct | Kind::Array);
    match parent.kind() {
        // Old code assigns the result to a variable that it never reads, as `<cfset>` once required.
        Kind::Assign => parent.child(Role::Target).is_some_and(|target| {
            is_literal || target.text().eq_ignore_ascii_case(changed.text()) || is_read_as_collection(check, target)
        }),
        Kind::Return => {
            let declared = call.enclosing_function().and_then(|function| function.return_type());
            is_literal || declared.is_some_and(|name| is_one_of(&name, &["struct", "array"]))
        }
        _ => needs_collection(call.node()),
    }
}

/// Whether a use that only this assignment reaches needs a struct or an array.
fn is_read_as_collection(check: &Check, target: Node) -> bool {
    let is_set_here =
        |binding: &semantic::Binding| check.owns(&binding.place) && target.span().contains(binding.place.span);
    let is_later_use = |node: &Node| {
        node.kind() == target.kind() && node.key() == target.key() && node.span().start > target.span().end
    };
    owner_of(target).descendants().filter(is_later_use).filter(|node| needs_collection(*node)).any(|node| {
        let bindings = check.bindings(node);
        !bindings.is_empty() && bindings.iter().all(is_set_here)
    })
}

fn needs_collection(value: Node) -> bool {
    let Some(parent) = value.parent() else { return false };
    let is_first_argument = |(call, argument, position): (Call, syntax::Pair, usize)| {
        let takes_one = is_one_of(call.name(), READ_A_COLLECTION) || is_one_of(call.name(), CHANGE_IN_PLACE);
        argument.is("argumentCollection") || (takes_one && position == 0 && call.receiver().is_none())
    };
    match value.role() {
        Role::Receiver => matches!(parent.kind(), Kind::Member | Kind::Index),
        Role::Value if parent.kind() == Kind::Loop => true,
        _ => value.argument_of().is_some_and(is_first_argument),
    }
}
