use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "variable-as-text",
    severity: Severity::Warning,
    doc: "A Wheels function is given a variable in quotes and without hashes, so it gets the name and not the value.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#linkTo(route="post", key="params.key", text="Open")#</cfoutput>"##,
        right: r##"<cfoutput>#linkTo(route="post", key=params.key, text="Open")#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

/// `session`, `request` and `form` are also the names of tables, and the starts of file names and translation keys.
const SCOPES: &[&str] = &["params", "arguments", "local", "variables"];

/// These take the name of a variable, or code.
const TAKE_NAMES: &[&str] = &["objectname", "name", "id", "condition", "unless", "appendtokey"];

fn check(check: &Check, found: &mut Findings) {
    for bound in check.direct_calls().filter(|bound| bound.function.scope != ApiScope::Mapper) {
        if !bound.call.arguments().any(|argument| dotted_name(argument.value()).is_some()) {
            continue;
        }
        for (parameter, argument) in bound.arguments().filter(|(name, _)| !TAKE_NAMES.contains(&name.as_str())) {
            let value = argument.value();
            let Some((first, last)) = dotted_name(value) else { continue };
            let is_records_key = parameter == "key" && is_one_of(last, &["id", "key", "key()"]);
            if is_one_of(first, SCOPES) || is_records_key {
                let name = content_span(value).of(check.source.text());
                found
                    .add(content_span(value), format!("This is the text `{name}`, not its value. Remove the quotes."))
                    .fix(Fix::likely("Remove the quotes").replace(value.span(), name));
            }
        }
    }
}

/// The first and the last part of a string such as `"post.author.id"`.
fn dotted_name(value: Node<'_>) -> Option<(&str, &str)> {
    let text = value.as_str()?.raw_content();
    let (first, last) = (text.split_once('.')?.0, text.rsplit_once('.')?.1);
    text.trim_end_matches("()").split('.').all(project::is_identifier).then_some((first, last))
}
