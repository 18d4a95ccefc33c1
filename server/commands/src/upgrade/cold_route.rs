//! Turns the routes of the ColdRoute plugin into those of `mapper()`, which Wheels 2 made from it.

use std::ops::Range;

use project::text::{TextEdit, indentation};
use syntax::{Call, Pair, is_one_of};
use wheels::Source;

use super::review::Review;

const VERBS: &[&str] = &["get", "post", "put", "patch", "delete"];
/// A route of ColdRoute that names no verb takes any. These are the two that pages send.
const USUAL_VERBS: &str = "get,post";

pub fn edits(source: &Source, review: &mut Review) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    for start in source.calls().filter(|call| call.is_named("drawRoutes")) {
        let line = source.place(start.name_span()).line;
        edits.push(TextEdit { range: start.name_span().range(), text: "mapper".into() });
        let reason = "These were the ColdRoute plugin's routes, which are not compared with the new ones. Those without a \
                      verb also took PUT and DELETE, and `root` took POST. Add what your clients rely on.";
        review.look(&source.path, line, reason);
        let chain: Vec<_> = std::iter::successors(start.next_in_chain(), |call| call.next_in_chain()).collect();
        if !chain.last().is_some_and(|last| last.is_named("end")) {
            let reason = "These routes go on in other statements. There, write `get` and `post` for `match`, and `package` \
                          for `module`.";
            review.must(&source.path, line, reason);
        }
        for call in chain {
            match converted(call) {
                Some(edits_of_call) => edits.extend(edits_of_call),
                None => {
                    let written = &source.text()[after_dot(call)];
                    review.must(
                        &source.path,
                        line,
                        format!("`{written}` is ColdRoute's. Write it as `mapper()` takes it."),
                    );
                }
            }
        }
    }
    edits
}

fn after_dot(call: Call) -> Range<usize> {
    call.name_span().start as usize..call.span().end as usize
}

/// `None` if the source does not show enough.
fn converted(call: Call) -> Option<Vec<TextEdit>> {
    let whole = |text| Some(vec![TextEdit { range: after_dot(call), text }]);
    if call.has_hidden_arguments() {
        return None;
    }
    match call.name().to_lowercase().as_str() {
        "match" => whole(one_call_for_each_verb(call)?),
        "wildcard" => {
            let action = call.argument("action", 0).map(|action| format!(", action={}", action.text()));
            whole(format!(
                "wildcard(method=\"{USUAL_VERBS}\", mapKey=true, mapFormat=true{})",
                action.unwrap_or_default()
            ))
        }
        "namespace" if call.arguments().count() == 1 => Some(module_renamed(call, "name")),
        "namespace" => None,
        "constraints" => Some(Vec::new()),
        _ => Some(module_renamed(call, "package")),
    }
}

fn module_renamed(call: Call, name: &str) -> Vec<TextEdit> {
    let modules = call.arguments().filter(|argument| argument.is("module")).filter_map(Pair::name_span);
    modules.map(|module| TextEdit { range: module.range(), text: name.into() }).collect()
}

fn one_call_for_each_verb(call: Call) -> Option<String> {
    // Only `name`, `pattern` and `to` have the same places in both.
    if call.positional(3).is_some() {
        return None;
    }
    let is_verbs = |argument: &Pair| argument.is("method") || argument.is("methods");
    let verbs = match call.arguments().find(is_verbs) {
        Some(given) => given.value().constant()?.to_lowercase(),
        None => USUAL_VERBS.into(),
    };
    let text_of = |argument: Pair| match argument.is("module") {
        true => format!("package={}", argument.value().text()),
        false => argument.span().of(call.file().text()).to_owned(),
    };
    let arguments = call.arguments().filter(|it| !is_verbs(it)).map(text_of).collect::<Vec<_>>().join(", ");
    let calls =
        verbs.split(',').map(str::trim).map(|verb| is_one_of(verb, VERBS).then(|| format!("{verb}({arguments})")));
    let indent = indentation(call.file().text(), call.name_span().start as usize);
    Some(calls.collect::<Option<Vec<_>>>()?.join(&format!("\n{indent}.")))
}
