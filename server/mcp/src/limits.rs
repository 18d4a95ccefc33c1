//! How much a client can make the server hold. docs/lucee.md states each figure.

use std::{sync::Arc, time::Duration};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub const MEGABYTE: usize = 1 << 20;

pub const LINE_BYTES: usize = 16 * MEGABYTE;
pub const BODY_BYTES: usize = 4 * MEGABYTE;
pub const HEADER_BYTES: usize = 64 << 10;
/// A value of two bytes takes hundreds once it is parsed, so bytes alone do not bound a message.
pub const VALUES: usize = 100_000;
pub const BATCH_MESSAGES: usize = 100;
/// A misspelt name is compared with every known one, which takes time in proportion to its length.
pub const LOOKUP_BYTES: usize = 1 << 10;

pub const CONNECTIONS: usize = 512;
pub const STREAMS: usize = 128;
pub const HEADER_PATIENCE: Duration = Duration::from_secs(30);
/// Between two parts of a body.
pub const STALL_PATIENCE: Duration = Duration::from_secs(10);
pub const BODY_PATIENCE: Duration = Duration::from_secs(60);
/// For a connection on which nothing is being answered. It ends a client that does not read its response.
pub const IDLE_PATIENCE: Duration = Duration::from_secs(120);

pub const UNREAD_OUTPUT_BYTES: usize = 64 * MEGABYTE;
/// After standard input has ended, for a client that reads nothing more.
pub const OUTPUT_PATIENCE: Duration = Duration::from_secs(5);

const BUDGET_BYTES: usize = 128 * MEGABYTE;
/// An ordinary request needs no more, so it is served while large ones have used up the budget.
const FREE_BYTES: usize = 128 << 10;

/// The memory that all requests in progress may take together.
#[derive(Clone)]
pub struct Budget(Arc<Semaphore>);

/// One request's part of the budget, which is given back when this is dropped.
pub struct Share {
    budget: Budget,
    free: usize,
    taken: Vec<OwnedSemaphorePermit>,
}

impl Budget {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(BUDGET_BYTES)))
    }

    pub fn share(&self) -> Share {
        Share { budget: self.clone(), free: FREE_BYTES, taken: Vec::new() }
    }
}

impl Share {
    /// False if the budget does not have that much left.
    #[must_use]
    pub fn grow(&mut self, bytes: usize) -> bool {
        if bytes > self.free {
            // In steps, so that a body which comes byte by byte does not take a permit for each.
            let step = (bytes - self.free).max(FREE_BYTES);
            let permit =
                u32::try_from(step).ok().and_then(|step| self.budget.0.clone().try_acquire_many_owned(step).ok());
            let Some(permit) = permit else { return false };
            self.taken.push(permit);
            self.free += step;
        }
        self.free -= bytes;
        true
    }
}

#[test]
fn large_shares_use_up_the_budget_and_small_ones_need_none() {
    let budget = Budget::new();
    let (mut large, mut other) = (budget.share(), budget.share());
    assert!(large.grow(BUDGET_BYTES + FREE_BYTES));
    assert!(other.grow(FREE_BYTES));
    assert!(!other.grow(1));
    drop(large);
    assert!(other.grow(BUDGET_BYTES));
}
