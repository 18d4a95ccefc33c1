//! The started app behind the server.

use std::{
    sync::{atomic::Ordering, mpsc},
    thread::{self, JoinHandle},
};

use engine::{
    EngineConfig, Line, Mail, Monitor, PrivateEngine,
    jobs::serve::{Serve, ServeEvent},
};
use project::App;

use super::{ServerFolder, changes::need_restart};
use crate::{Caller, Progress, Result, inert, runtime::explain, stamps::Stamps};

pub struct RunningApp {
    app: App,
    settings: EngineConfig,
    caller: Caller,
    folder: ServerFolder,
    start: Option<Start>,
    /// The files as the last request found them.
    seen: Stamps,
}

/// The thread follows the job that keeps the app up.
struct Start {
    line: Line,
    thread: JoinHandle<()>,
}

impl RunningApp {
    pub fn new(app: App, settings: EngineConfig, caller: Caller, folder: ServerFolder) -> Self {
        Self { app, settings, caller, folder, start: None, seen: Stamps::new() }
    }

    /// Starts the app unless it is up, and has seen the files as they are `now`.
    pub fn up_to_date(&mut self, now: Stamps) -> Result<Line> {
        let is_stale = need_restart(&self.app, &self.seen, &now);
        self.seen = now;
        if let Some(old) = self.start.take_if(|start| is_stale || start.thread.is_finished()) {
            _ = old.line.hang_up();
            _ = old.thread.join();
        }
        let start = match self.start.take() {
            Some(start) => start,
            None => self.start_app().map_err(|error| explain(error, Some(&self.app)))?,
        };
        Ok(self.start.insert(start).line.clone())
    }

    fn start_app(&self) -> Result<Start, engine::Error> {
        let (sender, started) = mpsc::channel();
        let (settings, caller, folder) = (self.settings.clone(), self.caller.clone(), self.folder.clone());
        let thread = thread::spawn(move || {
            let progress =
                |message: &str| (caller.on_progress)(Progress { message: message.into(), ..Progress::default() });
            let cancelled = || caller.cancelled.load(Ordering::Relaxed) || folder.is_asked_to_stop();
            let on_event = |event, line: &Line| {
                match event {
                    ServeEvent::Ready => _ = sender.send(Ok(line.clone())),
                    ServeEvent::Mail(mail) => {
                        (caller.on_progress)(Progress::output(&in_words(&mail, settings.sends_mail)))
                    }
                }
                Ok(())
            };
            let monitor = Monitor { progress: &progress, blocked: &progress, cancelled: &cancelled };
            if let Err(error) = PrivateEngine::open(&settings, monitor).and_then(|it| it.converse(&Serve {}, on_event))
            {
                _ = sender.send(Err(error));
            }
        });
        let line = started.recv().unwrap_or(Err(engine::Error::Aborted))?;
        Ok(Start { line, thread })
    }
}

fn in_words(mail: &Mail, is_sent: bool) -> String {
    let fate = if is_sent { "Sent" } else { "Captured" };
    inert(&format!(
        "{fate} mail to {}: {}\n{}",
        mail.to.join(", "),
        mail.subject,
        crate::html::printed_text(&mail.body)
    ))
}
