use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "ignored-offset",
    doc: "In Wheels 4.0 the query builder accepts `offset()` and never applies it. \
          It is a warning when the release is not known.",
    example: Example {
        within: "action",
        wrong: r#"posts = model("Post").orderBy("id").limit(10).offset(10).get();"#,
        right: r#"posts = model("Post").findAll(order="id", page=2, perPage=10);"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| call.is_named("offset") && !check.is_past_4_0()) {
        if check.receiver_of_arguments(call).is_some_and(|(function, _)| function.scope == ApiScope::QueryBuilder) {
            found
                .add(call.name_span(), "Wheels 4.0 skips no rows for `offset`. Use `page` and `perPage`.")
                .lower_unless(check.knows_release(), Severity::Warning);
        }
    }
}
