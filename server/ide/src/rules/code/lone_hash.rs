use crate::rules::prelude::*;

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
    let hashes = if check.source.has_errors() { lone_hashes(check) } else { entities(check) };
    // One alone would leave the file broken, so each finding's fix mends them all.
    let fix = Fix::safe_if(hashes.iter().all(|&at| is_surely_a_character(check, at)), "Double each lone `#`");
    let fix = hashes.iter().fold(fix, |fix, &at| fix.insert(at as u32, "#"));
    for &at in &hashes {
        let message = "This `#` opens an expression that never closes, so the file does not compile. Write `##`.";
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

/// The parser takes `&#39;` for HTML, but inside `<cfoutput>` CFML does not.
fn entities(check: &Check) -> Vec<usize> {
    let texts = check.source.root().descendants().filter(|it| it.kind() == Kind::Text && it.text().contains("&#"));
    let mut hashes = Vec::new();
    for node in texts.filter(|node| check.is_template() && node.is_inside_tag("output")) {
        let is_entity = |at: &usize| {
            let code = node.text()[*at + 1..].split_once(';').map_or("", |(code, _)| code);
            !code.is_empty() && code.chars().all(|c| c.is_ascii_hexdigit() || c == 'x')
        };
        let places = node.text().match_indices("&#").map(|(at, _)| at + 1).filter(is_entity);
        hashes.extend(places.map(|at| node.span().start as usize + at));
    }
    hashes
}

/// The hashes that keep the file from parsing. The proof is that it parses once they are doubled.
pub fn lone_hashes(check: &Check) -> Vec<usize> {
    let text = check.source.text();
    let suspects = if check.is_cfml() && check.source.has_errors() { suspects(text) } else { Vec::new() };
    if suspects.is_empty() {
        return suspects;
    }
    let mut doubled = text.to_owned();
    suspects.iter().rev().for_each(|&at| doubled.insert(at, '#'));
    let file = syntax::parse(&doubled);
    let is_evaluated = |&(earlier, at): &(usize, usize)| {
        let node = file.node_at(at + earlier + 1);
        node.kind() == Kind::String || (node.kind() == Kind::Text && node.is_inside_tag("output"))
    };
    suspects.into_iter().enumerate().filter(|it| !file.has_errors() && is_evaluated(it)).map(|(_, at)| at).collect()
}

/// Each `#` that stands where an expression would open, before text that cannot be one.
fn suspects(text: &str) -> Vec<usize> {
    let mut suspects = Vec::new();
    let mut next = 0;
    while let Some(at) = text[next..].find('#').map(|found| next + found) {
        let line = text[at + 1..].split(['\r', '\n']).next().unwrap_or_default();
        let after_word = line.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '-');
        let has_word = after_word.len() < line.len();
        let is_suspect = match after_word.chars().next() {
            Some('#' | '(' | '[') => false,
            Some('"' | '\'' | ';') if has_word => true,
            Some(quote @ ('"' | '\'')) => text[..at].ends_with([quote, ' ']),
            Some(' ' | '<' | ',' | ':') if line.starts_with(|c: char| c.is_ascii_digit()) && !is_sum(after_word) => {
                true
            }
            _ => has_word && !line.contains('#'),
        };
        suspects.extend(is_suspect.then_some(at));
        next = at + 1 + line.find('#').filter(|_| !is_suspect).map_or(0, |close| close + 1);
    }
    suspects
}

/// Whether an operator follows a number, as in `#1 + count#`.
fn is_sum(after_number: &str) -> bool {
    let next = after_number.split_whitespace().next().unwrap_or_default();
    next.starts_with(['+', '-', '*', '/', '&', '%', '^', '#']) || is_one_of(next, "mod eq neq gt gte lt lte is")
}
