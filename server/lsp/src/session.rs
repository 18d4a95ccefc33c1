//! The state of one editor connection.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, atomic::AtomicBool},
};

use commands::Workspace;
use project::App;
use tower_lsp_server::{
    Client,
    ls_types::{ClientCapabilities, Uri},
};
use wheels::Snapshot;

use crate::{
    backend::Source,
    changes, convert,
    diagnostics::{Failures, Shown},
    documents::Documents,
    progress::Cancellations,
    worker::Worker,
};

pub struct Session {
    pub client: Client,
    pub capabilities: OnceLock<ClientCapabilities>,
    /// The editor's `initializationOptions`.
    pub options: OnceLock<serde_json::Value>,
    pub workspace: Arc<Workspace>,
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
    workers: HashMap<App, Arc<Worker>>,
}

impl Session {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            capabilities: OnceLock::new(),
            options: OnceLock::new(),
            workspace: Arc::default(),
            was_shut_down: AtomicBool::new(false),
            state: Mutex::default(),
        }
    }

    /// Never held across an `await`, where handlers interleave, nor during slow work: the protocol's thread takes it.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first call for an app starts to follow it.
    pub fn worker(self: &Arc<Self>, app: &App) -> Arc<Worker> {
        let start = || {
            let worker = Arc::new(Worker::start(app.clone(), self.workspace.clone()));
            tokio::spawn(changes::follow(self.clone(), worker.clone()));
            worker
        };
        self.state().workers.entry(app.clone()).or_insert_with(start).clone()
    }

    pub fn workers(&self) -> Vec<Arc<Worker>> {
        self.state().workers.values().cloned().collect()
    }

    /// Tells the index what the editor now holds for a document.
    pub fn sync(self: &Arc<Self>, uri: &Uri) {
        let Some((app, path)) = self.locate(uri) else { return };
        let text = self.state().documents.at(uri).map(|document| document.text.clone());
        self.worker(&app).edit(path, text);
    }

    /// Parses the file, so it is not for the protocol's thread.
    pub fn source(&self, snapshot: &Snapshot, uri: Uri, path: String) -> Option<Source> {
        let (app, wants_built_ins) = (snapshot.app().clone(), self.wants_built_ins());
        Some(Source { file: snapshot.source(&path)?, uri, app, path, snapshot: snapshot.clone(), wants_built_ins })
    }

    /// The file's app and its path there. `None` for what is no file of an app.
    pub fn locate(&self, uri: &Uri) -> Option<(App, String)> {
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
