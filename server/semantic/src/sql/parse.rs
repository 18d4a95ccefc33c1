//! Parses SQL of any database.

use sqlparser::{
    ast::Statement,
    dialect::{Dialect, GenericDialect, MsSqlDialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect},
    parser::Parser,
};
use syntax::is_one_of;

use super::text::is_word_letter;

/// Each operator can nest the tree one level deeper, and walking it takes stack for each level.
const MOST_OPERATORS: usize = 300;
const DEEPEST_NESTING: usize = 24;

/// `None` if no database's grammar takes it. Apps often run on several, so the app's own is not asked for.
pub fn statements(sql: &str) -> Option<Vec<Statement>> {
    if count_operators(sql) > MOST_OPERATORS {
        return None;
    }
    // To the others, SQL Server's `[name]` is an array.
    let first: &dyn Dialect = if sql.contains('[') { &MsSqlDialect {} } else { &GenericDialect };
    let dialects = [first, &MsSqlDialect {}, &MySqlDialect {}, &PostgreSqlDialect {}, &SQLiteDialect {}];
    dialects.into_iter().find_map(|dialect| {
        Parser::new(dialect).with_recursion_limit(DEEPEST_NESTING).try_with_sql(sql).ok()?.parse_statements().ok()
    })
}

fn count_operators(sql: &str) -> usize {
    const WORDS: &[&str] = &["and", "or", "xor", "is", "in", "like", "div", "union", "except", "intersect"];
    let words = sql.split(|letter| !is_word_letter(letter)).filter(|word| is_one_of(word, WORDS));
    words.count()
        + sql.matches(['+', '-', '*', '/', '%', '|', '&', '^', '<', '>', '=']).count()
        + sql.matches("::").count()
}
