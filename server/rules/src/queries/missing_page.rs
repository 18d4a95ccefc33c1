use semantic::Use;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-page",
    severity: Severity::Warning,
    doc: "A finder pages only when it is given `page`. Without it, `perPage` does nothing, \
          and the pagination helpers throw `Wheels.QueryHandleNotFound`.",
    example: Example {
        within: "action",
        wrong: r#"posts = model("Post").findAll(order="id", perPage=10);"#,
        right: r#"posts = model("Post").findAll(order="id", perPage=10, page=2);"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for bound in check.direct_calls().filter(|bound| bound.function.name == "findAll") {
        let size = bound.call.arguments().find(|argument| argument.is("perPage")).and_then(|it| it.name_span());
        let has_page = bound.get("page").is_some() || bound.call.has_hidden_arguments();
        if let Some(span) = size.filter(|_| !has_page && !check.changes_default("findAll", "page")) {
            found.add(span, "Without `page`, `perPage` does nothing. Pass it too, or use `maxRows`.");
        }
    }
    // Another file may run the finder, so the name must occur nowhere.
    let pages =
        |name| semantic::anywhere(check.snapshot, name, &[Use::Key, Use::Assigned, Use::Read, Use::Quoted], |_| true);
    let is_page = matches!(check.kind, FileKind::View { .. }) && check.controller().path.is_some();
    for call in
        check.framework_calls(&["paginationLinks", "paginationNav"]).filter(|call| is_page && !call.is_conditional())
    {
        let sets_it = |path: &std::sync::Arc<str>| {
            let pages = |call: Call| call.is_named("setPagination") || call.has_hidden_arguments();
            check.snapshot.source(path).is_none_or(|source| source.calls().any(pages))
        };
        if !pages("page") && !pages("currentPage") && !check.controller().class.lineage.iter().any(sets_it) {
            found.add(call.name_span(), "No finder of the app is given `page`, so there are no pages to link to.");
        }
    }
}
