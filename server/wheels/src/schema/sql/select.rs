//! The names of the columns that a query gives to a view or to a new table.

use sqlparser::{
    ast::{ObjectName, TableFactor},
    tokenizer::Token,
};

use super::{Reader, tokens::Tokens};
use crate::schema::{
    builder::plain_column,
    step::{Change, Part, TableName},
};

const AFTER_COLUMNS: &[&str] = &["from", "into", "union", "intersect", "except", "where", "with", "order", "limit"];
/// Of the tables in a query that has a `*`, and of its stars.
const MAX_SOURCES: usize = 64;

impl Reader<'_> {
    /// Returns whether each column has a known name.
    pub(super) fn select(&self, mut query: Tokens, parts: &mut Vec<Part>) -> bool {
        const MAX_PARENTHESES: usize = 8;
        for _ in 0..MAX_PARENTHESES {
            query = query.group().map_or(query, |(inside, _)| inside);
        }
        // The names of `WITH` could be taken for tables.
        let has_own_tables = !query.until(&["select"]).is_empty();
        if !query.eat("select") {
            return false;
        }
        skip_quantifiers(&mut query);
        let start = query;
        query.until(AFTER_COLUMNS);
        while is_inside_column(start, query) {
            query.next();
            query.until(AFTER_COLUMNS);
        }
        let items = Tokens(&start.0[..start.0.len() - query.0.len()]);
        let wildcards = items.parts().filter(|item| is_wildcard(*item)).count();
        let sources = ((1..=MAX_SOURCES).contains(&wildcards) && !has_own_tables).then(|| self.sources(query));
        let sources = sources.flatten().filter(|sources| sources.len() <= MAX_SOURCES);
        let mut is_read = true;
        for item in items.parts() {
            let own = match is_wildcard(item) {
                true => sources.as_deref().and_then(|sources| expanded(item, sources)),
                false => self.output_name(item).map(|part| vec![part]),
            };
            is_read &= own.is_some();
            parts.extend(own.into_iter().flatten());
        }
        is_read
    }

    /// SQL Server's and PostgreSQL's `SELECT … INTO table`.
    pub(super) fn select_into(&mut self, mut rest: Tokens) {
        rest.until(&["into"]);
        if rest.eat("into") && !rest.starts_with_any(&["outfile", "dumpfile", "temp", "temporary"]) {
            rest.eat("table");
            self.table_name(&mut rest).iter().for_each(|table| self.emit(table, Change::Unread));
        }
    }

    fn output_name(&self, item: Tokens) -> Option<Part> {
        let last = item.0.len() - 1;
        let position = match (item.get(1), item.get(last.saturating_sub(1))) {
            _ if last == 0 => matches!(item.get(0), Token::Word(_)).then_some(0)?,
            _ if item.word(last - 1).eq_ignore_ascii_case("as") => last,
            // SQL Server's `name = value`.
            (Token::Eq, _) => 0,
            (_, Token::Period) if (1..last).step_by(2).all(|at| *item.get(at) == Token::Period) => last,
            // A name without `AS` follows a whole expression.
            (_, Token::RParen | Token::Word(_) | Token::SingleQuotedString(_) | Token::Number(..)) => {
                Some(last).filter(|_| !syntax::is_one_of(item.word(last), &["end", "null"]))?
            }
            _ => return None,
        };
        Some(Part::Column(plain_column(self.name(&mut Tokens(&item.0[position..]))?, "")))
    }

    /// What follows `FROM`, each by the name that the query calls it. A subquery has no table.
    fn sources(&self, mut rest: Tokens) -> Option<Vec<(String, Option<TableName>)>> {
        rest.until(&["from"]);
        rest.eat("from").then_some(())?;
        let mut sources = Vec::new();
        for mut part in rest.until(&["where", "group", "order", "union", "having", "limit", "with"]).parts() {
            let all = part;
            let joined = part.parse(|parser| parser.parse_table_and_joins().ok()).filter(|_| part.is_empty())?;
            for factor in [&joined.relation].into_iter().chain(joined.joins.iter().map(|join| &join.relation)) {
                let TableFactor::Table { name, alias, args: None, .. } = factor else {
                    sources.push((String::new(), None));
                    continue;
                };
                let table = self.table_at(name, all)?;
                let called = alias.as_ref().map_or(&table.name.text, |alias| &alias.name.value);
                sources.push((called.clone(), Some(table)));
            }
        }
        Some(sources)
    }

    fn table_at(&self, name: &ObjectName, tokens: Tokens) -> Option<TableName> {
        let start = name.0.first()?.as_ident()?.span;
        let position = tokens.0.iter().position(|token| token.span == start)?;
        self.table_name(&mut Tokens(&tokens.0[position..]))
    }
}

fn skip_quantifiers(query: &mut Tokens) {
    if query.eat("distinct on") {
        query.skip();
    }
    _ = query.eat("distinct") || query.eat("all");
    if query.starts_with_any(&["top"]) && matches!(query.get(1), Token::LParen | Token::Number(..)) {
        query.next();
        query.skip();
        query.eat("percent");
        query.eat("with ties");
    }
}

/// Whether `rest` starts at the `FROM` of `IS DISTINCT FROM`, or at the `WITH` of a type.
fn is_inside_column(start: Tokens, mut rest: Tokens) -> bool {
    let before = (start.0.len() - rest.0.len()).checked_sub(1).map_or("", |at| start.word(at));
    (before.eq_ignore_ascii_case("distinct") && !rest.is_empty()) || rest.eat("with time zone")
}

fn is_wildcard(item: Tokens) -> bool {
    *item.get(item.0.len() - 1) == Token::Mul
}

fn expanded(wildcard: Tokens, sources: &[(String, Option<TableName>)]) -> Option<Vec<Part>> {
    let Some(qualifier) = wildcard.0.len().checked_sub(3).map(|at| wildcard.get(at)) else {
        return sources.iter().map(|(_, table)| table.clone().map(Part::AllOf)).collect();
    };
    let Token::Word(qualifier) = qualifier else { return None };
    let (_, table) = sources.iter().find(|(called, _)| called.eq_ignore_ascii_case(&qualifier.value))?;
    Some(vec![Part::AllOf(table.clone()?)])
}
