use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unevaluated-expression",
    severity: Severity::Warning,
    doc: "A view has `#expression#` outside `<cfoutput>`, so the page shows it as it is written. \
          Text in HTML comments, `<code>` and `<pre>` is left alone.",
    example: Example {
        within: "view",
        wrong: "<h1>#posts.recordCount# posts</h1>",
        right: "<h1><cfoutput>#posts.recordCount#</cfoutput> posts</h1>",
    },
    check,
    ..Rule::DEFAULT
};

/// An expression can hold strings with hashes of their own. This many are passed over in search of its end.
const INNER_HASHES: usize = 9;

fn check(check: &Check, found: &mut Findings) {
    for node in plain_texts_with_hash(check) {
        let (text, start) = (node.text(), node.span().start as usize);
        let mut next = 0;
        while let Some(open) = text[next..].find('#').map(|at| next + at) {
            next = open + 1;
            let Some(length) = expression_length(&text[next..]).filter(|_| !text[..open].ends_with(['#', '&'])) else {
                continue;
            };
            next += length + 1;
            if !is_quoted(&check.source.text()[..start + open]) {
                let span = Span::new(start + open, start + next);
                let message = "This is outside `<cfoutput>`, so the page shows it as it is written.";
                found.add(span, message).fix(print(check, span));
            }
        }
    }
}

/// The page's text outside `<cfoutput>` and its like, where it has a `#`.
pub(super) fn plain_texts_with_hash<'a>(check: &Check<'a>) -> impl Iterator<Item = Node<'a>> {
    let is_evaluated =
        |outer: Node| outer.kind() == Kind::Function || is_one_of(outer.name(), &["output", "mail", "query"]);
    let texts = check.is_template().then(|| check.source.nodes_of(Kind::Text)).into_iter().flatten();
    texts.filter(move |node| node.text().contains('#') && !node.ancestors().any(is_evaluated))
}

/// Wheels' helpers that give markup and have no argument `encode` to show it.
const GIVE_MARKUP: &[&str] = &[
    "includeContent",
    "includePartial",
    "includeLayout",
    "contentForLayout",
    "renderPartial",
    "renderView",
    "authenticityTokenField",
    "csrfMetaTags",
    "endFormTag",
    "vitePreloadTag",
    "viteScriptTag",
    "viteStyleTag",
];

const ENCODERS: &[&str] = &[
    "h",
    "hAttr",
    "encodeFor",
    "encodeForHTML",
    "encodeForHTMLAttribute",
    "encodeForJavaScript",
    "encodeForCSS",
    "encodeForURL",
    "encodeForXML",
    "encodeForXMLAttribute",
    "htmlEditFormat",
    "htmlCodeFormat",
    "xmlFormat",
    "jsStringFormat",
    "urlEncodedFormat",
    "esapiEncode",
];

/// A value that never reached the page must not arrive there as markup.
fn print(check: &Check, span: Span) -> Option<Fix> {
    let code =
        syntax::parse(&format!("x = {};", span.of(check.source.text()).trim_matches('#')), syntax::Dialect::Script);
    let value = code.root().children().next()?.child(Role::Value)?;
    let is_ready = match value.as_call().filter(|call| call.is_on_self()) {
        Some(call) if is_one_of(call.name(), ENCODERS) || is_one_of(call.name(), GIVE_MARKUP) => true,
        Some(call) => match check.api.function(check.kind.scopes(), call.name()) {
            Some(helper) => helper.parameter("encode").is_some(),
            None if lucee::is_built_in(call.name()) && !call.is_named("serializeJSON") => false,
            // Only its author knows whether the result is text, markup or code.
            None => return None,
        },
        None => value.kind() == Kind::Member && is_one_of(value.name(), &["recordCount", "currentRow"]),
    };
    if is_ready {
        return Some(
            Fix::likely("Wrap in `<cfoutput>`").insert(span.start, "<cfoutput>").insert(span.end, "</cfoutput>"),
        );
    }
    // A view such as `show.json.cfm` is no HTML.
    let is_html = check.source.path.rsplit('/').next()?.matches('.').count() == 1;
    let encoder = crate::injection::Encoders::of(check.source.text()).at(span.start as usize);
    let fix = Fix::likely(format!("Wrap in `<cfoutput>` and `{encoder}`"))
        .replace(Span { end: span.start + 1, ..span }, format!("<cfoutput>#{encoder}("))
        .replace(Span { start: span.end - 1, ..span }, ")#</cfoutput>");
    is_html.then_some(fix)
}

/// The length of the variable or call at the start of the text, if a `#` closes it.
fn expression_length(text: &str) -> Option<usize> {
    let after_name = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
    if !text.starts_with(|c: char| c.is_ascii_alphabetic()) || !after_name.starts_with(['#', '(', '[']) {
        return None;
    }
    text.match_indices('#').take(INNER_HASHES).map(|(at, _)| at).find(|&at| {
        let code = &text[..at];
        // As in the selector `#menu.open#top`.
        let runs_on = !code.ends_with(')') && text[at + 1..].starts_with(char::is_alphabetic);
        let is_whole = || {
            let file = syntax::parse(&format!("x = {code};"), syntax::Dialect::Script);
            !file.has_errors() && file.root().children().count() == 1
        };
        !runs_on && code.ends_with(|c: char| c.is_alphanumeric() || c == ')' || c == ']') && is_whole()
    })
}

/// Whether what follows is in an HTML comment or a sample of code.
pub(super) fn is_quoted(before: &str) -> bool {
    let before = before.to_ascii_lowercase().replace("<!---", "");
    [("<!--", "-->"), ("<code", "</code"), ("<pre", "</pre")]
        .iter()
        .any(|(open, close)| before.rfind(open) > before.rfind(close))
}
