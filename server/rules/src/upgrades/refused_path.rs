use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "refused-path",
    doc: "Wheels 4 throws when the name of a partial, a template or a layout has `..` or a backslash in it, and when \
          that of a file to send has `..`.",
    example: Example {
        within: "view",
        wrong: r#"<cfoutput>#includePartial("../posts/form")#</cfoutput>"#,
        right: r#"<cfoutput>#includePartial("/posts/form")#</cfoutput>"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V4]),
    check,
    ..Rule::DEFAULT
};

/// Each function with its arguments that name a template, the first of which may be given by position.
const TEMPLATES: [(&str, &[&str]); 8] = [
    ("includePartial", &["partial", "layout"]),
    ("renderPartial", &["partial", "layout"]),
    ("includeLayout", &["name"]),
    ("usesLayout", &["template", "ajax"]),
    ("sendEmail", &["template", "templates", "layout", "layouts"]),
    ("renderView", &["controller", "template", "layout"]),
    ("renderPage", &["controller", "template", "layout"]),
    ("renderWith", &["data", "template", "layout"]),
];

fn check(check: &Check, found: &mut Findings) {
    for (function, names) in TEMPLATES {
        for call in check.framework_calls(&[function]) {
            for value in values(call, names).filter(|value| has_text(*value, &["..", "\\"])) {
                let message = "Wheels 4 refuses this name. Write it from the views' folder, as in `/posts/form`.";
                found.add(value.span(), message).fix(from_views_folder(check, value));
            }
        }
    }
    for call in check.framework_calls(&["sendFile"]) {
        for value in values(call, &["file", "directory"]).filter(|value| has_text(*value, &[".."])) {
            found.add(
                value.span(),
                "Wheels 4 refuses a path with `..`. Pass the whole path of the folder as `directory`.",
            );
        }
    }
}

fn values<'a>(call: Call<'a>, names: &[&str]) -> impl Iterator<Item = Node<'a>> {
    call.positional(0).into_iter().chain(names.iter().filter_map(move |name| call.named(name)))
}

fn has_text(value: Node, texts: &[&str]) -> bool {
    let pieces = if value.kind() == Kind::Concat { value.children().collect() } else { vec![value] };
    let has_any = |string: syntax::Str| texts.iter().any(|text| string.raw_content().contains(text));
    pieces.into_iter().filter_map(Node::as_str).any(has_any)
}

/// Such a name starts in the folder of the request's controller, which one `..` leaves unless it is in a package.
fn from_views_folder(check: &Check, value: Node) -> Option<Fix> {
    let string = value.as_str()?;
    let rest = string.raw_content().strip_prefix("../").filter(|rest| !rest.contains("..") && !rest.contains('\\'))?;
    let has_packages = check.snapshot.controller_names().iter().any(|name| name.contains('.'));
    Some(Fix::safe_if(!has_packages, format!("Write `/{rest}`")).replace(string.content_span(), format!("/{rest}")))
}
