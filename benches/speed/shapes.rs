//! Shapes of code whose check could take more than linear time.

use crate::{one_shot, support::Sandbox};

/// What it is, how to write it, and its shorter length.
type Shape = (&'static str, fn(&Sandbox, usize), usize);

const SHAPES: [Shape; 3] = [
    ("one function of 30,000 lines, against 3,000", long_function, 3000),
    ("a chain of 3,000 includes, against 300", include_chain, 300),
    ("10,000 findings on one line, against 1,000", long_line, 1000),
];

/// The time for each shape at ten times its length, and at its length.
pub fn analysis_of_each() -> impl Iterator<Item = (&'static str, [f64; 2])> {
    SHAPES.into_iter().map(|(name, write, length)| {
        let [long, short] = [Sandbox::blog(), Sandbox::blog()];
        write(&long, length * 10);
        write(&short, length);
        (name, one_shot::analysis_of_each([&long, &short]))
    })
}

fn long_function(sandbox: &Sandbox, lines: usize) {
    let step = |number| {
        format!(
            "var post{number} = model(\"Post\").findByKey(params.key);\n\
             if (IsObject(post{number})) total += Len(post{number}.title);\n\
             else total = Val(params.total) + total;\n"
        )
    };
    let body: String = (0..lines / 3).map(step).collect();
    let action = format!("function index() {{\nvar total = 0;\n{body}renderText(total);\n}}");
    sandbox.write("app/controllers/Totals.cfc", format!("component extends=\"Controller\" {{\n{action}\n}}\n"));
}

fn include_chain(sandbox: &Sandbox, links: usize) {
    let action = "function part0() { post = model(\"Post\").new(); }";
    sandbox.write("app/controllers/Chains.cfc", format!("component extends=\"Controller\" {{ {action} }}"));
    for number in 0..links {
        let next =
            if number + 1 < links { format!("<cfinclude template=\"part{}.cfm\">", number + 1) } else { String::new() };
        sandbox.write(&format!("app/views/chains/part{number}.cfm"), format!("<cfoutput>#post.id#</cfoutput>{next}"));
    }
}

fn long_line(sandbox: &Sandbox, findings: usize) {
    let links: String = (0..findings).map(|number| format!("#URLFor(route=\"nowhere{number}\")#")).collect();
    sandbox.write("app/views/posts/links.cfm", format!("<cfoutput>{links}</cfoutput>"));
}
