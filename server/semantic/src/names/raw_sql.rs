//! The tables and columns that raw SQL names, and those of its result.

use syntax::{Node, Role, Span};

use crate::{
    Analysis, Mention, Target,
    sql::{RowsShape, SqlMeaning},
};

impl<'a> Analysis<'a> {
    /// The tables and columns in this string or this run of page text.
    pub(super) fn in_raw_sql(&self, node: Node<'a>) -> Vec<Mention<'a>> {
        let is_own = |span: &Span| !node.children().any(|inner| inner.span().contains(*span));
        let mut mentions = Vec::new();
        for (query, name) in self.raw_sql().names_within(node.span()).filter(|(_, name)| is_own(&name.span)) {
            let target = match &name.meaning {
                SqlMeaning::Table => Target::Table { models: Vec::new() },
                SqlMeaning::Column { table } => Target::TableColumn { table: table.clone() },
                _ => continue,
            };
            mentions.push(Mention::new(node, &name.text, name.span, target).certain_if(query.is_on_own_database));
        }
        mentions
    }

    /// The table's column in `rows.title`, or in a bare `title` inside a loop over the rows.
    pub(super) fn in_raw_rows(&self, node: Node<'a>) -> Option<Mention<'a>> {
        let rows = match node.child(Role::Receiver) {
            Some(receiver) => self.rows_of(receiver).filter(|rows| rows.shape != RowsShape::Array)?,
            None if node.role() == Role::Target => return None,
            None => self.raw_rows_at(node).into_iter().find(|rows| rows.column(node.name()).is_some())?,
        };
        let target = Target::TableColumn { table: rows.column(node.name())?.table.clone()? };
        Some(Mention::new(node, node.name(), node.name_span(), target).certain_if(rows.certain))
    }
}
