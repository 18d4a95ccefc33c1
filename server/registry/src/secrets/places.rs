//! Where secrets are written.
//!
//! This reads the text and not the tree, because comments, scripts and files that do not parse hold secrets too.

use std::ops::Range;

use memchr::memmem;
use project::text::line_start;

use super::names::{STEMS, is_among, is_secret};

/// Functions that take a name and then its value or its fallback.
const TAKE_NAME_AND_VALUE: &str = "env getEnv getProperty getSetting getSystemSetting setProperty setHeader addHeader";

/// Functions that take a secret and give it back in another form.
const TAKE_SECRET: &str = "hash bcryptHash hashPassword toBase64 trim";

const COMPARISONS: &[&str] = &["===", "!==", "==", "!=", "<>", "eq ", "neq ", "is not ", "is "];

pub fn all_in(path: &str, text: &str) -> Vec<Range<usize>> {
    let is_cfml = project::is_source(path);
    let mut scan = Scan { text, is_cfml, places: Vec::new() };
    for word in words_with_stem(text).into_iter().filter(|word| is_secret(&text[word.clone()])) {
        scan.after_name(word);
    }
    scan.in_addresses();
    scan.places
}

/// In order. Searching for the stems is far quicker than asking about every word.
fn words_with_stem(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let mut places: Vec<_> = STEMS.iter().flat_map(|stem| memmem::find_iter(lower.as_bytes(), stem)).collect();
    places.sort_unstable();
    let mut words = Vec::<Range<usize>>::new();
    for at in places {
        if words.last().is_none_or(|last| last.end <= at) {
            let end = text.len() - text[at..].trim_start_matches(is_in_name).len();
            words.push(text[..at].trim_end_matches(is_in_name).len()..end);
        }
    }
    words
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')
}

struct Scan<'a> {
    text: &'a str,
    is_cfml: bool,
    places: Vec<Range<usize>>,
}

impl Scan<'_> {
    /// The offset of an end of the text.
    fn offset(&self, rest: &str) -> usize {
        self.text.len() - rest.len()
    }

    fn after_name(&mut self, name: Range<usize>) {
        let (before, after) = (&self.text[..name.start], &self.text[name.end..]);
        let opening = before.trim_end_matches(|letter| is_in_name(letter) || letter == '.');
        let quote = opening.chars().last().filter(|&quote| is_quote(quote) && after.starts_with(quote));
        if quote.is_some() {
            return self.after_quoted_name(&opening[..opening.len() - 1], &after[1..]);
        }
        let around = open_quote(&before[line_start(before, before.len())..]);
        if let Some(value) = after_sign(after) {
            let is_parameter = around.is_some() && before.ends_with(['?', '&', ';']) && after.starts_with('=');
            if !value.trim_start().starts_with(is_quote) && (is_parameter || !self.is_cfml) {
                self.bare_value(value.trim_start_matches(' '));
            } else {
                self.expression(value, around);
            }
        } else if let Some(arguments) = after.strip_prefix('(')
            && self.text[name].to_lowercase().starts_with("set")
        {
            self.expression(arguments, around);
        }
    }

    /// `before` and `after` lie outside the name's quotes.
    fn after_quoted_name(&mut self, before: &str, after: &str) {
        let (before, rest) = (before.trim_end(), after.trim_start());
        let callee = before.strip_suffix('(').map(last_name);
        let is_label = before.strip_suffix('=').is_some_and(|key| is_among(last_name(key), "name key type"));
        let value = if callee.is_some_and(|callee| is_among(callee, TAKE_NAME_AND_VALUE)) {
            rest.strip_prefix(',').or_else(|| rest.strip_prefix(')')?.trim_start().strip_prefix("?:"))
        } else if is_label {
            labelled_value(rest)
        } else {
            after_sign(rest.strip_prefix(']').unwrap_or(rest))
        };
        value.into_iter().for_each(|value| self.expression(value, None));
    }

    /// The literals that the expression at the start of `rest` can give. `around` is the quote of the string it is in.
    fn expression(&mut self, rest: &str, around: Option<char>) {
        let mut rest = rest.trim_start();
        // The string ends here, as in `"Password: " & typed`.
        let closes = |rest: &str| rest.is_empty() || rest.starts_with([' ', '&', ')', ',', ';', '>', '/', '\r', '\n']);
        if around.and_then(|quote| rest.strip_prefix(quote)).is_some_and(closes) {
            return;
        }
        loop {
            if let Some(content) = quoted(rest) {
                self.literal(self.offset(rest) + 1, content);
                rest = rest.get(content.len() + 2..).unwrap_or_default();
            } else {
                let after = rest.trim_start_matches(|letter| is_in_name(letter) || letter == '.');
                let word = &rest[..rest.len() - after.len()];
                // A shorter number is a count or a flag.
                if word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_digit()) {
                    self.places.push(self.offset(rest)..self.offset(after));
                }
                if let Some(arguments) = after.strip_prefix('(').filter(|_| is_among(last_name(word), TAKE_SECRET)) {
                    rest = arguments.trim_start();
                    continue;
                }
                rest = after_brackets(after);
            }
            let next = rest.trim_start();
            match ["?:", "?", ":", "&"].iter().find_map(|sign| next.strip_prefix(sign)) {
                Some(more) if around.is_none() => rest = more.trim_start(),
                _ => return,
            }
        }
    }

    /// A string's text, without the expressions and placeholders that fetch a value from elsewhere.
    fn literal(&mut self, start: usize, content: &str) {
        if is_among(content, "true false yes no") || is_placeholder(content) {
            return;
        }
        let scheme = ["Bearer ", "Basic "].into_iter().find(|scheme| content.starts_with(scheme)).unwrap_or_default();
        let (mut from, mut next) = (scheme.len(), scheme.len());
        while let Some(open) = content[next..].find('#').map(|at| next + at).filter(|_| self.is_cfml) {
            let code = content[open + 1..].split_once('#').map(|(code, _)| code);
            next = open + 1 + code.map_or(0, |code| code.len() + 1);
            if code.is_some_and(is_expression) {
                self.places.extend((from < open).then_some(start + from..start + open));
                from = next;
            }
        }
        self.places.extend((from < content.len()).then_some(start + from..start + content.len()));
    }

    /// As in a shell script, a workflow or a connection string.
    fn bare_value(&mut self, rest: &str) {
        let length = rest.find(|letter: char| letter.is_whitespace() || "&;\"'".contains(letter)).unwrap_or(rest.len());
        if !rest.starts_with(['$', '{']) {
            self.literal(self.offset(rest), &rest[..length]);
        }
    }

    /// `scheme://user:PASSWORD@host`, and Oracle's `thin:user/PASSWORD@host`.
    fn in_addresses(&mut self) {
        for (marker, separator) in [("://", ':'), (":thin:", '/')] {
            for (at, _) in self.text.match_indices(marker) {
                let start = at + marker.len();
                let ends =
                    |letter: char| letter.is_whitespace() || is_quote(letter) || (letter == '/' && separator != '/');
                let login = self.text[start..].split(ends).next().and_then(|authority| authority.rsplit_once('@'));
                if let Some((user, password)) = login.and_then(|(login, _)| login.split_once(separator)) {
                    self.literal(start + user.len() + 1, password);
                }
            }
        }
    }
}

