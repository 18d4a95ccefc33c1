use semantic::Callee;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "mixed-arguments",
    doc: "A call has both positional and named arguments. CFML allows one style per call, and throws when it gets there.",
    example: Example {
        within: "model",
        wrong: r#"belongsTo("post", joinType="outer");"#,
        right: r#"belongsTo(name="post", joinType="outer");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for node in check.source.root().descendants().filter(|node| matches!(node.kind(), Kind::Call | Kind::New)) {
        let is_plain = |argument: &syntax::Pair| argument.is_positional() && argument.value().kind() != Kind::Unknown;
        let Some(first) = node.arguments().find(is_plain) else { continue };
        if node.arguments().all(|argument| argument.is_positional()) || check.is_expected_to_fail(node) {
            continue;
        }
        let parameters = parameters(check, node);
        let mut fix = Some(Fix::safe("Name every argument"));
        let mut has_named = false;
        for (position, argument) in node.arguments().enumerate() {
            has_named |= !argument.is_positional();
            if argument.is_positional() {
                let name = parameters.get(position).filter(|name| !node.arguments().any(|other| other.is(name)));
                // After a named argument, a position no longer says which parameter was meant.
                let fix_so_far = fix.map(|fix| Fix { safe: fix.safe && !has_named, ..fix });
                fix = fix_so_far
                    .zip(name)
                    .map(|(fix, name)| fix.insert(start_of(node, argument.span()), format!("{name}=")));
            }
        }
        let way_out = match node.arguments().position(|argument| argument == first).and_then(|at| parameters.get(at)) {
            Some(name) if fix.is_some() => format!("Name them all, starting with `{name}=`."),
            _ => "Name them all, or none.".into(),
        };
        found.add(node.name_span(), format!("This call mixes positional and named arguments. {way_out}")).fix(fix);
    }
}

/// Parentheses and needless hashes around an argument are no part of its node.
fn start_of(call: Node, argument: Span) -> u32 {
    let before = &call.file().text()[..argument.start as usize];
    let opening = before.trim_end_matches(|c: char| c.is_whitespace() || c == '(' || c == '#');
    let gap = &before[opening.len()..];
    let is_first = opening.len() <= call.name_span().end as usize;
    let own = if is_first { gap.split_once('(').map_or("", |(_, rest)| rest) } else { gap };
    argument.start - own.trim_start().len() as u32
}

/// `findOrCreateBy` would store an argument `value` as a property.
fn takes_value(call: Call) -> bool {
    wheels::Model::finder(call.name()).is_some_and(|(form, _)| is_one_of(form, &["findOneBy", "findAllBy"]))
}

fn parameters(check: &Check, node: Node) -> Vec<String> {
    let Some(call) = node.as_call() else { return Vec::new() };
    let of = |function: &wheels::ApiFunction| function.parameters.iter().map(|it| it.name.clone()).collect();
    match check.callee(call) {
        Callee::App(definition) => definition.function().parameters().map(|it| it.name().to_owned()).collect(),
        Callee::Framework(function) => of(function),
        Callee::Finder(..) | Callee::Dynamic(..) if takes_value(call) => vec!["value".into()],
        _ if call.receiver().is_none() => {
            let built_in = lucee::Reference::embedded().function(call.name());
            built_in.into_iter().flat_map(|function| &function.arguments).map(|it| it.name.clone()).collect()
        }
        _ => Vec::new(),
    }
}
