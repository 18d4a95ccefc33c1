//! Keeps slow work off the protocol's thread.

use tower_lsp_server::jsonrpc::{Error, Result};

/// Runs `work` on a thread that may block.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::internal_error())
}
