//! Standard output, written by a thread of its own. A client that stops reading then blocks nothing else.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tokio::sync::Notify;

use crate::limits::UNREAD_OUTPUT_BYTES;

/// Small enough that a slow reader is seen to make progress.
const CHUNK_BYTES: usize = 4096;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone)]
pub struct Output {
    lines: mpsc::Sender<String>,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    unread_bytes: AtomicUsize,
    has_overflowed: AtomicBool,
    is_closed: AtomicBool,
    lost: Notify,
}

impl Output {
    pub fn start() -> Self {
        let (lines, queued) = mpsc::channel();
        let state = Arc::<State>::default();
        let shared = state.clone();
        thread::spawn(move || {
            if write_lines(queued, &shared).is_err() {
                shared.is_closed.store(true, Ordering::SeqCst);
                shared.lost.notify_one();
            }
        });
        Self { lines, state }
    }

    pub fn send(&self, message: &Value) {
        if self.has_overflowed() || self.state.unread_bytes.load(Ordering::SeqCst) > UNREAD_OUTPUT_BYTES {
            self.state.has_overflowed.store(true, Ordering::SeqCst);
            return self.state.lost.notify_one();
        }
        let line = format!("{message}\n");
        self.state.unread_bytes.fetch_add(line.len(), Ordering::SeqCst);
        _ = self.lines.send(line);
    }

    pub fn has_overflowed(&self) -> bool {
        self.state.has_overflowed.load(Ordering::SeqCst)
    }

    /// Returns once the client has closed the output, or has left too much of it unread.
    pub async fn lost(&self) {
        self.state.lost.notified().await;
    }

    /// Waits for the client to take the rest, unless it takes nothing for as long as `patience`.
    pub fn finish(&self, patience: Duration) {
        let (mut unread, mut last_progress) = (usize::MAX, Instant::now());
        while !self.state.is_closed.load(Ordering::SeqCst) && last_progress.elapsed() < patience {
            match self.state.unread_bytes.load(Ordering::SeqCst) {
                0 => return,
                now if now != unread => (unread, last_progress) = (now, Instant::now()),
                _ => {}
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}

fn write_lines(lines: mpsc::Receiver<String>, state: &State) -> io::Result<()> {
    for line in lines {
        for chunk in line.as_bytes().chunks(CHUNK_BYTES) {
            io::stdout().write_all(chunk)?;
            state.unread_bytes.fetch_sub(chunk.len(), Ordering::SeqCst);
        }
    }
    Ok(())
}
