//! `CREATE TABLE` and `CREATE VIEW`, and the items that a table is made of.

use sqlparser::tokenizer::Token;
use syntax::is_one_of;

use super::{Reader, tokens::Tokens};
use crate::schema::step::{Change, Part, TableName};

impl Reader<'_> {
    /// `rest` follows the name.
    pub(super) fn create(&mut self, table: &TableName, mut rest: Tokens, is_view: bool, if_absent: bool) {
        let (mut parts, mut key) = (Vec::new(), None);
        let mut is_read = true;
        if rest.eat("like") || rest.eat("partition of") {
            parts.extend(self.table_name(&mut rest).map(Part::AllOf));
        } else if let Some((items, is_closed)) =
            Some(&mut rest).filter(|rest| !starts_query(**rest)).and_then(Tokens::group)
        {
            is_read = is_closed;
            for item in items.parts() {
                is_read &= self.item(item, &mut parts, &mut key);
            }
            if rest.eat("inherits") {
                let parents = rest.group().into_iter().flat_map(|(parents, _)| parents.parts());
                parts.splice(..0, parents.filter_map(|mut parent| self.table_name(&mut parent).map(Part::AllOf)));
            }
            is_read &= !rest.top_level().any(|at| *rest.get(at) == Token::RParen);
            // MySQL adds the columns of a query to those listed. Elsewhere the list renames them.
            let mut query = rest;
            query.until(&["select"]);
            let has_types = parts.iter().any(|part| matches!(part, Part::Column(column) if !column.kind.is_empty()));
            if !is_view && has_types && !query.is_empty() {
                is_read &= self.select(query, &mut parts);
            }
        } else {
            rest.until(&["as", "select"]);
            rest.eat("as");
            is_read = self.select(rest, &mut parts);
        }
        is_read &= !parts.is_empty();
        self.emit(table, Change::Create { parts, if_absent });
        key.into_iter().for_each(|names| self.emit(table, Change::Key(names)));
        if !is_read {
            self.emit(table, Change::Unread);
        }
    }

    /// Reads a column, a constraint or an index. Returns whether it was understood.
    pub(super) fn item(&self, mut item: Tokens, parts: &mut Vec<Part>, key: &mut Option<Vec<String>>) -> bool {
        if item.eat("like") {
            return self.table_name(&mut item).map(|other| parts.push(Part::AllOf(other))).is_some();
        }
        if !is_constraint(item) {
            let column = self.column(item);
            return column.is_some_and(|(column, is_read)| {
                parts.push(Part::Column(column));
                is_read
            });
        }
        // SQLite needs no comma between two constraints.
        item.until(&["primary"]);
        if item.eat("primary key") {
            while !item.is_empty() && *item.get(0) != Token::LParen {
                item.skip();
            }
            let names = item.group().into_iter().flat_map(|(names, _)| names.parts());
            *key = Some(names.filter_map(|mut name| Some(self.name(&mut name)?.text)).collect());
        }
        true
    }
}

fn starts_query(rest: Tokens) -> bool {
    *rest.get(0) == Token::LParen && is_one_of(rest.word(1), &["select", "with"])
}

fn is_constraint(mut item: Tokens) -> bool {
    const OF_INDEX: &[&str] = &[
        "key",
        "index",
        "using",
        "btree",
        "hash",
        "gist",
        "unique",
        "clustered",
        "nonclustered",
        "columnstore",
        "if",
        "not",
        "exists",
    ];
    if item.starts_with_any(&["constraint", "primary", "foreign", "unique", "check", "default"])
        || item.eat("period for")
    {
        return true;
    }
    // Some databases allow a column of such a name. `KEY name (a)` is an index, and `key varchar(9)` is a column.
    if !item.starts_with_any(&["key", "index", "fulltext", "spatial", "vector", "exclude"]) {
        return false;
    }
    let Some(open) = (1..item.0.len()).find(|&at| *item.get(at) == Token::LParen) else {
        return is_one_of(item.word(item.0.len() - 1), &["columnstore"]);
    };
    let lists_columns = match item.get(open + 1) {
        Token::Word(_) => !item.word(open + 1).eq_ignore_ascii_case("max"),
        other => *other == Token::LParen,
    };
    lists_columns && (1..open).filter(|&at| !is_one_of(item.word(at), OF_INDEX)).count() <= 1
}
