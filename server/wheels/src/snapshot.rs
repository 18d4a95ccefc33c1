//! The app at one moment. The other modules add what Wheels makes of it.

use std::{any::Any, ops::Deref, sync::Arc};

use db::Db;
use project::App;

/// A [`Db`] that is read as a Wheels app. Cloning is cheap, and it can be used from many threads.
#[derive(Clone)]
pub struct Snapshot(pub(crate) Db);

impl Snapshot {
    /// The app as it is on disk, for one use. An [`Index`](crate::Index) follows changes.
    pub fn of(app: App) -> Self {
        Self(Db::of(app))
    }

    /// See [`Db::derive`].
    pub fn derive<T: Any + Send + Sync>(&self, key: &str, compute: impl FnOnce(&Self) -> T) -> Arc<T> {
        self.0.derive(key, |db| compute(&Self(db.clone())))
    }

    /// See [`Db::try_derive`].
    pub fn try_derive<T: Any + Send + Sync, E>(
        &self,
        key: &str,
        compute: impl FnOnce(&Self) -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        self.0.try_derive(key, |db| compute(&Self(db.clone())))
    }

    /// See [`Db::derive_stable`].
    pub fn derive_stable<T>(&self, key: &str, compute: fn(&Self, &str) -> T) -> Arc<T>
    where
        T: Any + Send + Sync + PartialEq,
    {
        self.0.derive_stable(key, move |db, key| compute(&Self(db.clone()), key))
    }
}

impl From<&Db> for Snapshot {
    fn from(db: &Db) -> Self {
        Self(db.clone())
    }
}

impl Deref for Snapshot {
    type Target = Db;

    fn deref(&self) -> &Db {
        &self.0
    }
}
