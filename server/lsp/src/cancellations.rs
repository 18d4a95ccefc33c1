//! The flags by which the editor cancels running commands.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use tower_lsp_server::ls_types::ProgressToken;

#[derive(Default)]
pub struct Cancellations {
    pub issued_tokens: u32,
    pub flags: HashMap<ProgressToken, Arc<AtomicBool>>,
}

impl Cancellations {
    pub fn cancel(&self, token: &ProgressToken) {
        self.flags.get(token).into_iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    }

    pub fn cancel_all(&self) {
        self.flags.keys().for_each(|token| self.cancel(token));
    }
}
