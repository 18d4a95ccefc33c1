//! The state of one editor connection.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, atomic::AtomicBool},
};

use commands::{COMMANDS, Workspace};
use project::App;
use tower_lsp_server::{
    Client,
    ls_types::{ClientCapabilities, DiagnosticTag, Uri},
};
use wheels::Snapshot;

use crate::{
    abilities::Abilities,
    app_file::AppFile,
    cancellations::Cancellations,
    convert,
    documents::{Documents, locate},
    failures::Failures,
    published::Published,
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
    pub published: Published,
    pub cancellations: Cancellations,
    pub workers: HashMap<App, Arc<Worker>>,
    /// The applied migrations that the latest status told of.
    pub applied: HashMap<App, Option<Vec<String>>>,
}

impl Session {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            capabilities: OnceLock::new(),
            options: OnceLock::new(),
            workspace: Arc::new(Workspace::new(COMMANDS)),
            was_shut_down: AtomicBool::new(false),
            state: Mutex::default(),
        }
    }

    /// Never held across an `await`, where handlers interleave, nor during slow work: the protocol's thread takes it.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn workers(&self) -> Vec<Arc<Worker>> {
        self.state().workers.values().cloned().collect()
    }

    /// Parses the file, so it is not for the protocol's thread.
    pub fn source(&self, snapshot: &Snapshot, uri: Uri, path: String) -> Option<AppFile> {
        let (app, wants_built_ins) = (snapshot.app().clone(), self.option("luceeBuiltIns") != Some(false));
        let (file, abilities) =
            (snapshot.source(&path)?, self.capabilities.get().map(Abilities::of).unwrap_or_default());
        Some(AppFile { file, uri, app, path, snapshot: snapshot.clone(), wants_built_ins, abilities })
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

    /// A switch among the editor's `initializationOptions`.
    pub fn option(&self, name: &str) -> Option<bool> {
        self.options.get()?[name].as_bool()
    }

    /// The editor's answer is not waited for.
    pub fn refresh_lenses(&self) {
        if self.client_can(|can| can.workspace.as_ref()?.code_lens.as_ref()?.refresh_support) {
            let client = self.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
    }

    /// An editor that cannot fade code would show each unused name as a problem.
    pub fn can_fade(&self) -> bool {
        self.client_can(|can| {
            let tags = can.text_document.as_ref()?.publish_diagnostics.as_ref()?.tag_support.as_ref()?;
            Some(tags.value_set.contains(&DiagnosticTag::UNNECESSARY))
        })
    }

    pub fn client_can(&self, capability: impl Fn(&ClientCapabilities) -> Option<bool>) -> bool {
        self.capabilities.get().and_then(capability).unwrap_or(false)
    }
}
