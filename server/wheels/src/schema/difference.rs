//! How a database differs from what the source says.

use std::collections::HashSet;

use super::{
    table::{Column, Table},
    whole::Schema,
};
use crate::Place;

/// Wheels creates these by itself, when the app first uses their feature.
const MADE_ON_DEMAND: &[&str] = &["wheels_jobs", "wheels_job_locks", "wheels_events", "wheels_rate_limits"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    pub table: String,
    pub column: Option<String>,
    pub message: String,
    /// In the source.
    pub place: Option<Place>,
}

impl Schema {
    /// In the order of the tables' names. Nothing is said of what the source may or may not have.
    pub fn differences_from(&self, database: &Schema) -> Vec<Difference> {
        let mut differences = Vec::new();
        // The database is described only as far as the app's connection sees it without naming a namespace.
        let found = self.tables.iter().filter(|table| database.table(&table.name).is_some());
        let seen: HashSet<_> = found.map(|table| &table.namespace).chain([&None]).collect();
        for table in &self.tables {
            let is_elsewhere = !seen.contains(&table.namespace) || table.name.contains('.');
            match database.table(&table.name) {
                Some(real) => differences.extend(of_columns(table, real)),
                None if table.complete && !is_elsewhere => {
                    let message = format!("The database lacks the table `{}`.", table.name);
                    let place = Some(table.place.clone());
                    differences.push(Difference { table: table.name.clone(), column: None, message, place });
                }
                None => {}
            }
        }
        let may_be_hidden = |table: &Table| !self.unread.is_empty() || syntax::is_one_of(&table.name, MADE_ON_DEMAND);
        for real in database.tables.iter().filter(|real| self.table(&real.name).is_none() && !may_be_hidden(real)) {
            let message = format!("The database has the table `{}`, which the source lacks.", real.name);
            differences.push(Difference { table: real.name.clone(), column: None, message, place: None });
        }
        differences.sort_by_cached_key(|difference| difference.table.to_lowercase());
        differences
    }
}

fn of_columns(table: &Table, real: &Table) -> Vec<Difference> {
    let mut differences = Vec::new();
    if !table.complete {
        return differences;
    }
    let mut add = |column: &Column, place: &Place, words: String| {
        let message = format!("The column `{}.{}` {words}.", table.name, column.name);
        let (column, place) = (Some(column.name.clone()), Some(place.clone()));
        differences.push(Difference { table: table.name.clone(), column, message, place });
    };
    for column in &table.columns {
        match real.column(&column.name) {
            Some(other) => of_definitions(column, other).for_each(|words| add(column, &column.place, words)),
            None if real.complete => add(column, &column.place, "is in the source, and not in the database".into()),
            None => {}
        }
    }
    for column in real.columns.iter().filter(|column| table.column(&column.name).is_none()) {
        add(column, &table.place, "is in the database, and not in the source".into());
    }
    differences
}

/// A column without a type is one of a view, or one whose definition is computed.
fn of_definitions(column: &Column, real: &Column) -> impl Iterator<Item = String> {
    let real_type = real.sql_type.as_ref().filter(|it| !it.written.is_empty() && !column.kind.is_empty());
    let of_type = real_type.and_then(|real_type| {
        let (own, is_alike) = match &column.sql_type {
            Some(own) => (&own.written, real_type.may_store(&own.kind) || !real_type.is_common()),
            None => (&column.kind, real_type.may_store(&column.kind)),
        };
        match column.limit.as_ref().zip(real.limit.as_ref()) {
            _ if !is_alike => Some(format!("is `{}` in the database, and `{own}` in the source", real_type.written)),
            Some((own, other)) if own != other && own.parse::<u32>().is_ok() => {
                Some(format!("holds {other} characters in the database, and {own} in the source"))
            }
            _ => None,
        }
    });
    // Where `changeColumn` does not say, some adapters keep `NOT NULL` and others drop it.
    let may_have_kept = column.is_redefined && column.sql_type.is_none();
    let of_nulls = match (column.nullable, real.nullable) {
        _ if real_type.is_none() || column.primary_key || real.primary_key => None,
        (false, true) => Some("allows null in the database, and not in the source".into()),
        (true, false) if !may_have_kept => Some("allows null in the source, and not in the database".into()),
        _ => None,
    };
    of_type.into_iter().chain(of_nulls)
}
