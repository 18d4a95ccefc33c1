//! The words of the language itself.

use super::{
    fits,
    item::{Completion, CompletionKind},
};
use crate::Cursor;

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "var", "try",
    "catch", "finally", "throw", "rethrow", "abort", "include", "import", "param", "lock", "transaction",
    "savecontent", "component", "interface", "property", "public", "private", "package", "remote", "static", "final",
    "abstract", "required", "any", "void", "string", "numeric", "boolean", "struct", "array", "query",
];
const VALUES: &[&str] = &["true", "false", "null", "new", "function", "not"];
const OPERATORS: &[&str] = &["and", "or", "xor", "eq", "neq", "is", "gt", "gte", "lt", "lte", "mod", "contains", "in"];
#[rustfmt::skip]
const SCOPES: &[&str] = &[
    "this", "super", "local", "arguments", "variables", "request", "session", "application", "server", "cgi", "url",
    "form", "cookie",
];

/// Those that may stand at the cursor, and fit what is typed there.
pub fn at(cursor: Cursor) -> Vec<Completion> {
    let (text, span) = (cursor.source.text(), cursor.begun());
    let before = text[..span.start as usize].trim_end_matches([' ', '\t']);
    let awaits_value = before.ends_with(['=', '(', '[', ',', '&', '|', '+', '-', '*', '?', '!', '#']);
    let lists = [
        (VALUES, "keyword", true),
        (SCOPES, "scope", true),
        (STATEMENTS, "keyword", !awaits_value),
        (OPERATORS, "operator", !awaits_value),
    ];
    let mut items = Vec::new();
    for (words, detail, _) in lists.into_iter().filter(|(.., is_possible)| *is_possible) {
        let fitting = words.iter().filter(|word| fits(word, span.of(text)));
        items.extend(fitting.map(|word| Completion::new(CompletionKind::Keyword, *word, detail)));
    }
    items
}
