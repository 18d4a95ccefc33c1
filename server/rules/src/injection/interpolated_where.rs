use semantic::Hazard;

use super::parts::tainted_parts;
use crate::{prelude::*, queries::clause_arguments};

pub const RULE: Rule = Rule {
    name: "interpolated-where",
    severity: Severity::Warning,
    doc: "A value from the request, or an argument of a scope's handler, is written into `where`. A quote in it \
          changes the condition. The value is followed through variables, structs, arrays and functions. One that the \
          code has checked first, as with `IsNumeric` or the `paramsTypes` of `verifies`, is left alone.",
    example: Example {
        within: "action",
        wrong: r##"posts = model("Post").findAll(where="title = '#params.q#'");"##,
        right: r#"posts = model("Post").where("title", params.q).get();"#,
    },
    check,
    weakness: Some(Weakness { cwe: 89, score: 8.8 }),
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let way_out = if check.major >= 4 { "Use `where(property, value)`." } else { "Use a dynamic finder, or check it." };
    for clause in clause_arguments(check, "where") {
        for (part, taint) in tainted_parts(check, clause, Hazard::Sql) {
            found.add(part.span(), format!("`{}` can change this condition. {way_out}", taint.source)).trace(taint);
        }
    }
}
