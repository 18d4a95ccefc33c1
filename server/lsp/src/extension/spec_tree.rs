//! An app's spec folders, files, suites and cases, as saved: the disk is what a run sees.

use project::App;
use serde::Serialize;
use wheels::{Snapshot, specs};

/// Each comes after its parent.
#[derive(Serialize)]
pub struct Node {
    name: String,
    /// Of the file or folder.
    path: String,
    /// Of a suite or case. A result gives the same as its `declaredLine`.
    line: Option<u32>,
    /// What `test` takes to run just this.
    filter: String,
    /// An index into the list.
    parent: Option<usize>,
}

pub fn of(app: &App) -> Vec<Node> {
    let saved = Snapshot::of(app.clone());
    let top = specs::folder(&saved).len() + 1;
    let mut nodes: Vec<Node> = Vec::new();
    for path in specs::files(&saved) {
        let mut parent = None;
        for end in path[top..].match_indices('/').map(|(at, _)| top + at).chain([path.len()]) {
            let part = &path[..end];
            parent = nodes.iter().position(|node| node.path == part).or_else(|| {
                let name = part.rsplit('/').next().unwrap_or(part).into();
                nodes.push(Node { name, path: part.into(), line: None, filter: part.into(), parent });
                Some(nodes.len() - 1)
            });
        }
        let items = saved.source(&path).map(|source| specs::items(&source)).unwrap_or_default();
        let first = nodes.len();
        nodes.extend(items.into_iter().map(|item| Node {
            name: item.title,
            path: path.clone(),
            line: Some(item.line),
            filter: format!("{path}:{}", item.line),
            parent: item.parent.map(|suite| first + suite).or(parent),
        }));
    }
    nodes
}
