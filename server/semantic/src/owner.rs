//! The model or the controller that code runs in, and the ones that others extend.

use std::{collections::HashSet, sync::Arc};

use wheels::Snapshot;

/// The model or the controller that a file's code runs in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owner {
    pub name: String,
    /// False when it also runs in others: a parent class, a shared partial or layout.
    pub certain: bool,
}

/// The models and controllers that another one extends.
#[derive(PartialEq)]
pub struct Parents(pub HashSet<Arc<str>>);

#[derive(PartialEq)]
struct Ancestors(Vec<Arc<str>>);

pub fn parents(snapshot: &Snapshot) -> Arc<Parents> {
    snapshot.derive_stable("", |snapshot, _| {
        let config = snapshot.config();
        let files = config.models.iter().chain(&config.controllers).flat_map(|folder| snapshot.files_under(folder));
        let files: Vec<String> = files.collect();
        snapshot.preload(&files);
        let ancestors = |snapshot: &Snapshot, path: &str| Ancestors(snapshot.class(path).lineage[1..].to_vec());
        Parents(files.iter().flat_map(|path| snapshot.derive_stable(path, ancestors).0.clone()).collect())
    })
}
