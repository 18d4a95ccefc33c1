//! The framework's public functions and settings, for the app's version.

mod read;
mod signatures;

use std::sync::Arc;

use project::WheelsVersion;
pub use read::ApiFiles;
pub use signatures::{Api, ApiFunction, ApiParameter, ApiScope, ApiSetting};

use super::Snapshot;

impl Snapshot {
    pub fn api(&self) -> Arc<Api> {
        self.derive("", |snapshot| {
            let installation = snapshot.installation();
            let own = installation.folder.as_ref().map(|folder| snapshot.read_api(folder));
            own.filter(|api| !api.functions.is_empty()).unwrap_or_else(|| {
                // With no release number, the app may be on any release of its major version.
                let newest = WheelsVersion::new(installation.major, u32::MAX, 0);
                Api::embedded_up_to(installation.version.unwrap_or(newest))
            })
        })
    }

    fn read_api(&self, framework: &str) -> Api {
        let files = ApiFiles::listed_by(|folder| self.names_in(format!("{framework}/{folder}").trim_end_matches('/')));
        self.cached("api", framework, &files.paths(), |read| Api::read(&files, read))
    }
}
