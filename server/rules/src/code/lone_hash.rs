use syntax::Problem;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "lone-hash",
    doc: "A single `#` in a string or inside `<cfoutput>` opens an expression, so the file does not compile. \
          Write `##` for the character itself.",
    example: Example {
        within: "routes",
        wrong: r#".get(name="latest", to="posts#index")"#,
        right: r###".get(name="latest", to="posts##index")"###,
    },
    reads_any_text: true,
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let errors = check.source.errors().iter().filter(|error| check.is_cfml() && error.problem == Problem::UnclosedHash);
    let hashes: Vec<_> = errors.map(|error| error.span.start as usize).collect();
    // One alone would leave the file broken, so each finding's fix mends them all.
    let fix = Fix::safe_if(hashes.iter().all(|&at| is_surely_a_character(check, at)), "Double each lone `#`");
    let fix = hashes.iter().fold(fix, |fix, &at| fix.insert(at as u32, "#"));
    for &at in &hashes {
        let message = "This `#` opens an expression that never closes, so the file does not compile. \
                       Expected a second `#`: after the expression, or right here for the character itself.";
        found.add(Span::new(at, at + 1), message).fix(fix.clone());
    }
}

/// Before a name, the closing `#` may be what is missing, as in `#post.title`.
fn is_surely_a_character(check: &Check, at: usize) -> bool {
    let (before, after) = (&check.source.text()[..at], &check.source.text()[at + 1..]);
    let rest = after.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let word = &after[..after.len() - rest.len()];
    let is_entity =
        before.ends_with('&') && word.starts_with(['x', 'X']) && is_hex(&word[1..]) && rest.starts_with(';');
    let is_colour = matches!(word.len(), 3 | 6 | 8) && is_hex(word) && !rest.starts_with('.');
    let is_route_target =
        check.kind == FileKind::Routes && before.ends_with(char::is_alphanumeric) && rest.starts_with(['"', '\'']);
    !word.starts_with(|c: char| c.is_alphabetic() || c == '_') || is_entity || is_colour || is_route_target
}

fn is_hex(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_hexdigit())
}
