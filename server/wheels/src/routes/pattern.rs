//! Route patterns such as `/posts/[key](.[format])`.

use regex_lite::{Regex, RegexBuilder};

/// Each one makes another route as long as the pattern, so a pattern with more is left unread.
pub const MOST_OPTIONAL_PARTS: usize = 100;

/// One leading slash, none trailing or doubled, and none before a dot.
pub fn normalize(pattern: &str) -> String {
    let segments: Vec<&str> = pattern.split('/').filter(|segment| !segment.is_empty()).collect();
    format!("/{}", segments.join("/").replace("/.", "."))
}

/// The pattern with `*x` and `*[x]` written as `[x]`, and the names of those.
pub fn without_globs(pattern: &str) -> (String, Vec<String>) {
    let mut globs = Vec::new();
    let segments = pattern.split('/').map(|segment| match segment.split_once('*') {
        Some((before, glob)) if !glob.is_empty() => {
            let name = glob.replace(['*', '[', ']'], "");
            let segment = format!("{before}[{name}]");
            globs.push(name);
            segment
        }
        _ => segment.to_owned(),
    });
    (segments.collect::<Vec<_>>().join("/"), globs)
}

/// One pattern for each optional part, longest first. `None` when the parts are not nested.
pub fn expand(pattern: &str) -> Option<Vec<String>> {
    if !pattern.contains('(') {
        return Some(vec![pattern.into()]);
    }
    if pattern.split_once(')').is_some_and(|(_, after)| after.contains('(')) {
        return None;
    }
    let open = pattern.replace(')', "");
    let ends = std::iter::once(open.len()).chain(open.rmatch_indices('(').map(|(at, _)| at));
    Some(ends.filter(|&end| end > 0).map(|end| open[..end].replace('(', "")).collect())
}

/// The pattern as pieces of literal text, each with the variable that follows it.
pub fn pieces(pattern: &str) -> Vec<(&str, Option<&str>)> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (open, _) in pattern.match_indices('[') {
        let name = pattern[open + 1..].split_once(']').map(|(name, _)| name);
        if let Some(name) =
            name.filter(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
        {
            pieces.push((&pattern[start..open], Some(name)));
            start = open + name.len() + 2;
        }
    }
    pieces.push((&pattern[start..], None));
    pieces
}

/// Matches a path without its first slash. The variable at position N is the group `vN`.
///
/// `None` when a constraint uses what only the engine's regular expressions have, such as look-ahead.
pub fn regex(pattern: &str, constraints: &[(String, String)]) -> Option<Regex> {
    let mut regex = String::from("^");
    for (position, (literal, variable)) in pieces(pattern.trim_start_matches('/')).into_iter().enumerate() {
        // Like the framework, this escapes nothing but dots.
        regex.push_str(&literal.replace('.', r"\."));
        let Some(variable) = variable else { break };
        regex.push_str(&format!("(?P<v{position}>{})", constraint(variable, constraints)));
    }
    RegexBuilder::new(&format!("{regex}/?$")).case_insensitive(true).build().ok()
}

/// The same for Wheels 1, which compares only the pattern's segments, each up to any dot. `*` matches all.
pub fn regex_of_start(pattern: &str) -> Option<Regex> {
    let pattern = pattern.trim_start_matches('/');
    let mut regex = String::from("^");
    for (position, (literal, variable)) in pieces(pattern).into_iter().enumerate() {
        regex.push_str(&regex_lite::escape(literal));
        regex.extend(variable.map(|_| format!("(?P<v{position}>[^/]+)")));
    }
    let regex = match pattern {
        "*" => "^".into(),
        "" => "^$".into(),
        _ => regex + r"(\.[^/]*)?(/|$)",
    };
    RegexBuilder::new(&regex).case_insensitive(true).build().ok()
}

/// What a variable must match.
pub fn constraint<'a>(variable: &str, constraints: &'a [(String, String)]) -> &'a str {
    if let Some((_, own)) = constraints.iter().find(|(name, _)| name.eq_ignore_ascii_case(variable)) {
        return own;
    }
    match variable.to_ascii_lowercase().as_str() {
        "format" => r"\w+",
        "controller" => "[^/]+",
        _ => "[^./]+",
    }
}
