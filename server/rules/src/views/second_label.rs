use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "second-label",
    severity: Severity::Hint,
    doc: "A `<label>` stands right before a form helper that writes a label of its own, so the field has two.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput><label>Title</label> #textField(objectName="post", property="title")#</cfoutput>"##,
        right: r##"<cfoutput>#textField(objectName="post", property="title", label="Title")#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| check.is_template() && call.named("objectName").is_some()) {
        let label = check.receiver_of_arguments(call).and_then(|(function, _)| function.parameter("label"));
        let has_own = label.and_then(|it| it.default.as_deref()).is_some_and(|it| it.contains("useDefaultLabel"));
        let before = &check.source.text()[..call.span().start as usize];
        let follows_label = before.trim_end_matches('#').trim_end().to_ascii_lowercase().ends_with("</label>");
        let is_default = call.named("label").is_none() && !call.has_hidden_arguments();
        if has_own && follows_label && is_default && !check.changes_default(call.name(), "label") {
            let end = call.arguments().last().map(|last| last.span().end);
            found
                .add(call.name_span(), format!("`{}` writes its own label, so this field has two.", call.name()))
                .fix(end.map(|end| Fix::likely("Add `label=false`").insert(end, ", label=false")));
        }
    }
}
