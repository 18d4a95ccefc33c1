use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "object-for-name",
    doc: "A form helper is given a model object as its `objectName`. It takes the name of the variable, and throws.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#textField(objectName=post, property="title")#</cfoutput>"##,
        right: r##"<cfoutput>#textField(objectName="post", property="title")#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let takes_name = |bound: &semantic::Bound| {
        bound.function.scope == ApiScope::View && bound.function.parameter("objectName").is_some()
    };
    for bound in check.direct_calls().filter(takes_name) {
        let Some(given) = bound.get("objectname") else { continue };
        let value = given.unquoted();
        if value.as_str().is_some() || !check.model_of(value).is_some_and(|on| on.certain && on.is_object()) {
            continue;
        }
        let name = value.text();
        let quoted = match given.as_str() {
            Some(string) => Fix::likely("Pass the name").replace(string.content_span(), name),
            None => Fix::likely("Pass the name").replace(given.span(), format!("\"{name}\"")),
        };
        // Wheels looks the name up among the page's variables, so that of a local one would not be found.
        let is_findable = value.kind() == Kind::Identifier && value.enclosing_function().is_none();
        found
            .add(
                value.span(),
                "`objectName` takes the name of the variable, in quotes, and throws on the object itself.",
            )
            .fix(is_findable.then_some(quoted));
    }
}
