//! Between the protocol's types and ours. Columns on the wire count UTF-16 units.

use commands::Offer;
use project::App;
use syntax::{LineIndex, Span};
use tower_lsp_server::ls_types::{Command, Position, Range};

pub use crate::uris::{path, uri};

pub const COMMAND_PREFIX: &str = "wheels.";

pub fn command_id(name: &str) -> String {
    format!("{COMMAND_PREFIX}{name}")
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
