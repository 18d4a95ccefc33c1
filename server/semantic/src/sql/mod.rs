//! The SQL of `queryExecute` and `cfquery`, read against the schema.
//!
//! - `pieces` collects what the CFML writes: text, interpolated parts and branches.
//! - `text` makes plain SQL of that, once for each way through the branches.
//! - `parse` hands it to `sqlparser`, and `resolve` looks each name up.
//! - `rows` gives the columns of the result.

mod names;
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

pub use names::{ResultColumn, SqlChoice, SqlMeaning, SqlName};
use resolve::Reading;
pub use rows::{Rows, RowsShape};
use site::{Datasource, Site};
use syntax::{Node, NodeId, Span};
use wheels::{FileKind, Schema, Snapshot, Source};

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
    pub(crate) fn of(snapshot: &Snapshot, source: &Source) -> Arc<Self> {
        if !has_sql_to_read(snapshot, source) {
            return Arc::default();
        }
        snapshot.derive(&source.path, |snapshot| {
            let Some(source) = snapshot.source(&source.path) else { return Self::default() };
            let schema = snapshot.schema();
            let mut queries: Vec<_> =
                Site::all_in(&source).filter_map(|site| read_query(snapshot, &source, site, &schema)).collect();
            queries.sort_by_key(|query| query.node);
            Self::new(queries)
        })
    }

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

    /// What this call or tag returns.
    pub(crate) fn rows_from(&self, node: NodeId) -> Option<&Rows> {
        let position = self.queries.binary_search_by_key(&node, |query| query.node).ok()?;
        self.queries[position].rows.as_ref()
    }

    /// The names inside a span, each with its query.
    pub(crate) fn names_within(&self, outer: Span) -> impl Iterator<Item = (&RawQuery, &SqlName)> {
        let from = &self.names[self.names.partition_point(|(span, ..)| span.start < outer.start)..];
        let within = from.iter().take_while(move |(span, ..)| outer.contains(*span));
        within.map(|&(_, query_at, name_at)| (&self.queries[query_at], &self.queries[query_at].names[name_at]))
    }

    /// The query whose SQL this span is a part of.
    pub fn query_at(&self, span: Span) -> Option<&RawQuery> {
        let (text, position) = self.texts[..self.texts.partition_point(|(text, _)| text.start <= span.start)].last()?;
        text.contains(span).then(|| &self.queries[*position])
    }
}

/// Whether this call or tag runs SQL.
pub(crate) fn is_query(node: Node) -> bool {
    Site::at(node).is_some()
}

/// What could be typed at this offset. `None` outside raw SQL.
pub(crate) fn choices(snapshot: &Snapshot, source: &Source, offset: usize) -> Option<Vec<SqlChoice>> {
    if !has_sql_to_read(snapshot, source) {
        return None;
    }
    let holds_cursor = |pieces: &Vec<_>| pieces::spans(pieces).iter().any(|span| span.touches(offset));
    let sites = Site::all_in(source).filter(|site| site.datasource(snapshot) != Datasource::Other);
    let pieces = sites.map(pieces::of).find(holds_cursor)?;
    let (schema, (texts, _)) = (snapshot.schema(), text::variants(&pieces, source.text(), Some(offset)));
    let readings = texts.iter().filter_map(|text| resolve::read(text, &schema));
    Some(readings.flat_map(|reading| reading.choices).collect())
}

fn has_sql_to_read(snapshot: &Snapshot, source: &Source) -> bool {
    Site::all_in(source).next().is_some()
        && snapshot.kind_of(&source.path) != FileKind::Migration
        && !snapshot.schema().tables.is_empty()
}

fn read_query(snapshot: &Snapshot, source: &Source, site: Site, schema: &Schema) -> Option<RawQuery> {
    let datasource = site.datasource(snapshot);
    if datasource == Datasource::Other || site.node.has_errors() {
        return None;
    }
    let pieces = pieces::of(site);
    let (texts, covers_all) = text::variants(&pieces, source.text(), None);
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
