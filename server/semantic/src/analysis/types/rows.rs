//! The type of what raw SQL returns.

use syntax::{Node, Role};

use super::Type;
use crate::{
    Analysis,
    analysis::flow::Site,
    body::{Key, Keys},
    sql::{self, Rows, RowsShape},
};

impl Rows {
    /// One row, as a loop or an index gives it.
    pub(super) fn at_key(&self, key: Key) -> Option<Type> {
        let is_row =
            matches!((self.shape, key), (RowsShape::Array, Key::Any | Key::Element) | (RowsShape::Query, Key::Element));
        is_row.then(|| Type::Rows(Self { shape: RowsShape::Row, ..self.clone() }))
    }
}

impl Analysis<'_> {
    /// What this call or tag returns, if it runs SQL.
    pub(super) fn result_of_sql(&self, node: Node) -> Option<Type> {
        sql::is_query(node).then(|| self.raw_sql().rows_from(node.id()))?.cloned().map(Type::Rows)
    }

    /// What a `cfquery` puts in the variable that it names, with the keys that lead on into it.
    pub(super) fn stored_by_query(&self, site: Site) -> Option<(Type, Keys)> {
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
}
