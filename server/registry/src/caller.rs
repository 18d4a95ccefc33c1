//! What a front end tells the registry about one call, and what it hears while the call runs.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

use serde_json::Value;

use crate::{Shown, Surface};

#[derive(Clone)]
pub struct Caller {
    pub surface: Surface,
    /// Where the search for the app starts, and what relative paths are relative to.
    pub directory: PathBuf,
    /// The app, unless the arguments name one.
    pub root: Option<PathBuf>,
    /// Files that the editor holds with unsaved edits.
    pub unsaved: Vec<PathBuf>,
    /// The most bytes that the text, and the JSON, may have.
    pub size_limit: Option<usize>,
    /// The question that this call answers, if the front end asked it itself.
    pub answers: Option<Shown>,
    pub cancelled: Arc<AtomicBool>,
    pub on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Caller {
    pub fn new(surface: Surface, directory: PathBuf) -> Self {
        Self {
            surface,
            directory,
            root: None,
            unsaved: Vec::new(),
            size_limit: None,
            answers: None,
            cancelled: Arc::default(),
            on_progress: Arc::new(|_| {}),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Progress {
    pub message: String,
    /// A part of the result that is already final, such as one spec's outcome.
    pub partial_result: Option<Value>,
    /// Whether the verb waits for another process. Even a log should show that.
    pub is_blocked: bool,
}

impl Progress {
    /// A line that another program wrote, which a shell shows at once and for good.
    pub fn output(line: &str) -> Self {
        Self { message: line.into(), partial_result: Some(serde_json::json!({ "output": line })), is_blocked: false }
    }

    pub fn as_output(&self) -> Option<&str> {
        self.partial_result.as_ref()?.as_object().filter(|keys| keys.len() == 1)?.get("output")?.as_str()
    }
}
