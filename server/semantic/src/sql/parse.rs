//! Parses SQL of any database.

use sqlparser::{
    ast::Statement,
    dialect::{Dialect, GenericDialect, MsSqlDialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect},
    parser::{Parser, ParserOptions},
};
use syntax::is_one_of;

use super::text::is_word_letter;

/// Each operator can nest the tree one level deeper, and walking it takes stack for each level.
const MOST_OPERATORS: usize = 300;
const DEEPEST_NESTING: usize = 24;

#[rustfmt::skip]
const MODIFIERS: &[&str] = &[
    "distinctrow", "high_priority", "ignore", "low_priority", "sql_big_result", "sql_buffer_result", "sql_cache",
    "sql_calc_found_rows", "sql_no_cache", "sql_small_result", "straight_join",
];

/// `None` if no database's grammar takes it. Apps often run on several, so the app's own is not asked for.
pub fn statements(sql: &str) -> Option<Vec<Statement>> {
    if count_operators(sql) > MOST_OPERATORS {
        return None;
    }
    let sql = &without_modifiers(sql);
    // To the others, SQL Server's `[name]` is an array.
    let first: &dyn Dialect = if sql.contains('[') { &MsSqlDialect {} } else { &GenericDialect };
    let dialects = [first, &MsSqlDialect {}, &MySqlDialect {}, &PostgreSqlDialect {}, &SQLiteDialect {}];
    let parse = |dialect, options| {
        let parser = Parser::new(dialect).with_recursion_limit(DEEPEST_NESTING).with_options(options);
        parser.try_with_sql(sql).ok()?.parse_statements().ok()
    };
    // SQL Server needs no semicolon between statements. Its batches mostly show by their variables.
    let as_batch = ParserOptions { require_semicolon_stmt_delimiter: false, ..ParserOptions::new() };
    let parsed = dialects.into_iter().find_map(|dialect| parse(dialect, ParserOptions::new()));
    parsed.or_else(|| sql.contains('@').then(|| parse(&MsSqlDialect {}, as_batch))?)
}

/// Blanks MySQL's words after `SELECT` and its like, which the parser would take for a column or a table.
fn without_modifiers(sql: &str) -> String {
    let (mut blanked, mut may_follow) = (String::with_capacity(sql.len()), false);
    for piece in sql.split_inclusive(|letter| !is_word_letter(letter)) {
        let word = piece.trim_end_matches(|letter| !is_word_letter(letter));
        if may_follow && is_one_of(word, MODIFIERS) && piece.ends_with(char::is_whitespace) {
            blanked.push_str(&" ".repeat(word.len()));
            blanked.push_str(&piece[word.len()..]);
            continue;
        }
        if !piece.trim().is_empty() {
            may_follow = is_one_of(piece.trim_end(), &["delete", "distinct", "insert", "select", "update"]);
        }
        blanked.push_str(piece);
    }
    blanked
}

fn count_operators(sql: &str) -> usize {
    const WORDS: &[&str] = &["and", "or", "xor", "is", "in", "like", "div", "union", "except", "intersect"];
    let words = sql.split(|letter| !is_word_letter(letter)).filter(|word| is_one_of(word, WORDS));
    words.count()
        + sql.matches(['+', '-', '*', '/', '%', '|', '&', '^', '<', '>', '=']).count()
        + sql.matches("::").count()
}
