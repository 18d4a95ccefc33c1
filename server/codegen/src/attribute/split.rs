//! Finds where attributes begin and end, in tokens that hold several or that a shell has taken apart.

use super::Type;

pub fn attributes_in(tokens: &[String]) -> Vec<String> {
    let mut attributes: Vec<String> = Vec::new();
    for attribute in tokens.iter().flat_map(|token| split(token)) {
        match attributes.last_mut().and_then(|last| Some((rejoined(last, attribute)?, last))) {
            Some((whole, last)) => *last = whole,
            None => attributes.push(attribute.into()),
        }
    }
    attributes
}

fn is_separator(letter: char) -> bool {
    letter == ',' || letter.is_whitespace()
}

/// Commas and spaces separate, except in a size, an enum's values or a default, which end only before `name:type`.
fn split(token: &str) -> Vec<&str> {
    let (mut attributes, mut start) = (Vec::new(), 0);
    for (at, separator) in token.match_indices(is_separator) {
        let (current, rest) = (token[start..at].to_ascii_lowercase(), &token[at + separator.len()..]);
        let in_size = current.matches('{').count() > current.matches('}').count();
        let in_values = current.split(':').count() == 3
            && current.contains(":enum:")
            && (separator == "," || current.ends_with(',') || starts_with_bare_word(rest));
        if starts_with_typed_name(rest) || !(in_size || in_values || current.contains('=')) {
            attributes.push(token[start..at].trim_end_matches(is_separator));
            start = at + separator.len();
        }
    }
    attributes.push(&token[start..]);
    attributes.retain(|attribute| !attribute.is_empty());
    attributes
}

/// After an enum's values, such a word may be the rest of a value, so it is left for the parser to refuse.
fn starts_with_bare_word(text: &str) -> bool {
    text.split(is_separator).next().is_some_and(|word| !word.is_empty() && !word.contains(':'))
}

fn starts_with_typed_name(text: &str) -> bool {
    let Some((name, rest)) = text.split_once(':') else { return false };
    let kind = rest.split(|letter: char| is_separator(letter) || matches!(letter, ':' | '{' | '=')).next();
    project::is_identifier(name) && kind.and_then(Type::named).is_some()
}

/// A shell expands an unquoted `price:decimal{10,2}` to `price:decimal10 price:decimal2`.
fn rejoined(first: &str, second: &str) -> Option<String> {
    let parts = |text: &str| {
        let (name, rest) = text.split_once(':')?;
        let (kind, modifiers) = rest.split_at(rest.find(':').unwrap_or(rest.len()));
        let (kind, number) = kind.split_at(kind.find(|letter: char| letter.is_ascii_digit())?);
        (Type::named(kind)? == Type::Decimal)
            .then(|| (format!("{name}:{kind}"), number.to_owned(), modifiers.to_owned()))
    };
    let ((head, precision, tail), (other_head, scale, other_tail)) = (parts(first)?, parts(second)?);
    (head == other_head && tail == other_tail).then(|| format!("{head}{{{precision},{scale}}}{tail}"))
}
