use semantic::{Hazard, Sink, computed_parts};

use super::encoder::Encoders;
use crate::{finding::Finding, prelude::*};

pub const RULE: Rule = Rule {
    name: "unescaped-output",
    severity: Severity::Warning,
    doc: "A view or `renderText` prints a request value or a text column without encoding it. Markup in it then runs \
          in the reader's browser. So does a flash message inside a script. Keys, enums and values that the code has \
          checked are left alone, and so are templates for other formats and for mail in plain text.",
    example: Example {
        within: "view",
        wrong: "<cfoutput><h1>#post.title#</h1></cfoutput>",
        right: "<cfoutput><h1>#EncodeForHTML(post.title)#</h1></cfoutput>",
    },
    check,
    weakness: Some(Weakness { cwe: 79, score: 6.1 }),
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if check.kind == FileKind::Test || !(check.runs_in_controller() || check.kind == FileKind::Event) {
        return;
    }
    let mut encoders = Encoders::of(check.source.text());
    let mut sinks = check.sinks(Hazard::Markup);
    sinks.sort_by_key(|sink| sink.value.id());
    let first = found.all.len();
    for sink in sinks {
        for part in printed_parts(sink.value) {
            let taint = check.taint(part, Hazard::Markup);
            if (taint.is_none() && !is_flash(part)) || sets_content_type(sink) {
                continue;
            }
            let encoder = if check.is_template() { encoders.at(part.span().start as usize) } else { "EncodeForHTML" };
            match taint {
                // What a controller renders by hand is more often data than a page.
                Some(taint) if taint.is_stored && !check.is_template() && sink.value.unquoted() == part => {}
                Some(taint) => {
                    let what = if taint.is_stored { "is stored text" } else { "comes from the request" };
                    let message = format!("`{}` {what}, and is printed without `{encoder}`.", taint.source);
                    wrap(found.add(part.span(), message), part, encoder).trace(taint);
                }
                None if encoder == "EncodeForJavaScript" => {
                    let message = format!("A quote in this message ends the script's string. Use `{encoder}`.");
                    wrap(found.add(part.span(), message), part, encoder);
                }
                None => {}
            }
        }
    }
    if found.all.len() > first && check.is_template() && !is_html(check) {
        found.all.truncate(first);
    }
}

/// The values that reach the page as they are.
fn printed_parts(value: Node<'_>) -> Vec<Node<'_>> {
    match value.kind() {
        Kind::Concat | Kind::String => {
            computed_parts(value, Hazard::Markup).into_iter().flat_map(printed_parts).collect()
        }
        Kind::Ternary => {
            [Role::Then, Role::Else].into_iter().filter_map(|role| value.child(role)).flat_map(printed_parts).collect()
        }
        _ => vec![value],
    }
}

fn wrap<'f>(finding: &'f mut Finding, value: Node, encoder: &str) -> &'f mut Finding {
    let fix = Fix::likely(format!("Wrap in `{encoder}`"));
    finding.fix(fix.insert(value.span().start, format!("{encoder}(")).insert(value.span().end, ")"))
}

fn is_flash(value: Node) -> bool {
    value.as_call().is_some_and(|call| call.is_on_self() && call.is_named("flash"))
}

/// Wheels knows the template of another format by its name, as in `index.json.cfm`.
fn is_html(check: &Check) -> bool {
    let file = check.source.path.rsplit('/').next().unwrap_or_default();
    let has_format = file.split('.').nth(2).is_some() && !file.split('.').any(|part| is_one_of(part, &["html"]));
    let has_tags = || check.source.nodes_of(Kind::Text).any(|text| text.text().contains("</"));
    !has_format && (has_tags() || !check.is_mailed())
}

/// Whether the function or template tells the browser that what it sends is no page.
fn sets_content_type(sink: Sink) -> bool {
    let around = sink.taker.enclosing_function().map_or(sink.taker.file().root(), |function| function.node());
    let tags = sink.taker.file().nodes_of(Kind::Tag).filter(|tag| around.span().contains(tag.span()));
    let type_of = |tag: Node<'_>| match tag.attribute("name").and_then(Node::constant) {
        _ if tag.is_named("content") => tag.attribute("type").map(|value| value.text().to_lowercase()),
        Some(name) if name.eq_ignore_ascii_case("content-type") => {
            tag.attribute("value").map(|it| it.text().to_lowercase())
        }
        _ => None,
    };
    tags.filter_map(type_of).any(|content_type| !content_type.contains("text/html"))
}
