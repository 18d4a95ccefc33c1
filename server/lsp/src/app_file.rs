//! The file that a request is about.

use std::sync::Arc;

use project::App;
use tower_lsp_server::ls_types::{Position, Range, Uri};
use wheels::Snapshot;

use crate::{abilities::Abilities, convert};

/// A parsed file of an app, as the editor sees it, with the rest of the app at the same moment.
pub struct AppFile {
    pub uri: Uri,
    pub snapshot: Snapshot,
    pub app: App,
    pub path: String,
    pub file: Arc<wheels::Source>,
    /// The user's own choice, which a project's can only narrow.
    pub wants_built_ins: bool,
    pub abilities: Abilities,
}

impl AppFile {
    pub fn offset(&self, position: Position) -> usize {
        convert::span(self.file.text(), self.file.lines(), Range::new(position, position)).start as usize
    }

    pub fn range(&self, span: syntax::Span) -> Range {
        convert::range(self.file.text(), self.file.lines(), span)
    }
}
