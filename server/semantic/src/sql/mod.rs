//! The SQL of `queryExecute` and `cfquery`, read against the schema.
//!
//! - `pieces` collects what the CFML writes: text, interpolated parts and branches.
//! - `text` makes plain SQL of that, once for each way through the branches.
//! - `parse` hands it to `sqlparser`, and `resolve` looks each name up.
//! - `rows` gives the result a type, which flows like any other.

mod parse;
mod pieces;
mod resolve;
mod rows;
mod scope;
mod site;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use resolve::Reading;
pub use rows::{Rows, RowsShape};
use site::{Datasource, Site};
use syntax::{Node, NodeId, Span};
use wheels::Schema;

use crate::{Analysis, Mention, Target};

/// A name in raw SQL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SqlName {
    pub text: String,
    /// Without its quotes.
    pub span: Span,
    pub meaning: SqlMeaning,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SqlMeaning {
    Table,
    Column {
        table: String,
    },
    /// The schema has no such table. Whether the database has is a separate question.
    UnknownTable,
    /// None of the `owners` has it. They have the `known` ones.
    UnknownColumn {
        owners: Vec<String>,
        known: Vec<String>,
    },
    /// What stands before a dot is none of the `known` tables and aliases of the query.
    UnknownQualifier {
        known: Vec<String>,
    },
}

/// One `queryExecute` or `cfquery`.
#[derive(Debug)]
pub struct RawQuery {
    node: NodeId,
    /// In the order of the text. Those that the source does not settle are left out.
    pub names: Vec<SqlName>,
    /// The tables of the schema that it names.
    pub tables: Vec<String>,
    /// False when it names a datasource that may be another than the app's own.
    pub is_on_own_database: bool,
    /// Where its text is written.
    written: Vec<Span>,
    rows: Option<Rows>,
}

/// The queries of one file.
#[derive(Default)]
pub struct RawSql {
    pub queries: Vec<RawQuery>,
    /// The place of each name, with its query's position and its own. Sorted, like `texts`.
    names: Vec<(Span, usize, usize)>,
    /// Each run of SQL, with its query's position.
    texts: Vec<(Span, usize)>,
}

impl RawSql {
    fn new(queries: Vec<RawQuery>) -> Self {
        let (mut names, mut texts) = (Vec::new(), Vec::new());
        for (query_at, query) in queries.iter().enumerate() {
            names.extend(query.names.iter().enumerate().map(|(name_at, name)| (name.span, query_at, name_at)));
            texts.extend(query.written.iter().map(|span| (*span, query_at)));
        }
        names.sort();
        texts.sort();
        Self { queries, names, texts }
    }

    /// The query whose SQL this span is a part of.
    pub fn query_at(&self, span: Span) -> Option<&RawQuery> {
        let (text, position) = self.texts[..self.texts.partition_point(|(text, _)| text.start <= span.start)].last()?;
        text.contains(span).then(|| &self.queries[*position])
    }
}

/// What could be typed at a place in raw SQL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SqlChoice {
    Table(String),
    Column(ResultColumn),
}

impl<'a> Analysis<'a> {
    /// Empty in an app whose schema is not known, and in a migration, which ran on an earlier one.
    pub fn raw_sql(&self) -> &RawSql {
        self.raw_sql.get_or_init(|| {
            if !self.has_sql_to_read() {
                return Arc::default();
            }
            self.snapshot.derive(&self.source.path, |snapshot| match snapshot.source(&self.source.path) {
                Some(source) => Analysis::new(snapshot, &source).read_raw_sql(),
                None => RawSql::default(),
            })
        })
    }

    fn has_sql_to_read(&self) -> bool {
        self.kind != wheels::FileKind::Migration
            && Site::all_in(self.source).next().is_some()
            && !self.snapshot.schema().tables.is_empty()
    }

    fn read_raw_sql(&self) -> RawSql {
        let schema = self.snapshot.schema();
        let mut queries: Vec<_> = Site::all_in(self.source).filter_map(|site| self.read_query(site, &schema)).collect();
        queries.sort_by_key(|query| query.node);
        RawSql::new(queries)
    }

