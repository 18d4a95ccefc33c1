//! Follows the editor's buffers and the disk, and reacts once to each burst of changes. Nothing runs in between.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use project::App;
use tokio::sync::Notify;
use tower_lsp_server::ls_types::MessageType;

use crate::{diagnostics, session::Session};

/// Long enough for a burst of keys, or a tool that writes several files, to count once.
const SETTLE: Duration = Duration::from_millis(15);

/// The folders at an app's top that hold source, in either layout.
const SOURCE_FOLDERS: [&str; 10] =
    ["app", "config", "controllers", "events", "global", "migrator", "models", "plugins", "tests", "views"];

/// The apps that changed since the last reaction, and whether any of it was on disk.
#[derive(Default)]
pub struct Changes {
    apps: Mutex<HashMap<App, bool>>,
    wake: Notify,
}

impl Changes {
    pub fn buffer_changed(&self, app: &App) {
        self.apps().entry(app.clone()).or_default();
        self.wake.notify_one();
    }

    pub fn disk_changed(&self, app: &App) {
        self.apps().insert(app.clone(), true);
        self.wake.notify_one();
    }

    fn apps(&self) -> MutexGuard<'_, HashMap<App, bool>> {
        self.apps.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs for as long as the server does.
pub async fn follow(session: Arc<Session>) {
    let mut watches = HashMap::new();
    loop {
        session.changes.wake.notified().await;
        tokio::time::sleep(SETTLE).await;
        let changed = std::mem::take(&mut *session.changes.apps());
        for (app, on_disk) in changed {
            let watch = watches.entry(app.clone()).or_insert_with(|| Watch::new(&app, session.changes.clone()));
            if let Err(error) = watch.extend(&app) {
                let message = format!("Changes in {} are seen only at the next edit: {error}", app.root().display());
                session.client.log_message(MessageType::WARNING, message).await;
            }
            app_changed(&session, &app).await;
            if on_disk && session.client_can(|can| can.workspace.as_ref()?.code_lens.as_ref()?.refresh_support) {
                let client = session.client.clone();
                tokio::spawn(async move { client.code_lens_refresh().await });
            }
        }
    }
}

/// The one place that hears that a document of the app was opened, edited, saved or closed, or that its disk changed.
/// Calls never overlap, and a change during one leads to another.
async fn app_changed(session: &Arc<Session>, app: &App) {
    // Checking the open files also builds what their first completion or hover will need.
    diagnostics::show_findings(session, app).await;
}

/// Asks the system for the changes in one app, since not every editor reports them.
struct Watch {
    watcher: Result<RecommendedWatcher, Option<notify::Error>>,
    watched: Arc<Mutex<HashSet<PathBuf>>>,
}

impl Watch {
    fn new(app: &App, changes: Arc<Changes>) -> Self {
        let watched = Arc::<Mutex<HashSet<PathBuf>>>::default();
        let (app, folders) = (app.clone(), watched.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let Ok(event) = event else { return changes.disk_changed(&app) };
            if !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(|path| is_source(path))) {
                // A folder that is made anew must be watched anew.
                folders.lock().unwrap_or_else(PoisonError::into_inner).retain(|own| !event.paths.contains(own));
                changes.disk_changed(&app);
            }
        });
        Self { watcher: watcher.map_err(Some), watched }
    }

    /// Watches the folders that are not yet watched. Each failure is returned once.
    fn extend(&mut self, app: &App) -> notify::Result<()> {
        let watcher = match &mut self.watcher {
            Ok(watcher) => watcher,
            Err(error) => return error.take().map_or(Ok(()), Err),
        };
        let shallow = [app.root().to_owned(), app.absolute("vendor")].map(|path| (path, RecursiveMode::NonRecursive));
        let deep = SOURCE_FOLDERS.map(|name| (app.absolute(name), RecursiveMode::Recursive));
        for (folder, mode) in shallow.into_iter().chain(deep).filter(|(folder, _)| folder.is_dir()) {
            let is_new = self.watched.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.clone());
            if is_new {
                watcher.watch(&folder, mode)?;
            }
        }
        Ok(())
    }
}

/// A folder, or a file that the index or the rules read. Logs and databases change all the time.
fn is_source(path: &Path) -> bool {
    path.extension()
        .is_none_or(|own| ["cfc", "cfm", "json", "toml"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}
