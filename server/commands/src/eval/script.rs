//! Makes a piece of script hand over the value of its last expression.

use engine::jobs::evaluate::VALUE_VARIABLE;
use syntax::{Dialect, Kind, Role};

/// The code keeps its lines. Code that does not parse stays as it is, for Lucee to judge.
pub fn keeping_value(code: &str) -> String {
    let assigned = format!("{VALUE_VARIABLE} = {code}");
    // As a statement, this would be a block.
    if code.trim_start().starts_with('{') && !syntax::parse(&assigned, Dialect::Script).has_errors() {
        return assigned;
    }
    let file = syntax::parse(code, Dialect::Script);
    let Some(last) = file.root().children().last().filter(|_| !file.has_errors()) else { return code.into() };
    let start = last.span().start as usize;
    match (last.kind(), last.child(Role::Target)) {
        (Kind::Assign, Some(target)) if target.path().is_some() && last.child(Role::Value).is_some() => {
            format!("{code}\n;{VALUE_VARIABLE} = {} ?: nullValue()", target.text())
        }
        (Kind::Return, _) if last.child(Role::Value).is_some() => {
            format!("{}{VALUE_VARIABLE} = {}", &code[..start], &code[start + "return".len()..])
        }
        (kind, _) if is_expression(kind) => {
            // Parentheses leave no node.
            let before = code[..start].trim_end_matches(|letter: char| letter.is_whitespace() || "(#".contains(letter));
            let start = code.len() - code[before.len()..].trim_start().len();
            format!("{}{VALUE_VARIABLE} = {}", &code[..start], &code[start..])
        }
        _ => code.into(),
    }
}

fn is_expression(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, String | Number | Boolean | Identifier | Member | Index | Call | New | Struct | Array | Closure)
        || matches!(kind, Concat | Binary | Unary | Ternary)
}

#[test]
fn the_last_expression_is_kept_on_its_line() {
    for (code, kept) in [
        ("1 + 1", "V = 1 + 1"),
        ("a = (1);\n// why\n((a) + 2) * 3; // end", "a = (1);\n// why\nV = ((a) + 2) * 3; // end"),
        ("{a: 1}", "V = {a: 1}"),
        ("var a = f()", "var a = f()\n;V = a ?: nullValue()"),
        ("a = 1; return(a);", "a = 1; V = (a);"),
        ("if (a) { b() }", "if (a) { b() }"),
        ("f(); abort;", "f(); abort;"),
        ("f(1,", "f(1,"),
    ] {
        assert_eq!(keeping_value(code).replace(VALUE_VARIABLE, "V"), kept);
    }
}
