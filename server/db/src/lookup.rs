//! A derived value that covers the whole app, and of which each reader needs one row.

use std::{
    any::{Any, TypeId},
    convert::Infallible,
    sync::Arc,
};

use crate::{
    Db,
    db::Recheck,
    derived::{Input, Outdated, Stable, Value},
};

/// With a plain derived value, a change to any row would outdate the readers of all rows.
pub trait LookupTable: Any + Send + Sync {
    type Row: Any + Send + Sync + PartialEq;

    fn build(db: &Db) -> Self;

    fn row(&self, key: &str) -> Self::Row;

    /// The keys of all rows that differ. It may name others too.
    fn changed_keys(&self, before: &Self) -> Vec<&str>;
}

impl Db {
    /// One row of the app's table. What reads it is kept across edits that change only other rows.
    pub fn row<T: LookupTable>(&self, key: &str) -> Arc<T::Row> {
        self.derive_stable(key, |db, key| db.table::<T>().row(key))
    }

    /// Only rows may rest on this, since no other reader hears of a change.
    fn table<T: LookupTable>(&self) -> Arc<T> {
        let stable =
            || Some(Stable::<Recheck> { recheck: Arc::new(|db| drop(db.table::<T>())), compare: changed_rows::<T> });
        let Ok(table) = self.keep("", |db| Ok::<_, Infallible>(T::build(db)), stable);
        table
    }
}

fn changed_rows<T: LookupTable>(before: &Value, now: &Value) -> Outdated {
    let (Some(before), Some(now)) = (before.downcast_ref::<T>(), now.downcast_ref::<T>()) else { return Outdated::All };
    let row = |key| Input::Derived(TypeId::of::<T::Row>(), key).key();
    Outdated::Only(now.changed_keys(before).into_iter().map(row).collect())
}
