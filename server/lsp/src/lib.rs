//! The language server: converts a request, calls `ide` or the registry, and converts back.

mod abilities;
mod actions;
mod app_file;
mod assist;
mod backend;
mod cancellations;
mod capabilities;
mod colours;
mod convert;
mod diagnostics;
mod disk_watch;
mod documents;
mod execute;
mod extension;
mod failures;
mod findings;
#[cfg(test)]
mod fixture;
mod follow;
mod jumps;
mod logged;
mod navigate;
mod pages;
mod presentation;
mod progress;
mod published;
mod rename;
mod session;
mod sweep;
mod threads;
mod uris;
mod watcher;
mod wire;
mod worker;

use std::{sync::atomic::Ordering, time::Duration};

use tokio::io::{self, AsyncWriteExt};
use tower_lsp_server::{LspService, Server};

use crate::{backend::Backend, logged::Logged};

/// Running commands each take a slot, and must not keep a cancellation from being read.
const CONCURRENT_REQUESTS: usize = 64;
const GRACE_AFTER_INPUT_ENDS: Duration = Duration::from_secs(2);

/// Serves over standard input and output, and returns the exit code.
pub fn serve() -> u8 {
    let served = tokio::runtime::Builder::new_current_thread().enable_time().build().map(|runtime| {
        let was_shut_down = runtime.block_on(serve_until_the_client_goes());
        runtime.shutdown_background();
        u8::from(!was_shut_down)
    });
    served.inspect_err(|error| eprintln!("wheels-lsp: cannot start the language server: {error}")).unwrap_or(1)
}

async fn serve_until_the_client_goes() -> bool {
    let (service, socket) = extension::with_methods(LspService::build(Backend::new))
        .custom_method("window/workDoneProgress/cancel", Backend::cancel_progress)
        .custom_method(wire::REFUSED, Backend::refuse)
        .finish();
    let session = service.inner().session();

    // The library would wait for a running command even after the editor has died, so the input is watched here.
    let (input, mut relay) = io::duplex(1 << 16);
    let input_ended = async {
        _ = wire::relay(io::BufReader::new(io::stdin()), &mut relay).await;
        _ = relay.shutdown().await;
        tokio::time::sleep(GRACE_AFTER_INPUT_ENDS).await;
    };
    tokio::select! {
        () = Server::new(input, io::stdout(), socket).concurrency_level(CONCURRENT_REQUESTS).serve(Logged(service)) => {}
        () = input_ended => {}
    }
    session.was_shut_down.load(Ordering::Relaxed)
}
