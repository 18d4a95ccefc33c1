//! The columns that raw SQL returns.

use std::sync::Arc;

use syntax::Node;

use super::{names::ResultColumn, resolve::Reading, site::Site};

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
}
