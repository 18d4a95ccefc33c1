use semantic::Callee;

use super::file::own;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-callback",
    doc: "A callback, `validate` or a scope's `handler` names a method that the model does not have, \
          and throws when its time comes.",
    example: Example { within: "model", wrong: r#"beforeSave("tidi");"#, right: r#"beforeSave("tidy");"# },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let (Some(model), Some(surface)) = (own(check), check.surface(None)) else { return };
    let handlers = model.scopes.iter().filter_map(|scope| scope.handler.as_ref());
    for method in model.callbacks.iter().map(|it| &it.method).chain(handlers).filter(|it| check.owns(&it.place)) {
        let name = &method.text;
        if !matches!(check.callee_on(&surface, name), Callee::Unknown) {
            continue;
        }
        let known = model.class.functions().map(|function| function.name());
        let Some(miss) = super::unknown_method::presence(check, &model, name).miss(name, known) else { continue };
        found
            .add(method.place.span, format!("The model `{}` has no method `{name}`.", model.name))
            .lower_unless(miss.is_sure, Severity::Warning)
            .suggest(name, miss.meant);
    }
}
