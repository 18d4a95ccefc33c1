//! Tables and columns, in raw SQL and on what it returns.

use semantic::{Analysis, ResultColumn, Rows, RowsShape, SqlChoice};

use super::item::{Completion, CompletionKind};
use crate::describe;

/// `None` outside raw SQL.
pub fn names(analysis: &Analysis, offset: usize) -> Option<Vec<Completion>> {
    let item = |choice| match choice {
        SqlChoice::Table(name) => Completion::new(CompletionKind::Table, name, "table"),
        SqlChoice::Column(own) => column(analysis, &own),
    };
    Some(analysis.sql_choices(offset)?.into_iter().map(item).collect())
}

pub fn columns(analysis: &Analysis, rows: &Rows) -> Vec<Completion> {
    rows.columns.iter().filter(|_| rows.shape != RowsShape::Array).map(|own| column(analysis, own)).collect()
}

fn column(analysis: &Analysis, column: &ResultColumn) -> Completion {
    let schema = analysis.snapshot.schema();
    let described = |table: &String| {
        Some(format!("{table}: {}", describe::column_type(schema.table(table)?.column(&column.name)?)))
    };
    let detail = column.table.as_ref().and_then(described).unwrap_or_else(|| "of the query".into());
    Completion::new(CompletionKind::Property, &column.name, detail)
}
