use project::text::indentation;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "several-settings",
    doc: "`set()` takes one setting per call. With more arguments it expects `functionName`, and throws without it.",
    example: Example {
        within: "config/settings.cfm",
        wrong: "<cfscript>\nset(dataSourceName=\"blog\", URLRewriting=\"On\");\n</cfscript>",
        right: "<cfscript>\nset(dataSourceName=\"blog\");\nset(URLRewriting=\"On\");\n</cfscript>",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["set"]) {
        let arguments: Vec<_> = call.arguments().collect();
        let is_settings = arguments.iter().all(|argument| !argument.is_positional() && !argument.is("functionName"));
        if arguments.len() < 2 || !is_settings || call.has_hidden_arguments() {
            continue;
        }
        let text = check.source.text();
        let (start, end) = (call.span().start as usize, call.span().end as usize);
        let indent = indentation(text, start);
        let between = if text[..start].trim_end().to_lowercase().ends_with("<cfset") {
            format!(")>\n{indent}<cfset set(")
        } else {
            format!(");\n{indent}set(")
        };
        let gaps = arguments.windows(2).map(|pair| Span { start: pair[0].span().end, end: pair[1].span().start });
        let is_statement = call.parent().is_some_and(|parent| matches!(parent.kind(), Kind::File | Kind::Block));
        let has_comment = check.source.comments().iter().any(|comment| Span::new(start, end).contains(*comment));
        let fix = gaps.fold(Fix::safe("Make one call per setting"), |fix, gap| fix.replace(gap, &between));
        found
            .add(call.name_span(), "`set()` takes one setting per call, and throws with more.")
            .fix((is_statement && !has_comment).then_some(fix));
    }
}
