//! The type of what raw SQL returns.

use std::sync::Arc;

use syntax::{Node, Role};

use super::{ResultColumn, resolve::Reading, site::Site};
use crate::{
    Analysis, Mention, Target, Type,
    body::{Key, Keys},
    flow,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowsShape {
    Query,
    /// With `returnType="array"`.
    Array,
    /// The struct of one row.
    Row,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rows {
    pub shape: RowsShape,
    pub columns: Arc<[ResultColumn]>,
    /// Whether the query gives no other column.
    pub complete: bool,
    /// False when the value can also be something else, or may come from another database.
    pub certain: bool,
}

impl Rows {
    /// The columns of all the ways through the query's branches.
    pub(super) fn of(site: Site, readings: &[Reading], is_whole: bool, certain: bool) -> Option<Self> {
        let shape = match site.option("returnType").map(Node::constant) {
            None if !site.has_hidden_options() => RowsShape::Query,
            Some(Some(name)) if name.eq_ignore_ascii_case("query") => RowsShape::Query,
            Some(Some(name)) if name.eq_ignore_ascii_case("array") => RowsShape::Array,
            _ => return None,
        };
        let results: Vec<_> = readings.iter().map(|reading| reading.result.as_ref()).collect::<Option<_>>()?;
        let mut columns: Vec<ResultColumn> = Vec::new();
        for column in results.iter().flat_map(|result| &result.all) {
            match columns.iter_mut().find(|own| own.name.eq_ignore_ascii_case(&column.name)) {
                Some(own) if own.table != column.table => own.table = None,
                Some(_) => {}
                None => columns.push(column.clone()),
            }
        }
        let complete = is_whole && results.iter().all(|result| result.complete);
        (!columns.is_empty()).then(|| Self { shape, columns: columns.into(), complete, certain })
    }

    pub fn column(&self, name: &str) -> Option<&ResultColumn> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    /// One row, as a loop or an index gives it.
    pub(crate) fn at_key(&self, key: Key) -> Option<Type> {
        let is_row =
            matches!((self.shape, key), (RowsShape::Array, Key::Any | Key::Element) | (RowsShape::Query, Key::Element));
        is_row.then(|| Type::Rows(Self { shape: RowsShape::Row, ..self.clone() }))
    }
}

impl<'a> Analysis<'a> {
    /// What this call or tag returns, if it runs SQL.
    pub(crate) fn result_of_sql(&self, node: Node) -> Option<Type> {
        let queries = &Site::at(node).map(|_| self.raw_sql())?.queries;
        let position = queries.binary_search_by_key(&node.id(), |query| query.node).ok()?;
        queries[position].rows.clone().map(Type::Rows)
    }

    /// What a `cfquery` puts in the variable that it names, with the keys that lead on into it.
    pub(crate) fn stored_by_query(&self, site: flow::Site) -> Option<(Type, Keys)> {
        let write = self.write_at(site).filter(|write| site.keys.starts_with(&write.keys))?;
        let tag = self.source.node(write.statement)?;
        tag.attribute("name").filter(|name| name.span().contains(write.span))?;
        Some((self.result_of_sql(tag)?, site.keys.skip(write.keys.len())))
    }

    /// The result of raw SQL that an expression holds, or the variable that a string names.
    pub fn rows_of(&self, node: Node) -> Option<Rows> {
        let node = node.unquoted();
        let held = if node.as_str().is_some() { self.variable_type(node) } else { self.type_of(node) };
        if let Some(Type::Rows(rows)) = held { Some(rows) } else { None }
    }

    /// The results of raw SQL whose columns are bare names at this node, from the innermost loop outward.
    pub fn raw_rows_at(&self, node: Node) -> Vec<Rows> {
        let loops = node.self_and_ancestors().filter(|outer| outer.role() == Role::Body).filter_map(Node::parent);
        let queries = loops.filter_map(|tag| tag.as_tag()?.attribute("query"));
        queries.filter_map(|query| self.rows_of(query)).filter(|rows| rows.shape == RowsShape::Query).collect()
    }

    /// The table's column in `rows.title`, or in a bare `title` inside a loop over the rows.
    pub(crate) fn in_raw_rows(&self, node: Node<'a>) -> Option<Mention<'a>> {
        let rows = match node.child(Role::Receiver) {
            Some(receiver) => self.rows_of(receiver).filter(|rows| rows.shape != RowsShape::Array)?,
            None if node.role() == Role::Target => return None,
            None => self.raw_rows_at(node).into_iter().find(|rows| rows.column(node.name()).is_some())?,
        };
        let target = Target::TableColumn { table: rows.column(node.name())?.table.clone()? };
        Some(Mention::new(node, node.name(), node.name_span(), target).certain_if(rows.certain))
    }
}
