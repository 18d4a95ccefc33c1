//! How far each client is set up, for `doctor`.

use std::path::Path;

use project::plan::{Action, Plan};

use super::{client::Client, merge::Merge, outcome::Goal, program::Program};
use crate::{Problem, Result};

pub enum Connection {
    Connected,
    Absent,
    /// Its entry starts another server, or this one from another place.
    Stale,
    /// Its file or its entry cannot be used.
    Faulty(Problem),
}

/// The clients that the project is taken to use, by title. Nothing is written or started.
pub fn connections(root: &Path) -> Result<Vec<(&'static str, Connection)>> {
    let program = Program::for_app(root)?;
    let connection = |client: Client| {
        let (mut to_connect, mut to_remove) = (Plan::new(root), Plan::new(root));
        let merge = Merge::plan(&mut to_connect, &[client], &program, Goal::Check)?;
        Merge::plan(&mut to_remove, &[client], &program, Goal::Remove)?;
        let is_current = to_connect.changes().iter().all(|change| matches!(change.action, Action::Skip(_)));
        let connection = match merge.problems.into_iter().next() {
            Some(problem) => Connection::Faulty(problem),
            None if is_current => Connection::Connected,
            None if to_remove.changes().is_empty() => Connection::Absent,
            None => Connection::Stale,
        };
        Ok((client.title(), connection))
    };
    Client::chosen(&[], root).into_iter().map(connection).collect()
}
