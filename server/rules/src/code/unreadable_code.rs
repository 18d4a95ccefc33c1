use syntax::Problem;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unreadable-code",
    doc: "A syntax error: Lucee cannot compile the file. The other rules pass over the broken statement, and check the \
          rest. A file that is past one of the parser's limits is not checked at all, and gets a warning that says so.",
    example: Example {
        within: "routes",
        wrong: r###".get(name="latest", to="posts##index""###,
        right: r###".get(name="latest", to="posts##index")"###,
    },
    reads_any_text: true,
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if !check.is_cfml() {
        return;
    }
    if let Some(reason) = check.source.skipped() {
        let message = format!("This file was not checked, because {reason}.");
        found.add(Span::default(), message).lower_unless(false, Severity::Warning);
    }
    // A lone `#` has a rule of its own, with a fix.
    for error in check.source.errors().iter().filter(|error| error.problem != Problem::UnclosedHash) {
        found.add(error.span, &error.message);
    }
}
