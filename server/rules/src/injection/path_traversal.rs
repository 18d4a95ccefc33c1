use semantic::Hazard;

use super::parts::tainted_parts;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "path-traversal",
    severity: Severity::Warning,
    doc: "A value from the request is part of the path of a file that is read, written, deleted, sent or included. \
          With `..` in it, the visitor reaches other files.",
    example: Example {
        within: "action",
        wrong: r##"text = FileRead(ExpandPath("/files/#params.name#"));"##,
        right: r##"text = FileRead(ExpandPath("/files/#GetFileFromPath(params.name)#"));"##,
    },
    check,
    weakness: Some(Weakness { cwe: 22, score: 7.5 }),
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for sink in check.sinks(Hazard::Path) {
        for (part, taint) in tainted_parts(check, sink.value, Hazard::Path) {
            let source = &taint.source;
            let message =
                format!("`{source}` can lead this path to any file. Keep only its name, with `GetFileFromPath`.");
            found.add(part.span(), message).trace(taint);
        }
    }
}
