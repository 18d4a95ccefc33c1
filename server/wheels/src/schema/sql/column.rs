//! The definition of one column.

use sqlparser::{
    ast::{ColumnOption, Expr, Value},
    keywords::Keyword,
    tokenizer::Token,
};

use super::{Reader, flavor::Flavor, tokens::Tokens};
use crate::{
    Column,
    eval::GAP,
    schema::{SqlType, builder::plain_column},
};

/// A column that starts with one of these has no type: SQLite allows that, and so does a computed column.
const AFTER_TYPE: &[&str] =
    &["as", "constraint", "primary", "not", "null", "unique", "check", "default", "collate", "references", "generated"];
/// Words of types and options that are no keyword to `sqlparser`.
#[rustfmt::skip]
const VENDOR_WORDS: &[&str] = &[
    "zerofill", "sparse", "rowguidcol", "filestream", "persisted", "masked", "encrypted", "hidden", "compressed",
    "column_format", "nonclustered", "big", "native", "selectivity", "visible", "disk", "memory", "fixed", "ascii",
    "unicode", "column_set", "all_sparse_columns", "versioning", "serial", "mediumtext", "null_to_default",
    "sub_type",
];
/// The word after one of these is a name.
const BEFORE_NAME: &[&str] = &["constraint", "after", "on", "collate", "charset", "compression", "storage", "sequence"];
/// Far more than any database has for one column. It bounds the work, as each is tried with the parser.
const MAX_OPTIONS: usize = 100;

impl Reader<'_> {
    /// The column, and whether all its definition was understood. What was not may hide another column.
    pub(super) fn column(&self, mut tokens: Tokens) -> Option<(Column, bool)> {
        let mut column = plain_column(self.name(&mut tokens)?, "");
        let is_computed = tokens.0.iter().any(|it| matches!(&it.token, Token::Word(word) if word.value.contains(GAP)));
        let sql_type = sql_type(&mut tokens);
        column.nullable = !sql_type.written.ends_with("serial");
        column.set_type(sql_type);
        // To SQLite, any words are a type.
        let is_read = options(tokens, &mut column) || self.flavor == Flavor::Sqlite;
        column.nullable &= !column.primary_key;
        Some((column, is_read && !is_computed))
    }
}

pub(super) fn sql_type(tokens: &mut Tokens) -> SqlType {
    let all = *tokens;
    let has_type = matches!(tokens.get(0), Token::Word(_)) && !tokens.starts_with_any(AFTER_TYPE);
    if has_type {
        if tokens.parse(|parser| parser.parse_data_type().ok()).is_none() {
            tokens.next();
        }
        // As in `national character varying` and `unsigned big int`, which the parser stops in.
        while tokens.starts_with_any(&["varying", "character", "varchar", "big", "int"])
            && !{ *tokens }.eat("character set")
        {
            tokens.next();
        }
        tokens.group();
    }
    let own = Tokens(&all.0[..all.0.len() - tokens.0.len()]);
    let (mut words, mut sizes) = (Vec::new(), Vec::new());
    for at in own.top_level() {
        match own.get(at) {
            Token::Word(word) if !word.value.contains(GAP) => words.push(word.value.to_lowercase()),
            Token::Period => words.clear(),
            Token::LBracket => words.push("array".into()),
            Token::LParen => {
                let inside = Tokens(&own.0[at..]).group().into_iter().flat_map(|(inside, _)| inside.parts());
                let is_size =
                    |part: &Tokens| matches!(part.get(0), Token::Number(..)) || part.starts_with_any(&["max"]);
                sizes.extend(inside.filter(is_size).map(|part| part.get(0).to_string().to_lowercase()));
            }
            _ => {}
        }
    }
    SqlType::new(&words, &sizes)
}

fn options(mut tokens: Tokens, column: &mut Column) -> bool {
    // The words of an expression that the parser could not read are not judged.
    let (mut is_read, mut is_in_expression) = (true, false);
    for _ in 0..MAX_OPTIONS {
        if tokens.is_empty() {
            return is_read;
        }
        is_in_expression |= tokens.starts_with_any(&["as", "default", "generated"]);
        if tokens.starts_with_any(&["as", "check"]) {
            tokens.next();
            tokens.group();
            continue;
        }
        let mut parsed = tokens;
        match parsed.parse(|parser| parser.parse_optional_column_option().ok().flatten()) {
            Some(option) => {
                apply(&option, column);
                tokens = parsed;
            }
            None => is_read &= skip_unparsed(&mut tokens) || is_in_expression,
        }
    }
    is_in_expression
}

fn apply(option: &ColumnOption, column: &mut Column) {
    match option {
        ColumnOption::NotNull | ColumnOption::Identity(_) => column.nullable = false,
        ColumnOption::PrimaryKey(_) => column.primary_key = true,
        ColumnOption::Default(value) => column.default = default_text(value),
        _ => {}
    }
}

/// Returns whether what it passed can belong to a column.
fn skip_unparsed(tokens: &mut Tokens) -> bool {
    let is_known = match tokens.get(0) {
        Token::Word(word) => word.keyword != Keyword::NoKeyword || tokens.starts_with_any(VENDOR_WORDS),
        other => matches!(other, Token::LParen | Token::LBracket | Token::Number(..) | Token::Eq),
    };
    if tokens.starts_with_any(BEFORE_NAME) {
        tokens.next();
    }
    tokens.skip();
    is_known
}

/// As a migration would give it: a string without its quotes. A key's counter is no default.
pub(super) fn default_text(value: &Expr) -> Option<String> {
    match value {
        Expr::Nested(inner) | Expr::Cast { expr: inner, .. } => default_text(inner),
        Expr::Value(literal) if literal.value == Value::Null => None,
        Expr::Value(literal) => Some(literal.value.clone().into_string().unwrap_or_else(|| literal.to_string())),
        Expr::Identifier(word) => Some(word.value.clone()),
        Expr::Function(call) if call.name.to_string().eq_ignore_ascii_case("nextval") => None,
        other => Some(other.to_string()),
    }
    .filter(|text| !text.contains(GAP))
}
