use wheels::{Resolved, Vendor};

use crate::{
    built_ins::{is_statement, option},
    prelude::*,
};

pub const RULE: Rule = Rule {
    name: "fails-on-adobe",
    severity: Severity::Warning,
    doc: "The code runs on Lucee but not on Adobe ColdFusion. A bare `cfabort;`, a closure as a named argument of \
          `new`, and the types `bool` and `number` are hints unless the app names Adobe's engine. Only then does \
          the rule also report Lucee's own types and functions, what ColdFusion 2025 removed, and the syntax that 2016 lacks.",
    example: Example { within: "action", wrong: "cfabort;", right: "abort;" },
    check,
    ..Rule::DEFAULT
};

/// Each with the name that both engines know. The first two are slips, and the rest are chosen for Lucee on purpose.
const LUCEE_TYPES: [(&str, &str); 9] = [
    ("bool", "boolean"),
    ("number", "numeric"),
    ("int", "numeric"),
    ("long", "numeric"),
    ("double", "numeric"),
    ("decimal", "numeric"),
    ("text", "string"),
    ("datetime", "date"),
    ("object", "any"),
];

const LUCEE_FUNCTIONS: &[&str] = &[
    "echo",
    "dump",
    "systemOutput",
    "ucFirst",
    "nullValue",
    "contractPath",
    "queryColumnData",
    "parseNumber",
    "toNumeric",
    "listCompact",
    "structKeyTranslate",
    "urlEncode",
];

/// Each with its replacement.
const REMOVED_IN_2025: [(&str, &str); 3] =
    [("HTMLEditFormat", "EncodeForHTML"), ("ParameterExists", "IsDefined"), ("GetTemplatePath", "GetBaseTemplatePath")];

fn check(check: &Check, found: &mut Findings) {
    let engines = check.snapshot.engines();
    bare_aborts(check, found);
    closures_in_new(check, found);
    if !engines.includes(Vendor::Adobe) {
        types(check, &LUCEE_TYPES[..2], found);
        found.all.iter_mut().for_each(|finding| finding.severity = Severity::Hint);
        return;
    }
    types(check, &LUCEE_TYPES, found);
    for call in check.built_in_calls(LUCEE_FUNCTIONS) {
        found.add(call.name_span(), format!("Only Lucee has `{}`. Adobe ColdFusion throws here.", call.name()));
    }
    if engines.majors_of(Vendor::Adobe).any(|major| major >= 2025) {
        removed_in_2025(check, found);
    }
    if engines.majors_of(Vendor::Adobe).any(|major| major <= 2016) {
        signs_in_tags(check, found);
        missing_semicolons(check, found);
    }
    found.all.retain(|finding| !is_chosen_by_engine(check.source.node_at(finding.span.start as usize)));
}

/// Whether a condition around the code looks at the scope `server`, as in `StructKeyExists(server, "lucee")`.
fn is_chosen_by_engine(node: Node) -> bool {
    let conditions = node.ancestors().filter_map(|outer| outer.child(Role::Condition));
    conditions.flat_map(Node::descendants).any(|part| part.is_identifier("server"))
}

fn bare_aborts(check: &Check, found: &mut Findings) {
    let is_bare = |node: &Node| node.text().trim_end_matches([';', ' ']).eq_ignore_ascii_case("cfabort");
    let candidates = check.source.nodes_of(Kind::Tag).chain(check.source.nodes_of(Kind::Identifier));
    for node in candidates.filter(|node| node.span().range().len() >= "cfabort".len() && is_bare(node)) {
        if is_statement(node) {
            let word = Span { end: node.span().start + "cfabort".len() as u32, ..node.span() };
            found
                .add(word, "Adobe ColdFusion takes a bare `cfabort` for a variable. Write `abort`.")
                .fix(Fix::safe("Write `abort`").replace(word, "abort"));
        }
    }
}

fn closures_in_new(check: &Check, found: &mut Findings) {
    let arguments = check.source.nodes_of(Kind::New).flat_map(Node::arguments);
    for name in arguments.filter(|it| it.value().kind() == Kind::Closure).filter_map(|it| it.name_span()) {
        found.add(name, "Adobe ColdFusion cannot compile a closure here. Put it in a variable first.");
    }
}

fn types(check: &Check, refused: &[(&str, &str)], found: &mut Findings) {
    let of_parameters = check.source.nodes_of(Kind::Parameter).filter_map(|it| it.attribute("type"));
    let of_results = check.source.nodes_of(Kind::Function).filter_map(|it| it.attribute("returntype"));
    for span in of_parameters.chain(of_results).map(content_span) {
        let name = span.of(check.source.text());
        let Some((_, meant)) = refused.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) else { continue };
        if check.snapshot.resolve_component(&check.source.path, name) == Resolved::Missing {
            found
                .add(span, format!("Adobe ColdFusion takes `{name}` for the name of a component. Write `{meant}`."))
                .fix(Fix::likely(format!("Write `{meant}`")).replace(span, *meant));
        }
    }
}

fn removed_in_2025(check: &Check, found: &mut Findings) {
    for (name, meant) in REMOVED_IN_2025 {
        for call in check.built_in_calls(&[name]) {
            found.add(call.name_span(), format!("Adobe ColdFusion 2025 removed `{name}`. Use `{meant}`."));
        }
    }
    for text in check.built_in_tags(&["header"]).filter_map(|header| option(header, "statusText")?.parent()) {
        found.add(text.name_span(), "Adobe ColdFusion 2025 removed `statusText`. Give only `statusCode`.");
    }
}

fn signs_in_tags(check: &Check, found: &mut Findings) {
    for comparison in check.source.nodes_of(Kind::Binary).filter(|it| matches!(it.name(), "==" | "!=")) {
        let condition = comparison.self_and_ancestors().find(|outer| outer.role() == Role::Condition);
        if condition.and_then(Node::parent).is_some_and(|outer| outer.text().starts_with('<')) {
            let (sign, meant) = (comparison.name(), if comparison.name() == "==" { "EQ" } else { "NEQ" });
            let message = format!("Adobe ColdFusion 2016 does not read `{sign}` in a tag. Write `{meant}`.");
            found.add(comparison.name_span(), message);
        }
    }
}

fn missing_semicolons(check: &Check, found: &mut Findings) {
    let statements = [Kind::Assign, Kind::Call, Kind::Return].into_iter().flat_map(|kind| check.source.nodes_of(kind));
    for statement in statements.filter(|node| is_statement(*node) && !node.text().ends_with([';', '>'])) {
        let end = statement.span().end;
        let next = check.source.text()[end as usize..].trim_start();
        if next.starts_with(|letter: char| letter.is_alphabetic() || letter == '}') || next.starts_with("//") {
            found
                .add(statement.name_span(), "Adobe ColdFusion 2016 needs a semicolon after this statement.")
                .fix(Fix::likely("Add the semicolon").insert(end, ";"));
        }
    }
}
