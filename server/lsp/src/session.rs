//! The state of one editor connection.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, OnceLock, PoisonError, atomic::AtomicBool},
};

use commands::Workspace;
use project::{App, index::Snapshot};
use tower_lsp_server::{
    Client,
    ls_types::{ClientCapabilities, Uri},
};

use crate::{
    backend::Source,
    changes::Changes,
    convert,
    diagnostics::{Failures, Shown},
    documents::{Documents, Revision},
    progress::Cancellations,
};

pub struct Session {
    pub client: Client,
    pub capabilities: OnceLock<ClientCapabilities>,
    /// The editor's `initializationOptions`.
    pub options: OnceLock<serde_json::Value>,
    pub workspace: Workspace,
    pub changes: Changes,
    pub was_shut_down: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub folders: Vec<PathBuf>,
    pub documents: Documents,
    pub failures: Failures,
    pub shown: Shown,
    pub cancellations: Cancellations,
}

impl Session {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            capabilities: OnceLock::new(),
            options: OnceLock::new(),
            workspace: Workspace::default(),
            changes: Changes::default(),
            was_shut_down: AtomicBool::new(false),
            state: Mutex::default(),
        }
    }

    /// Never held across an `await`, where handlers interleave.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the index what the editor now holds for a document.
    pub fn sync(&self, uri: &Uri) {
        let Some((app, path)) = self.locate(uri) else { return };
        let text = self.state().documents.at(uri).map(|document| document.text.clone());
        self.workspace.with_index(&app, |index| match text {
            Some(text) => index.set_buffer(&path, &text),
            None => index.close_buffer(&path),
        });
        self.changes.buffer_changed(&app);
    }

    /// The app as it is now. Its files are compared with the disk only when that reported a change.
    pub fn snapshot(&self, app: &App) -> Snapshot {
        self.workspace.with_index(app, |index| {
            if self.changes.take_staleness(app) {
                index.refresh();
                self.changes.watch_files(app, &index.snapshot().files());
            }
            index.snapshot()
        })
    }

    /// A file with its app as they are now. `None` for what is no file of an app.
    pub fn source(&self, uri: &Uri) -> Option<Source> {
        let (app, path) = self.locate(uri)?;
        self.source_in(&self.snapshot(&app), uri.clone(), path)
    }

    /// The app's open documents, all on one snapshot. The one edited last comes first.
    pub fn open_sources(&self, app: &App) -> Vec<(Source, Revision)> {
        let snapshot = self.snapshot(app);
        let documents = self.state().documents.all();
        let sources = documents.into_iter().filter_map(|document| {
            let (_, path) = document.place.filter(|(own, _)| own == app)?;
            Some((self.source_in(&snapshot, document.uri, path)?, document.revision))
        });
        sources.collect()
    }

    fn source_in(&self, snapshot: &Snapshot, uri: Uri, path: String) -> Option<Source> {
        let (app, wants_built_ins) = (snapshot.app().clone(), self.wants_built_ins());
        Some(Source { file: snapshot.source(&path)?, uri, app, path, snapshot: snapshot.clone(), wants_built_ins })
    }

    fn locate(&self, uri: &Uri) -> Option<(App, String)> {
        let known = self.state().documents.at(uri).and_then(|document| document.place.clone());
        known.or_else(|| locate(&convert::path(uri)?))
    }

    /// The apps in the workspace's folders, or around them.
    pub fn apps(&self) -> Vec<App> {
        let folders = self.state().folders.clone();
        let near = |folder: &PathBuf| App::containing(folder).map_or_else(|| App::all_within(folder), |app| vec![app]);
        let mut apps: Vec<App> = folders.iter().flat_map(near).collect();
        apps.sort_by(|a, b| a.root().cmp(b.root()));
        apps.dedup();
        apps
    }

    fn wants_built_ins(&self) -> bool {
        self.options.get().is_none_or(|options| options["luceeBuiltIns"] != false)
    }

    pub fn client_can(&self, capability: impl Fn(&ClientCapabilities) -> Option<bool>) -> bool {
        self.capabilities.get().and_then(capability).unwrap_or(false)
    }
}

/// The nearest app to a file, and the file's path in it.
pub fn locate(file: &Path) -> Option<(App, String)> {
    let app = App::containing(file)?;
    app.relative(file).map(|path| (app, path))
}
