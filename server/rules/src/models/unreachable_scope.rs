use super::file::own;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unreachable-scope",
    severity: Severity::Warning,
    doc: "A scope or an enum's value has the name of a method that every model has, such as `new` or `valid`. \
          The method wins, so the scope is never used.",
    example: Example {
        within: "model",
        wrong: r#"enum(property="title", values="new,done");"#,
        right: r#"enum(property="title", values="fresh,done");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(model) = own(check) else { return };
    let names = model.scopes.iter().map(|scope| &scope.name).chain(model.enums.iter().flat_map(|it| &it.names));
    for name in names.filter(|name| check.owns(&name.place)) {
        if let Some(function) = check.api.function(&[ApiScope::Model, ApiScope::Global], &name.text) {
            let message =
                format!("`{}()` is a method of every model, so it does not select these rows.", function.name);
            found.add(name.place.span, message);
        }
    }
}
