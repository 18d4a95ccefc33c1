//! Looks up the names of one SQL text in the schema.

mod expressions;
mod statements;

use std::collections::BTreeSet;

use sqlparser::ast::{Ident, ObjectName, Statement};
use syntax::is_one_of;
use wheels::{Schema, Table};

use super::{
    names::{ResultColumn, SqlChoice, SqlMeaning, SqlName},
    parse,
    scope::{self, Columns, Found, Scope, Source},
    text::{CARET, HOLE, SqlText},
};

/// The schemas in which databases look for a table by default.
const DEFAULT_SCHEMAS: &[&str] = &["dbo", "public", "main"];

/// Names that some database gives a meaning without any table.
#[rustfmt::skip]
const BUILT_IN_NAMES: &[&str] = &[
    "_rowid_", "ctid", "current_catalog", "current_date", "current_role", "current_schema", "current_time",
    "current_timestamp", "current_user", "default", "level", "localtime", "localtimestamp", "oid", "rowid", "rownum",
    "session_user", "sysdate", "system_user", "systimestamp", "tableoid", "user", "utc_date", "utc_time",
    "utc_timestamp", "xmax", "xmin",
];

/// The rows that an insert or an update is about to write, or has replaced.
const BUILT_IN_SOURCES: &[&str] = &["deleted", "excluded", "inserted", "new", "old"];

/// What one text says.
#[derive(Default)]
pub struct Reading {
    pub names: Vec<SqlName>,
    pub tables: Vec<String>,
    /// In lower case: every column, alias and source that any part of it could name.
    pub offered: BTreeSet<String>,
    pub has_unknown_source: bool,
    /// The columns of its result, if it has one `SELECT`.
    pub result: Option<Columns>,
    /// What could stand at the cursor.
    pub choices: Vec<SqlChoice>,
}

/// `None` if it does not parse, or changes the columns that it goes on to name.
pub fn read(text: &SqlText, schema: &Schema) -> Option<Reading> {
    let statements = parse::statements(&text.sql)?;
    if statements.iter().any(|statement| matches!(statement, Statement::AlterTable { .. })) {
        return None;
    }
    let mut resolver = Resolver { text, schema, scopes: Vec::new(), named: Vec::new(), reading: Reading::default() };
    let mut results: Vec<_> = statements.iter().filter_map(|statement| resolver.statement(statement)).collect();
    let result = results.pop().filter(|_| results.is_empty());
    Some(Reading { result, ..resolver.reading })
}

struct Resolver<'a> {
    text: &'a SqlText,
    schema: &'a Schema,
    /// The innermost is last.
    scopes: Vec<Scope>,
    /// The queries that `WITH` has named.
    named: Vec<Source>,
    reading: Reading,
}

fn is_computed(name: &Ident) -> bool {
    name.value.contains(HOLE)
}

fn is_typed(name: &Ident) -> bool {
    name.value.contains(CARET)
}

/// False for a variable, a temporary table, and what MySQL reads as text.
fn is_plain(name: &Ident) -> bool {
    !name.value.starts_with(['@', '#', '$', ':']) && !matches!(name.quote_style, Some('"' | '\''))
}

fn parts_of(name: &ObjectName) -> Vec<Ident> {
    name.0.iter().filter_map(|part| part.as_ident().cloned()).collect()
}

fn columns_of(table: &Table) -> Columns {
    let column = |own: &wheels::Column| ResultColumn { name: own.name.clone(), table: Some(table.name.clone()) };
    Columns { all: table.columns.iter().map(column).collect(), complete: table.complete }
}

