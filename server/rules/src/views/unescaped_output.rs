use semantic::{Mention, Target};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unescaped-output",
    severity: Severity::Warning,
    doc: "A view prints a text column or a request value without encoding it, so markup in it runs in the reader's \
          browser. Enums, keys and columns with `html` in their name are left alone.",
    example: Example {
        within: "view",
        wrong: "<cfoutput><h1>#post.title#</h1></cfoutput>",
        right: "<cfoutput><h1>#EncodeForHTML(post.title)#</h1></cfoutput>",
    },
    check,
    ..Rule::DEFAULT
};

/// Functions whose result still holds the markup that they were given.
const KEEP_MARKUP: &[&str] = &["trim", "lCase", "uCase", "left", "right", "mid", "paragraphFormat"];

fn check<'a>(check: &Check<'a>, found: &mut Findings) {
    // Other formats have two dots in their name, and mail may be plain text.
    let file = check.source.path.rsplit('/').next().unwrap_or_default().to_lowercase();
    if !check.is_template() || file.matches('.').count() > 1 || file.contains("plain") || !is_markup(check) {
        return;
    }
    let is_handled = |outer: Node| {
        outer.kind() == Kind::String
            || is_one_of(outer.name(), &["query", "savecontent"])
            || outer.attribute("encodefor").is_some()
    };
    let printed = |node: Node<'a>| match node.as_call() {
        Some(call) if call.receiver().is_none() && is_one_of(call.name(), &["writeOutput", "echo"]) => {
            call.positional(0).filter(|_| call.arguments().count() == 1)
        }
        _ => node.child(Role::Value).filter(|_| node.kind() == Kind::Output),
    };
    let outputs = check.source.root().descendants().filter_map(|node| Some((node, printed(node)?)));
    for printed in outputs.filter(|(node, _)| !node.ancestors().any(is_handled)).flat_map(|(_, value)| parts(value)) {
        let mut value = printed;
        while let Some(inner) = value
            .as_call()
            .filter(|call| is_one_of(call.name(), KEEP_MARKUP) && !is_initial(*call))
            .and_then(|it| it.positional(0))
        {
            value = inner;
        }
        let is_routing = is_one_of(value.name(), &["controller", "action", "route", "format"])
            || value.name().to_lowercase().ends_with("key");
        let what = match value.path().as_deref() {
            Some([scope, _, ..])
                if is_one_of(scope, &["params", "url", "form"]) && !is_routing && !is_set_by_app(check, value) =>
            {
                "comes from the request"
            }
            Some(_) if check.mentions_of(value).iter().any(|mention| is_free_text(check, mention)) => "is stored text",
            _ => continue,
        };
        // A fallback must stay inside the call, or a missing value would throw.
        let span = printed.parent().filter(|parent| parent.is_named("?:")).unwrap_or(printed).span();
        let encoder = super::encoder::after(&check.source.text()[..span.start as usize]);
        let fix =
            Fix::likely(format!("Wrap in `{encoder}`")).insert(span.start, format!("{encoder}(")).insert(span.end, ")");
        found.add(value.span(), format!("`{}` {what}, and is printed without `{encoder}`.", value.text())).fix(fix);
    }
}

/// The values that reach the page as they are.
fn parts(value: Node<'_>) -> Vec<Node<'_>> {
    match value.kind() {
        Kind::Concat | Kind::String | Kind::Output => value.children().flat_map(parts).collect(),
        Kind::Ternary => {
            [Role::Then, Role::Else].into_iter().filter_map(|role| value.child(role)).flat_map(parts).collect()
        }
        Kind::Binary if value.is_named("?:") => vec![value.child(Role::Left).unwrap_or(value)],
        _ => vec![value],
    }
}

/// One letter holds no markup.
fn is_initial(call: Call) -> bool {
    call.is_named("left") && call.positional(1).is_some_and(|count| count.text() == "1")
}

fn is_markup(check: &Check) -> bool {
    check.source.root().descendants().any(|node| node.kind() == Kind::Text && node.text().contains('<'))
}

/// Whether the controller gives the parameter a value of its own, which it may have checked.
fn is_set_by_app(check: &Check, value: Node) -> bool {
    use crate::usage::{Usage, Use};
    let lineage = &check.controller().class.lineage;
    lineage.iter().any(|path| Usage::of(check.snapshot, path).has(value.name(), &[Use::Assigned]))
}

fn is_free_text(check: &Check, mention: &Mention) -> bool {
    let is_column = matches!(mention.target, Target::Column { .. });
    let Some((model, property)) = is_column.then(|| mention.property(check.snapshot)).flatten() else { return false };
    let name = &property.name;
    let is_restricted = model.enums.iter().any(|declared| declared.property.is(name))
        || model
            .validations
            .iter()
            .any(|it| it.property.is(name) && is_one_of(it.kind, &["validatesInclusionOf", "validatesNumericalityOf"]));
    let is_key = name.ends_with("Id") || ["_id", "uuid"].iter().any(|end| name.to_lowercase().ends_with(end));
    property.column.as_ref().is_some_and(|column| is_one_of(&column.kind, &["string", "text"]) && !column.primary_key)
        && !is_restricted
        && !is_key
        && !name.to_lowercase().contains("html")
}
