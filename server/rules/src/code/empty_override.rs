use syntax::Access;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "empty-override",
    severity: Severity::Warning,
    doc: "An empty function has the name of one of Wheels, and so replaces it. Every call of it then does nothing.",
    example: Example {
        within: "controller",
        wrong: "private function flashInsert() {\n}",
        right: "private function rememberNotice() {\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if !matches!(check.kind, FileKind::Controller(_) | FileKind::Model(_) | FileKind::Helpers { .. }) {
        return;
    }
    let is_empty = |body: Node| body.children().all(|statement| statement.kind() == Kind::Parameter);
    for function in check.source.functions().filter(|function| function.body().is_some_and(is_empty)) {
        let name = function.name();
        // `reserved-action-name` reports these.
        let is_action =
            matches!(check.kind, FileKind::Controller(_)) && !check.is_base() && function.access() != Access::Private;
        // Wheels leaves these for the app to fill.
        let is_hook = is_one_of(name, &["config", "init", "onDIcomplete"]);
        if check.api.function(check.kind.scopes(), name).is_some()
            && !is_action
            && !is_hook
            && (check.source.component().is_none() || check.classes()[0].may_be_of_wheels())
        {
            let message =
                format!("This empty function replaces Wheels' `{name}`, so calls of it do nothing. Remove it.");
            found.add(function.name_span(), message);
        }
    }
}
