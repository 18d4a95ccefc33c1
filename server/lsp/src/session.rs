//! The state of one editor connection.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError, atomic::AtomicBool},
};

use commands::Workspace;
use tower_lsp_server::{Client, ls_types::ClientCapabilities};

use crate::{diagnostics::Failures, documents::Documents, progress::Cancellations};

pub struct Session {
    pub client: Client,
    pub capabilities: OnceLock<ClientCapabilities>,
    pub workspace: Workspace,
    pub was_shut_down: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    pub folders: Vec<PathBuf>,
    pub documents: Documents,
    pub failures: Failures,
    pub cancellations: Cancellations,
}

impl Session {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            capabilities: OnceLock::new(),
            workspace: Workspace::default(),
            was_shut_down: AtomicBool::new(false),
            state: Mutex::default(),
        }
    }

    /// Never held across an `await`, where handlers interleave.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn client_can(&self, capability: impl Fn(&ClientCapabilities) -> Option<bool>) -> bool {
        self.capabilities.get().and_then(capability).unwrap_or(false)
    }
}
