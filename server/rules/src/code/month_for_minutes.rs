use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "month-for-minutes",
    severity: Severity::Warning,
    doc: "A mask of `DateTimeFormat` or `DateFormat` has `mm` beside the hour or the seconds. There it is the month, \
          and the minutes are `nn`. Only `TimeFormat` reads `mm` as minutes.",
    example: Example {
        within: "action",
        wrong: r#"stamp = DateTimeFormat(Now(), "yyyy-mm-dd HH:mm");"#,
        right: r#"stamp = DateTimeFormat(Now(), "yyyy-mm-dd HH:nn");"#,
    },
    check,
    ..Rule::DEFAULT
};

const FUNCTIONS: &[&str] = &["dateTimeFormat", "lsDateTimeFormat", "dateFormat", "lsDateFormat"];

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| is_one_of(call.name(), FUNCTIONS)) {
        // As a member function, it has the date before the dot.
        let mask = call.argument("mask", usize::from(call.receiver().is_none())).and_then(Node::as_str);
        let Some(mask) = mask.filter(|_| !matches!(check.callee(call), semantic::Callee::App(_))) else { continue };
        let letters = mask.value().to_ascii_lowercase();
        let is_minutes = |at: &usize| letters[..*at].ends_with("h:") || letters[at + 2..].starts_with(":s");
        for at in letters.match_indices("mm").map(|(at, _)| at).filter(is_minutes) {
            let span = mask.file_span(at..at + 2);
            let message = format!("In `{}`, `{}` is the month.", call.name(), span.of(check.source.text()));
            if is_one_of(call.name(), &FUNCTIONS[..2]) {
                found.add(span, message + " The minutes are `nn`.").fix(Fix::likely("Write `nn`").replace(span, "nn"));
            } else {
                found.add(span, message + " Use `DateTimeFormat`, where the minutes are `nn`.");
            }
        }
    }
}