    fn read_query(&self, site: Site, schema: &Schema) -> Option<RawQuery> {
        let datasource = site.datasource(self.snapshot);
        if datasource == Datasource::Other || site.node.has_errors() {
            return None;
        }
        let pieces = pieces::of(site);
        let (texts, covers_all) = text::variants(&pieces, self.source.text(), None);
        let readings: Vec<_> = texts.iter().filter_map(|text| resolve::read(text, schema)).collect();
        let is_whole = covers_all && readings.len() == texts.len();
        let mut tables: Vec<_> = readings.iter().flat_map(|reading| reading.tables.clone()).collect();
        tables.sort();
        tables.dedup();
        Some(RawQuery {
            node: site.node.id(),
            names: agreed_names(&readings, is_whole),
            tables,
            is_on_own_database: datasource == Datasource::Own,
            written: pieces::spans(&pieces),
            rows: Rows::of(site, &readings, is_whole, datasource == Datasource::Own),
        })
    }

    /// The tables and columns in this string or this run of page text.
    pub(crate) fn in_raw_sql(&self, node: Node<'a>) -> Vec<Mention<'a>> {
        let RawSql { queries, names, .. } = self.raw_sql();
        let from = &names[names.partition_point(|(span, ..)| span.start < node.span().start)..];
        let within = from.iter().take_while(|(span, ..)| node.span().contains(*span));
        let is_own = |span: &Span| !node.children().any(|inner| inner.span().contains(*span));
        let mut mentions = Vec::new();
        for &(_, query_at, name_at) in within.filter(|(span, ..)| is_own(span)) {
            let (query, name) = (&queries[query_at], &queries[query_at].names[name_at]);
            let target = match &name.meaning {
                SqlMeaning::Table => Target::Table { models: Vec::new() },
                SqlMeaning::Column { table } => Target::TableColumn { table: table.clone() },
                _ => continue,
            };
            mentions.push(Mention::new(node, &name.text, name.span, target).certain_if(query.is_on_own_database));
        }
        mentions
    }

    /// What could be typed at this offset. `None` outside raw SQL.
    pub fn sql_choices(&self, offset: usize) -> Option<Vec<SqlChoice>> {
        if !self.has_sql_to_read() {
            return None;
        }
        let holds_cursor = |pieces: &Vec<_>| pieces::spans(pieces).iter().any(|span| span.touches(offset));
        let sites = Site::all_in(self.source).filter(|site| site.datasource(self.snapshot) != Datasource::Other);
        let pieces = sites.map(pieces::of).find(holds_cursor)?;
        let (schema, (texts, _)) = (self.snapshot.schema(), text::variants(&pieces, self.source.text(), Some(offset)));
        let readings = texts.iter().filter_map(|text| resolve::read(text, &schema));
        Some(readings.flat_map(|reading| reading.choices).collect())
    }
}

/// The names that mean the same on every way through the branches.
///
/// Conditions can depend on each other, so a way may join parts that never run together. A name therefore counts as
/// unknown only if no way has anything that it could mean.
fn agreed_names(readings: &[Reading], is_whole: bool) -> Vec<SqlName> {
    let has_same_sources = readings.windows(2).all(|pair| pair[0].offered == pair[1].offered);
    let is_settled = is_whole && (has_same_sources || readings.iter().all(|reading| !reading.has_unknown_source));
    let is_offered = |name: &str| readings.iter().any(|reading| reading.offered.contains(&name.to_lowercase()));
    let is_sure = |name: &SqlName| match name.meaning {
        SqlMeaning::Table | SqlMeaning::Column { .. } | SqlMeaning::UnknownTable => true,
        _ => is_settled && (has_same_sources || !is_offered(&name.text)),
    };
    let mut all: Vec<&SqlName> = readings.iter().flat_map(|reading| &reading.names).filter(|it| is_sure(it)).collect();
    all.sort_by_key(|name| name.span);
    let agree = |same: &&[&SqlName]| {
        let is_known = |name: &&SqlName| matches!(name.meaning, SqlMeaning::Column { .. });
        !same.iter().any(is_known) || same.iter().all(|name| name.meaning == same[0].meaning)
    };
    all.chunk_by(|one, other| one.span == other.span).filter(agree).map(|same| same[0].clone()).collect()
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResultColumn {
    pub name: String,
    /// The table whose column of this name it is. `None` for an alias.
    pub table: Option<String>,
}
