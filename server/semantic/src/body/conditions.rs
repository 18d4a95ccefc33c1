//! What a condition tells about the variables in it.

use syntax::{Call, Kind, Node, NodeId, Role, is_one_of};

use super::{
    Key, VariablePath,
    frames::Frames,
    paths::{Segments, key_of},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Exists,
    Absent,
    /// It is a number, a date, one of a list, or of some other form that the visitor cannot choose freely.
    Restricted,
    /// Its start or its content was looked at, as is done with a URL or a path.
    Inspected,
    Object,
    NoObject,
    /// This call of some other function took it, and held or returned.
    Passed(NodeId),
}

pub(super) type Facts = Vec<(VariablePath, Test)>;

/// The types of `IsValid` and `param` that leave room for quotes or markup.
const FREE_TYPES: &[&str] = &["any", "string", "email", "url", "struct", "array", "query", "binary", "xml", "json"];

impl Test {
    /// Whether a value of this declared type is [`Test::Restricted`].
    pub fn restricts(type_name: &str) -> bool {
        !type_name.is_empty() && !is_one_of(type_name, FREE_TYPES)
    }
}

pub(super) fn is_and(node: Node) -> bool {
    node.kind() == Kind::Binary && is_one_of(node.name(), &["&&", "and"])
}

pub(super) fn is_or(node: Node) -> bool {
    node.kind() == Kind::Binary && is_one_of(node.name(), &["||", "or"])
}

/// The `a`, `b` and `c` of `a && b && c`, or of the same with `||`.
pub(super) fn operands(chain: Node) -> Vec<Node> {
    let is_link = if is_and(chain) { is_and } else { is_or };
    let (mut operands, mut left) = (Vec::new(), Some(chain));
    while let Some(link) = left.filter(|node| is_link(*node)) {
        operands.extend(link.child(Role::Right));
        left = link.child(Role::Left);
    }
    operands.extend(left);
    operands.reverse();
    operands
}

/// What is known once the condition has come out as `holds`.
pub(super) fn facts(condition: Node, holds: bool, frames: &Frames) -> Facts {
    let fact = |node: Node, test| path_of(node, frames).map(|path| (path, test));
    match condition.kind() {
        Kind::Unary if is_one_of(condition.name(), &["!", "not"]) => {
            condition.child(Role::Value).map_or_else(Vec::new, |inner| facts(inner, !holds, frames))
        }
        Kind::Binary if is_and(condition) || is_or(condition) => {
            let each = operands(condition).into_iter().map(|operand| facts(operand, holds, frames));
            if is_and(condition) == holds { each.flatten().collect() } else { each.reduce(common).unwrap_or_default() }
        }
        Kind::Binary => compared(condition, holds, frames).unwrap_or_default(),
        Kind::Call => condition.as_call().and_then(|call| asked(call, holds, frames)).unwrap_or_default(),
        // Text that is no boolean throws here.
        _ => {
            let named = named_test(condition).map(|test| facts(test, holds, frames));
            fact(condition, Test::Restricted).into_iter().chain(named.into_iter().flatten()).collect()
        }
    }
}

/// The test that `isPlain` stands for in `isPlain = ReFind(...); if (isPlain)`. Only a few assignments to other
/// variables may stand between the two, so that what was tested is still the same.
fn named_test(flag: Node) -> Option<Node> {
    let whole = flag
        .self_and_ancestors()
        .find(|node| !node.parent().is_some_and(|parent| matches!(parent.kind(), Kind::Unary | Kind::Binary)))?;
    let is_variable = matches!(flag.kind(), Kind::Identifier | Kind::Member);
    let statement = whole.ancestors().find(|node| node.is_statement())?;
    if !is_variable || whole.role() != Role::Condition || statement.kind() == Kind::Loop {
        return None;
    }
    let earlier = std::iter::successors(statement.previous_sibling(), |node| node.previous_sibling());
    let mut assigned = Vec::new();
    for assignment in earlier.take(4).take_while(|node| node.kind() == Kind::Assign && node.is_named("=")) {
        let (target, test) = (assignment.child(Role::Target)?, assignment.child(Role::Value)?);
        assigned.push(target.name());
        if target.text().eq_ignore_ascii_case(flag.text()) {
            let is_outdated = test.descendants().any(|node| is_one_of(node.name(), &assigned));
            return (!is_outdated).then_some(test);
        }
    }
    None
}

/// The variables whose text the condition searches or takes the start of, however it comes out.
pub(super) fn inspected(condition: Node, frames: &Frames) -> Facts {
    const INSPECTIONS: &[&str] = &["left", "find", "findNoCase", "reFind", "reFindNoCase", "startsWith", "contains"];
    let inspects =
        |node: &Node| matches!(node.kind(), Kind::Call | Kind::Binary) && is_one_of(node.name(), INSPECTIONS);
    let inspections = std::iter::once(condition).chain(condition.descendants()).filter(inspects);
    let paths = inspections.flat_map(Node::children).filter_map(|operand| path_of(operand, frames));
    paths.map(|path| (path, Test::Inspected)).collect()
}

fn path_of(node: Node, frames: &Frames) -> Option<VariablePath> {
    // What holds for the trimmed text holds for the text, as far as quotes and markup go.
    let is_tidied = node.kind() == Kind::Call && is_one_of(node.name(), &["trim", "lCase", "uCase"]);
    let node = if is_tidied { node.children().next()? } else { node };
    let path = Segments::of(node.unquoted())?.resolve(frames)?.path()?;
    Some(path).filter(|path| !path.keys.contains(&Key::Any))
}

