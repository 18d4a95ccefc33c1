use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "removed-argument",
    severity: Severity::Warning,
    doc: "Wheels 2 dropped the helper arguments that wrote JavaScript. They become plain HTML attributes, \
          so a link with `confirm` no longer asks.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#linkTo(text="Delete", action="delete", confirm="Sure?")#</cfoutput>"##,
        right: r##"<cfoutput>#linkTo(text="Delete", action="delete", onclick="return confirm('Sure?')")#</cfoutput>"##,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V2]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["linkTo", "buttonTo", "buttonTag", "submitTag", "startFormTag"]) {
        // A plugin such as JSConfirm brings the argument back.
        if check.snapshot.mixins().function("controller", call.name()).is_some() {
            continue;
        }
        for argument in call.arguments() {
            let Some((name, span)) = argument.name().zip(argument.name_span()) else { continue };
            if is_one_of(name, &["confirm", "disable", "spamProtection"]) {
                let fix = argument.is("confirm").then(|| ask_in_script(call, argument)).flatten();
                found.add(span, format!("From Wheels 2, `{name}` does nothing. Add the script yourself.")).fix(fix);
            }
        }
    }
}

/// Writes the handler that Wheels 1 wrote. An empty question asked nothing, so a computed one is only likely to ask.
fn ask_in_script(call: Call, confirm: syntax::Pair) -> Option<Fix> {
    let event = if call.is_named("linkTo") { "onclick" } else { "onsubmit" };
    let question = confirm.value().as_str().filter(|string| !string.raw_content().is_empty());
    let is_plain = |text: &str| !text.contains(['\'', '"', '\\', '#', '\n', '\r']);
    let handler = match question.map(|string| string.raw_content()).filter(|text| is_plain(text)) {
        Some(text) => format!("\"return confirm('{text}');\""),
        None => {
            format!("\"return confirm('\" & JSStringFormat({}) & \"');\"", confirm.value().text().replace("\r\n", "\n"))
        }
    };
    let fix = Fix::safe_if(question.is_some(), format!("Ask in `{event}`"))
        .replace(confirm.span(), format!("{event}={handler}"));
    (is_one_of(call.name(), &["linkTo", "buttonTo"]) && call.named(event).is_none()).then_some(fix)
}
