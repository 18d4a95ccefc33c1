//! Queues for the threads that calls run on. Each kind of call has its own, so that slow ones hold up only each other.

use std::sync::Arc;

use commands::{Command, Effect, Surface};
use rmcp::model::ErrorData;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::adapter;

pub struct Lanes {
    /// Calls that only read or write files.
    pub quick: Lane,
    /// Calls that run CFML or another program. Those of one engine take turns anyway.
    pub slow: Lane,
    /// Listing drop-in tools, which may wait for the engine to describe one.
    pub listing: Lane,
}

pub struct Lane {
    threads: Arc<Semaphore>,
    places: Arc<Semaphore>,
}

/// A place in a queue.
pub struct Ticket {
    threads: Arc<Semaphore>,
    place: OwnedSemaphorePermit,
}

impl Lanes {
    pub fn new() -> Self {
        Self { quick: Lane::new(4, 4096), slow: Lane::new(4, 128), listing: Lane::new(1, 128) }
    }

    pub fn of(&self, command: &Command, surface: Surface) -> &Lane {
        let is_slow =
            command.verbs_on(surface).any(|verb| verb.effect.runs_cfml() || verb.effect == Effect::ActsOnHosts);
        if is_slow { &self.slow } else { &self.quick }
    }
}

impl Lane {
    /// `places` counts the calls that run and those that wait.
    fn new(threads: usize, places: usize) -> Self {
        Self { threads: Arc::new(Semaphore::new(threads)), places: Arc::new(Semaphore::new(places)) }
    }

    /// Fails at once if the queue is full.
    pub fn enter(&self) -> Result<Ticket, ErrorData> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| adapter::busy("too many calls are waiting"))?;
        Ok(Ticket { threads: self.threads.clone(), place })
    }
}

impl Ticket {
    /// Waits for a thread, which is the caller's for as long as it keeps the result.
    pub async fn turn(self) -> impl Send + 'static {
        (self.threads.acquire_owned().await, self.place)
    }
}
