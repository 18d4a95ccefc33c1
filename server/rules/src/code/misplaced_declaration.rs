use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "misplaced-declaration",
    doc: "An association, a validation or a filter is declared in the body of the component. \
          That runs before Wheels has set the component up, so it throws. It belongs in `config()`.",
    example: Example {
        within: "controller",
        wrong: r#"filters("requireLogin");"#,
        right: "function config() {\n\tsuper.config();\n\tfilters(\"requireLogin\");\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let is_component = matches!(check.kind, FileKind::Model(_) | FileKind::Controller(_));
    let in_body =
        |call: &Call| is_component && check.source.component().is_some() && call.enclosing_function().is_none();
    for call in check.source.calls().filter(in_body).filter(|call| check.is_declaration(*call)) {
        let message = format!("`{}` works only inside `{}()`.", call.name(), check.config.constructor());
        found.add(call.name_span(), message);
    }
}
