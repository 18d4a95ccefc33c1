use project::text::indentation;
use syntax::Function;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-super-config",
    severity: Severity::Warning,
    doc: "`config()` does not call `super.config()`, so what the parent declares is lost: in a controller usually the \
          protection from forged requests. Losing only filters is a hint, as a login page may want that. \
          A controller without views that `provides` other formats is left alone.",
    example: Example {
        within: "controller",
        wrong: "function config() {\n\tfilters(\"requireLogin\");\n}",
        right: "function config() {\n\tsuper.config();\n\tfilters(\"requireLogin\");\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let name = check.config.constructor();
    let is_component = matches!(check.kind, FileKind::Controller(_) | FileKind::Model(_));
    let Some(own) = check.source.function(name).filter(|_| is_component) else { return };
    let class = check.snapshot.class(&check.source.path);
    let Some(parent) = class.definitions.iter().find(|it| it.level > 0 && it.function().is_named(name)) else { return };
    if check
        .source
        .root()
        .descendants()
        .any(|node| node.is_identifier("super") && node.enclosing_function() == Some(own))
    {
        return;
    }
    let lost: Vec<_> = (parent.function().calls())
        .filter(|call| call.is_on_self() && !call.is_conditional() && !check.api.named(call.name()).is_empty())
        // A global function, such as `model`, declares nothing.
        .filter(|call| check.api.function(&[ApiScope::Global], call.name()).is_none())
        .filter(|call| !own.calls().any(|again| again.is_named(call.name())) || call.is_named("filters"))
        .collect();
    let controller = check.controllers().first();
    let inherited = check.snapshot.kind_of(&parent.source.path).controller().map(|it| check.snapshot.controller(it));
    let protection = inherited.and_then(|it| it.forgery_protection.clone());
    let loses_protection =
        protection.is_some() && controller.as_ref().is_some_and(|it| it.forgery_protection.is_none());
    let is_api =
        controller.is_some_and(|it| !it.formats.is_empty() && check.snapshot.templates_of(&it.name).is_empty());
    let what = match lost.first() {
        _ if is_api => return,
        _ if loses_protection => "this controller has no protection from forged requests".into(),
        Some(call) => format!("the parent's `{}` does not apply", call.name()),
        None => return,
    };
    found
        .add(own.name_span(), format!("`{name}()` does not call `super.{name}()`, so {what}."))
        .lower_unless(loses_protection || !lost.iter().all(|call| call.is_named("filters")), Severity::Hint)
        .related(&parent.place(), "The parent's declarations")
        .fix(call_super(check, own, name));
}

fn call_super(check: &Check, function: Function, name: &str) -> Option<Fix> {
    let (text, body) = (check.source.text(), function.body()?);
    let outer = indentation(text, function.span().start as usize);
    let first = body.children().next().map(|first| indentation(text, first.span().start as usize));
    let indent = first.filter(|inner| inner.len() > outer.len()).map_or_else(|| format!("{outer}\t"), String::from);
    let fix = Fix::likely(format!("Call `super.{name}()`"));
    Some(match function.text().starts_with('<') {
        true => {
            let start = function.parameters().last().map_or(body.span().start, |last| last.span().end);
            fix.insert(start, format!("\n{indent}<cfset super.{name}()>"))
        }
        false => fix.insert(body.span().start + 1, format!("\n{indent}super.{name}();")),
    })
}
