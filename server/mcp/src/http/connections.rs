//! The open connections. When there are too many, the one that has kept the server waiting longest gives way, so that
//! clients which stall cannot lock the others out.

use std::{
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Instant,
};

use tokio::{sync::Notify, time::timeout};

use crate::limits::{CONNECTIONS, IDLE_PATIENCE};

#[derive(Default)]
pub struct Connections(Vec<Weak<Connection>>);

pub struct Connection {
    /// `None` while a request is being answered.
    waiting_since: Mutex<Option<Instant>>,
    dismissal: Notify,
}

/// Keeps a connection from being dismissed.
pub struct Answering(Arc<Connection>);

impl Connections {
    /// `None` if every place is taken by a request that is being answered.
    pub fn admit(&mut self) -> Option<Arc<Connection>> {
        self.0.retain(|connection| connection.strong_count() > 0);
        if self.0.len() >= CONNECTIONS && !self.dismiss_one() {
            return None;
        }
        let connection =
            Arc::new(Connection { waiting_since: Mutex::new(Some(Instant::now())), dismissal: Notify::new() });
        self.0.push(Arc::downgrade(&connection));
        Some(connection)
    }

    pub fn dismiss_one(&mut self) -> bool {
        let waiting = self.0.iter().enumerate().filter_map(|(at, it)| Some((it.upgrade()?.waiting_since()?, at)));
        let Some((_, longest)) = waiting.min() else { return false };
        self.0.swap_remove(longest).upgrade().inspect(|connection| connection.dismissal.notify_one()).is_some()
    }
}

impl Connection {
    fn waiting_since(&self) -> Option<Instant> {
        *self.waiting_since.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set_waiting_since(&self, since: Option<Instant>) {
        *self.waiting_since.lock().unwrap_or_else(PoisonError::into_inner) = since;
    }

    pub fn answering(self: &Arc<Self>) -> Answering {
        self.set_waiting_since(None);
        Answering(self.clone())
    }

    /// Returns when the connection must end: its place is needed, or it has been idle for too long.
    pub async fn dismissed(&self) {
        loop {
            let waited = self.waiting_since().map(|since| since.elapsed()).unwrap_or_default();
            let Some(left) = IDLE_PATIENCE.checked_sub(waited) else { return };
            if timeout(left, self.dismissal.notified()).await.is_ok() {
                return;
            }
        }
    }
}

impl Drop for Answering {
    fn drop(&mut self) {
        self.0.set_waiting_since(Some(Instant::now()));
    }
}

#[test]
fn only_a_connection_that_is_not_being_answered_gives_way() {
    let mut connections = Connections::default();
    let open: Vec<_> = (0..CONNECTIONS).map(|_| connections.admit().unwrap()).collect();
    let mut answering: Vec<_> = open.iter().map(Connection::answering).collect();
    assert!(connections.admit().is_none());

    answering.remove(7);
    assert!(connections.admit().is_some());
    let dismissed: Vec<_> = (0..CONNECTIONS).filter(|&at| Arc::weak_count(&open[at]) == 0).collect();
    assert_eq!(dismissed, [7]);
}
