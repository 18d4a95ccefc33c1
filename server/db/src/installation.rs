//! Which Wheels the app has.

use std::sync::Arc;

use project::WheelsVersion;

use crate::Db;

#[derive(Debug, PartialEq, Eq)]
pub struct Installation {
    /// The folder of the app's own copy, if it has one.
    pub folder: Option<String>,
    /// `None` when nothing says, as with a source checkout that has no release number.
    pub version: Option<WheelsVersion>,
    /// Told from the framework's files or the layout when there is no release number.
    pub major: u32,
}

impl Db {
    pub fn installation(&self) -> Arc<Installation> {
        self.derive_stable("", |db, _| {
            let app = db.app();
            for path in WheelsVersion::evidence() {
                db.stamp(&path);
            }
            let folder = app.framework().and_then(|folder| app.relative(&folder));
            Installation { folder, version: app.wheels_version(), major: app.wheels_major() }
        })
    }
}