impl Resolver<'_> {
    fn note(&mut self, name: &Ident, meaning: SqlMeaning) {
        let span = self.text.span_of(name);
        self.reading.names.extend(span.map(|span| SqlName { text: name.value.clone(), span, meaning }));
    }

    fn enter(&mut self) {
        self.scopes.push(Scope { is_open: self.text.has_lost_clause, ..Scope::default() });
        self.reading.has_unknown_source |= self.text.has_lost_clause;
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("a scope was entered")
    }

    fn open_scope(&mut self) {
        self.scope().is_open = true;
        self.reading.has_unknown_source = true;
    }

    fn add_source(&mut self, source: Source) {
        let names = source.columns.all.iter().map(|column| &column.name).chain([&source.name]);
        self.reading.offered.extend(names.map(|name| name.to_lowercase()));
        self.reading.has_unknown_source |= !source.columns.complete;
        if source.name.contains(HOLE) {
            self.open_scope();
        }
        self.scope().sources.push(source);
    }

    fn add_alias(&mut self, alias: &str) {
        self.reading.offered.insert(alias.to_lowercase());
        self.scope().aliases.push(alias.into());
    }

    /// What a table's name stands for. Nothing is known of the columns of one that the schema lacks.
    fn table(&mut self, name: &ObjectName) -> Source {
        let parts = parts_of(name);
        let Some((last, before)) = parts.split_last() else { return Source::default() };
        let unknown = Source { name: last.value.clone(), ..Source::default() };
        if is_typed(last) {
            self.reading.choices.extend(self.schema.tables.iter().map(|table| SqlChoice::Table(table.name.clone())));
        }
        let is_its_schema = |part: &Ident| {
            is_one_of(&part.value, DEFAULT_SCHEMAS)
                || self.schema.table(&format!("{}.{}", part.value, last.value)).is_some()
        };
        if is_computed(last) || !before.iter().all(is_its_schema) {
            return unknown;
        }
        if let Some(named) = self.named.iter().rfind(|own| own.name.eq_ignore_ascii_case(&last.value)) {
            return named.clone();
        }
        let Some(table) = self.schema.table(&last.value) else {
            if !last.value.starts_with(['@', '#']) {
                self.note(last, SqlMeaning::UnknownTable);
            }
            return unknown;
        };
        self.note(last, SqlMeaning::Table);
        self.reading.tables.push(table.name.clone());
        Source { table: Some(table.name.clone()), columns: columns_of(table), ..unknown }
    }

    /// Looks up `column` or `source.column`, and gives the column if that settles it.
    fn column(&mut self, parts: &[Ident]) -> Option<ResultColumn> {
        match parts {
            [name] => self.bare_column(name),
            [qualifier, name] => {
                let source = self.qualifier(qualifier)?;
                self.column_of(&source, name)
            }
            [schema, rest @ ..] if is_one_of(&schema.value, DEFAULT_SCHEMAS) => self.column(rest),
            _ => None,
        }
    }

    fn bare_column(&mut self, name: &Ident) -> Option<ResultColumn> {
        if is_typed(name) {
            let columns = scope::sources(&self.scopes).flat_map(|source| source.columns.all.clone());
            let sources = scope::sources(&self.scopes).map(|source| SqlChoice::Table(source.name.clone()));
            self.reading.choices.extend(columns.map(SqlChoice::Column).chain(sources));
        }
        match scope::column(&self.scopes, &name.value) {
            Found::Column(column) => Some(self.found(name, column.clone())),
            Found::Unsettled => None,
            Found::Nothing => {
                let sources: Vec<_> = scope::sources(&self.scopes).cloned().collect();
                self.missing(name, &sources);
                None
            }
        }
    }

    fn column_of(&mut self, source: &Source, name: &Ident) -> Option<ResultColumn> {
        if is_typed(name) {
            self.reading.choices.extend(source.columns.all.iter().cloned().map(SqlChoice::Column));
        }
        let column = source.columns.get(&name.value).cloned();
        if column.is_none() && source.columns.complete {
            self.missing(name, std::slice::from_ref(source));
        }
        column.map(|column| self.found(name, column))
    }

    fn found(&mut self, name: &Ident, column: ResultColumn) -> ResultColumn {
        if let Some(table) = column.table.clone() {
            self.note(name, SqlMeaning::Column { table });
        }
        column
    }

    fn missing(&mut self, name: &Ident, sources: &[Source]) {
        if sources.is_empty() || is_computed(name) || !is_plain(name) || is_one_of(&name.value, BUILT_IN_NAMES) {
            return;
        }
        let owners = sources.iter().map(|source| source.table.as_ref().unwrap_or(&source.name).clone()).collect();
        let known = sources.iter().flat_map(|source| &source.columns.all).map(|column| column.name.clone()).collect();
        self.note(name, SqlMeaning::UnknownColumn { owners, known });
    }

    /// The source that stands before a dot.
    fn qualifier(&mut self, name: &Ident) -> Option<Source> {
        let source = scope::source(&self.scopes, &name.value).cloned();
        // Oracle's sequences and PostgreSQL's composite values are also written with a dot.
        let may_be_other = self.scopes.iter().any(|scope| scope.is_open)
            || is_computed(name)
            || is_one_of(&name.value, BUILT_IN_SOURCES)
            || matches!(scope::column(&self.scopes, &name.value), Found::Column(_));
        match &source {
            Some(Source { table: Some(table), .. }) if table.eq_ignore_ascii_case(&name.value) => {
                self.note(name, SqlMeaning::Table);
            }
            None if !may_be_other && is_plain(name) => {
                let known = scope::sources(&self.scopes).map(|source| source.name.clone()).collect();
                self.note(name, SqlMeaning::UnknownQualifier { known });
            }
            _ => {}
        }
        source
    }
}
