use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "mail-default",
    doc: "From Wheels 3, `sendEmail` requires `from`, `to` and `subject` in the call itself, so it throws before it \
          looks at the defaults that `set(functionName=\"sendEmail\")` gave it.",
    example: Example { within: "", wrong: "", right: "" },
    runs: Runs::OnlyOnUpgradeTo(&[V3]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["sendEmail"]) {
        let Some(last) = call.arguments().last().filter(|last| !last.is_positional()) else { continue };
        let is_left_to_default = |name: &&str| call.named(name).is_none() && check.changes_default("sendEmail", name);
        let missing: Vec<_> = ["from", "to", "subject"].into_iter().filter(is_left_to_default).collect();
        if missing.is_empty() {
            continue;
        }
        let added = missing.iter().map(|name| format!(", {name}=get(functionName=\"sendEmail\", name=\"{name}\")"));
        let fix = Fix::safe("Pass the defaults").insert(last.span().end, String::from_iter(added));
        let shows_all = !call.has_hidden_arguments();
        found
            .add(call.name_span(), format!("From Wheels 3 this throws without `{}`.", missing.join("` and `")))
            .lower_unless(shows_all, Severity::Warning)
            .fix(shows_all.then_some(fix));
    }
}
