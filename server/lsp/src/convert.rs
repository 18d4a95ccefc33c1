//! Between the protocol's types and ours. Columns on the wire count UTF-16 units.

use std::path::{Path, PathBuf};

use commands::Offer;
use project::App;
use syntax::{LineIndex, Span};
use tower_lsp_server::ls_types::{Command, Position, Range, Uri};
use url::Url;

pub const COMMAND_PREFIX: &str = "wheels.";

pub fn command_id(name: &str) -> String {
    format!("{COMMAND_PREFIX}{name}")
}

/// `None` for what is no file, such as `untitled:`.
pub fn path(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

pub fn uri(path: &Path) -> Option<Uri> {
    Uri::from_file_path(path)
}

pub fn span(text: &str, lines: &LineIndex, range: Range) -> Span {
    let offset = |at: Position| lines.offset_utf16(text, syntax::Position { line: at.line, column: at.character });
    Span::new(offset(range.start), offset(range.end).max(offset(range.start)))
}

pub fn range(text: &str, lines: &LineIndex, span: Span) -> Range {
    let position = |offset: u32| {
        let at = lines.position_utf16(text, offset as usize);
        Position::new(at.line, at.column)
    };
    Range::new(position(span.start), position(span.end))
}

pub fn place(file: &wheels::Source, place: &wheels::Place) -> Range {
    let line_start = Position::new(place.line.saturating_sub(1), 0);
    if file.shows(place) { range(file.text(), file.lines(), place.span) } else { Range::new(line_start, line_start) }
}

pub fn command(title: &str, offer: &Offer, app: &App) -> Command {
    let mut arguments = offer.arguments.clone();
    arguments["root"] = app.root().to_string_lossy().into();
    Command { title: title.into(), command: command_id(offer.command), arguments: Some(vec![arguments]) }
}
