//! Runs the server in this process, until it is told to stop.

use std::{
    net::{Ipv4Addr, TcpListener},
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use engine::{EngineConfig, EngineRole};

use super::{
    POLL_INTERVAL, ServerFolder, changes,
    proxy::{self, Site},
    running_app::RunningApp,
    url,
};
use crate::{Code, Context, Error, Result};

const DEFAULT_PORTS: std::ops::Range<u16> = 3000..3100;
/// The engine ends with this process.
const NO_IDLE_LIMIT: Duration = Duration::from_secs(1 << 30);

pub fn serve(context: &Context, folder: &ServerFolder, settings: EngineConfig, port: Option<u16>) -> Result<()> {
    let app = context.app()?;
    let _claim = folder.claim()?;
    let settings = EngineConfig { role: EngineRole::Serve, idle: NO_IDLE_LIMIT, ..settings };
    let mut running = RunningApp::new(app.clone(), settings.clone(), context.caller().clone(), folder.clone());
    let outcome = listen(port).and_then(|(listener, port)| {
        let warning = match running.up_to_date(changes::scan(app, folder)) {
            Ok(_) => None,
            // An edit or a migration can mend these, and each page says what is wrong until then.
            Err(error) if matches!(error.code, Code::Failed | Code::NoDatabase) => Some(error.message),
            Err(error) => return Err(error),
        };
        folder.announce(Ok(port), warning.clone())?;
        warning.iter().for_each(|warning| context.print(format!("warning: {warning}")));
        context.print(format!("Serving the app at {}. Ctrl-C stops it.", url(port)));
        let site = Site::new(app.clone(), folder.clone(), context.caller().clone(), running);
        answer_until_stopped(context, folder, listener, Arc::new(site))
    });
    if let Err(error) = &outcome {
        folder.announce(Err(error.clone()), None)?;
    }
    // So that no request which is still open starts another engine.
    context.caller().cancelled.store(true, Ordering::Relaxed);
    engine::stop_engine(&settings);
    outcome
}

fn listen(port: Option<u16>) -> Result<(TcpListener, u16)> {
    let bind = |port: u16| {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        Ok((listener, port))
    };
    let refused = |error: std::io::Error| {
        let port = port.unwrap_or_default();
        let message = match error.kind() {
            std::io::ErrorKind::AddrInUse => format!("Port {port} is in use by another program."),
            _ => format!("Port {port} cannot be opened: {error}."),
        };
        Error::new(Code::Conflict, message, "Choose another with --port, or leave that out to take a free one.")
    };
    match port {
        Some(port) => bind(port),
        None => DEFAULT_PORTS.map(bind).find(Result::is_ok).unwrap_or_else(|| bind(0)),
    }
    .map_err(refused)
}

fn answer_until_stopped(
    context: &Context,
    folder: &ServerFolder,
    listener: TcpListener,
    site: Arc<Site>,
) -> Result<()> {
    let failed = |error: std::io::Error| Error::new(Code::Failed, format!("The server failed: {error}."), "Try again.");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let outcome = runtime.block_on(async {
        tokio::spawn(proxy::accept(tokio::net::TcpListener::from_std(listener)?, site));
        while !context.is_cancelled() && !folder.is_asked_to_stop() {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        Ok(())
    });
    runtime.shutdown_background();
    outcome.map_err(failed)
}