/// What is known whichever of two sets of facts holds.
fn common(one: Facts, other: Facts) -> Facts {
    let is_harmless = |test| matches!(test, Test::Absent | Test::Restricted | Test::Passed(_));
    let shared = |(path, test): (VariablePath, Test)| {
        let mut others = other.iter().filter(|(own, _)| (own.variable, own.keys) == (path.variable, path.keys));
        others.find_map(|&(_, other)| match other == test {
            true => Some((path, test)),
            false => (is_harmless(test) && is_harmless(other)).then_some((path, Test::Restricted)),
        })
    };
    one.into_iter().filter_map(shared).collect()
}

fn compared(comparison: Node, holds: bool, frames: &Frames) -> Option<Facts> {
    let (left, right) = (comparison.child(Role::Left)?, comparison.child(Role::Right)?);
    let is_literal = |node: Node| matches!(node.kind(), Kind::String | Kind::Number | Kind::Boolean);
    let (tested, literal) = if is_literal(right) { (left, right) } else { (right, left) };
    let is_equal = match comparison.name() {
        _ if !is_literal(literal) || literal.children().next().is_some() => return None,
        sign if is_one_of(sign, &["==", "===", "eq", "is", "equal"]) => holds,
        sign if is_one_of(sign, &["!=", "!==", "<>", "neq", "is not", "not equal"]) => !holds,
        sign if is_one_of(sign, &[">", "gt"]) && right.text() == "0" && tested.kind() == Kind::Call => !holds,
        _ => return None,
    };
    match path_of(tested, frames) {
        Some(path) if is_equal && literal.boolean() == Some(false) => {
            Some(vec![(path, Test::Restricted), (path, Test::NoObject)])
        }
        Some(path) => is_equal.then(|| vec![(path, Test::Restricted)]),
        // `Len(x) == 1` says nothing of the kind that `Len(x) == 0` does.
        None if literal.kind() == Kind::Number && literal.text() != "0" => None,
        None => asked(tested.as_call()?, literal.boolean()? == is_equal, frames),
    }
}

fn asked(call: Call, holds: bool, frames: &Frames) -> Option<Facts> {
    let is = |names: &[&str]| is_one_of(call.name(), names);
    let operand = |position| call.receiver().into_iter().chain(call.arguments().map(|own| own.value())).nth(position);
    let path = |position| path_of(operand(position)?, frames);
    let exists = |holds| if holds { Test::Exists } else { Test::Absent };
    let object = |holds| if holds { Test::Object } else { Test::NoObject };
    let restricted = |position| Some(vec![(path(position).filter(|_| holds)?, Test::Restricted)]);
    if is(&["structKeyExists", "keyExists"]) {
        let (key, span) = key_of(operand(1)?);
        if key == Key::Any {
            return restricted(1);
        }
        let path = Segments::of(operand(0)?.unquoted())?.with(key, span)?.resolve(frames)?.path()?;
        Some(vec![(path, exists(holds))])
    } else if is(&["isDefined"]) {
        let name = operand(0).filter(|name| name.kind() == Kind::String)?;
        Some(vec![(Segments::named_by(name)?.resolve(frames)?.path()?, exists(holds))])
    } else if is(&["isNull"]) {
        Some(vec![(path(0)?, exists(!holds))])
    } else if is(&["isObject", "isStruct", "isInstanceOf"]) {
        Some(vec![(path(0)?, object(holds))])
    } else if is(&["isSimpleValue"]) {
        Some(vec![(path(0)?, object(!holds))])
    } else if is(&["isBoolean"]) {
        Some([(path(0)?, object(!holds))].into_iter().chain(restricted(0).into_iter().flatten()).collect())
    } else if is(&["isNumeric", "isDate", "isNumericDate", "lsIsNumeric", "lsIsDate"]) {
        restricted(0)
    } else if is(&["isValid"]) {
        restricted(1).filter(|_| operand(0).and_then(Node::constant).is_some_and(|name| Test::restricts(&name)))
    } else if is(MEMBERSHIP) || (is(&["find", "findNoCase", "contains"]) && call.receiver().is_some()) {
        restricted(1)
    } else if is(&["reFind", "reFindNoCase"]) {
        let (pattern, text) = if call.receiver().is_some() { (1, 0) } else { (0, 1) };
        let is_restricted = matches_harmless_text(&operand(pattern)?.constant()?, holds);
        Some(vec![(path(text).filter(|_| is_restricted)?, Test::Restricted)])
    } else if is(&["len", "isEmpty"]) {
        Some(vec![(path(0).filter(|_| holds == call.is_named("isEmpty"))?, Test::Restricted)])
    } else {
        holds.then(|| passed(call, frames))
    }
}

const MEMBERSHIP: &[&str] =
    &["listFind", "listFindNoCase", "arrayFind", "arrayFindNoCase", "arrayContains", "arrayContainsNoCase"];

/// A pattern that covers the whole text restricts it by matching. One that looks for a stray character, by failing.
fn matches_harmless_text(pattern: &str, holds: bool) -> bool {
    let takes_anything = [".*", ".+"].iter().any(|wildcard| pattern.contains(wildcard));
    match holds {
        true => pattern.starts_with('^') && pattern.ends_with('$') && !takes_anything,
        false => pattern.starts_with("[^") || pattern.starts_with("\\W") || pattern.starts_with("\\D"),
    }
}

/// The variables that are handed to a function of the app, which may check them.
pub(super) fn passed(call: Call, frames: &Frames) -> Facts {
    let paths = call.arguments().filter_map(|argument| path_of(argument.value(), frames));
    let facts: Facts = paths.map(|path| (path, Test::Passed(call.id()))).collect();
    let is_built_in = || call.receiver().is_none() && lucee::is_built_in(call.name());
    if facts.is_empty() || is_built_in() { Vec::new() } else { facts }
}
