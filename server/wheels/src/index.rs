//! The app as it changes.

use std::ops::{Deref, DerefMut};

use db::Store;
use project::App;

use crate::Snapshot;

/// A [`Store`] whose views are read as a Wheels app.
pub struct Index(Store);

impl Index {
    /// Reads no source yet.
    pub fn new(app: App) -> Self {
        Self(Store::new(app))
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.0.db())
    }
}

impl Deref for Index {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.0
    }
}

impl DerefMut for Index {
    fn deref_mut(&mut self) -> &mut Store {
        &mut self.0
    }
}
