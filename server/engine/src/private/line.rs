//! The client's way to speak to a job while it runs.

use std::{fs, net::SocketAddr, path::PathBuf};

use serde::{Serialize, de::DeserializeOwned};

use super::{folder::Folder, process::Launch};
use crate::{Error, error::At, ids::random_id};

/// It goes through files in the engine's folder, so any thread can use it.
#[derive(Clone)]
pub struct Line {
    pub(super) launch: Launch,
    pub(super) id: String,
    folder: Folder,
}

impl Line {
    pub(super) fn new(launch: Launch, folder: Folder) -> Self {
        Self { launch, id: random_id(), folder }
    }

    /// Where a job that serves pages does so.
    pub fn address(&self) -> SocketAddr {
        self.launch.address()
    }

    /// Gives the job what its `awaitReply()` waits for.
    pub fn reply(&self, value: &impl Serialize) -> Result<(), Error> {
        let (unfinished, reply) = (self.file("unfinished"), self.file("reply"));
        fs::write(&unfinished, serde_json::to_vec(&[value])?).at(&unfinished)?;
        fs::rename(&unfinished, &reply).at(&reply)
    }

    /// Lets the job find itself cancelled, so that it ends in good order.
    pub fn hang_up(&self) -> Result<(), Error> {
        fs::write(self.file("cancel"), "").at(&self.file("cancel"))
    }

    /// What the job has left under this name with `leaveNote()`.
    pub fn take_note<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let path = self.file(&format!("{name}.note"));
        let note = fs::read(&path).ok()?;
        _ = fs::remove_file(path);
        serde_json::from_slice(&note).ok()
    }

    pub(super) fn file(&self, kind: &str) -> PathBuf {
        self.folder.join(&format!("jobs/{}.{kind}", self.id))
    }

    pub(super) fn remove_files(&self) {
        for kind in ["order", "messages", "reply", "cancel"] {
            _ = fs::remove_file(self.file(kind));
        }
    }
}