fn is_quote(letter: char) -> bool {
    matches!(letter, '"' | '\'')
}

/// The quote of the string that is open at the end of a line.
fn open_quote(line: &str) -> Option<char> {
    let (mut open, mut previous) = (None, ' ');
    for letter in line.chars() {
        let is_apostrophe = letter == '\'' && previous.is_alphanumeric();
        if open == Some(letter) {
            open = None;
        } else if open.is_none() && is_quote(letter) && !is_apostrophe {
            open = Some(letter);
        }
        previous = letter;
    }
    open
}

/// What follows the sign that gives a name its value, or compares it with one.
fn after_sign(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches([' ', '\t']);
    let has = |sign: &&&str| rest.get(..sign.len()).is_some_and(|start| start.eq_ignore_ascii_case(sign));
    COMPARISONS.iter().chain(&["?:", "=", ":"]).find(has).map(|sign| &rest[sign.len()..])
}

/// The `value` or `default` among the attributes or arguments that follow, as in `name="password" value="…"`.
fn labelled_value(mut rest: &str) -> Option<&str> {
    loop {
        let attribute = rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ',');
        let after = attribute.trim_start_matches(is_in_name);
        let value = after.trim_start().strip_prefix('=')?.trim_start();
        if is_among(&attribute[..attribute.len() - after.len()], "value default") {
            return Some(value);
        }
        rest = value.get(quoted(value)?.len() + 2..)?;
    }
}

fn last_name(text: &str) -> &str {
    text.trim_end().rsplit(|letter| !is_in_name(letter)).next().unwrap_or_default()
}

/// The content of the string at the start of the text. One that never closes ends with its line.
fn quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|&first| is_quote(first))?;
    let (content, mut from) = (&text[1..], 0);
    while let Some(at) = content[from..].find(quote).map(|at| from + at) {
        if !content[at + 1..].starts_with(quote) {
            return Some(&content[..at]);
        }
        from = at + 2;
    }
    content.lines().next()
}

/// Passes over a call's arguments or an index, whose strings are names.
fn after_brackets(text: &str) -> &str {
    let mut depth = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '(' | '[' => depth += 1,
            _ if depth == 0 => return &text[at..],
            ')' | ']' => depth -= 1,
            _ => {}
        }
    }
    ""
}

fn is_placeholder(content: &str) -> bool {
    [("${", "}"), ("{{", "}}")].iter().any(|(open, close)| content.starts_with(open) && content.ends_with(close))
}

/// Whether the text between two hashes is a variable or a call, and not a stretch of a password.
fn is_expression(code: &str) -> bool {
    let after_path = code.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter));
    code.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && (after_path.is_empty() || (after_path.starts_with(['(', '[']) && code.ends_with([')', ']'])))
}
