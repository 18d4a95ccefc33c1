/// A line and a column, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Converts between byte offsets and positions. Lines end in LF, CRLF or a bare CR.
///
/// Every method takes the text that the index was made from. Input past the end of a line or of the text is clamped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineIndex {
    starts: Box<[u32]>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        Self { starts: std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1)).collect() }
    }

    pub fn line_count(&self) -> usize {
        self.starts.len()
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset) as u32 - 1
    }

    /// The bytes of a line, without its line end.
    pub fn line_span(&self, text: &str, line: u32) -> crate::Span {
        let start_of = |line: usize| self.starts.get(line).map_or(text.len(), |&start| start as usize);
        let start = start_of(line as usize);
        let content = text.get(start..start_of(line as usize + 1)).unwrap_or_default();
        crate::Span::new(start, start + content.trim_end_matches(['\r', '\n']).len())
    }

    /// The column counts characters.
    pub fn position(&self, text: &str, offset: usize) -> Position {
        self.position_by(text, offset, |_| 1)
    }

    /// The column counts UTF-16 units.
    pub fn position_utf16(&self, text: &str, offset: usize) -> Position {
        self.position_by(text, offset, char::len_utf16)
    }

    pub fn offset(&self, text: &str, position: Position) -> usize {
        self.offset_by(text, position, |_| 1)
    }

    pub fn offset_utf16(&self, text: &str, position: Position) -> usize {
        self.offset_by(text, position, char::len_utf16)
    }

    fn position_by(&self, text: &str, offset: usize, width: fn(char) -> usize) -> Position {
        let line = self.line(offset);
        let span = self.line_span(text, line);
        let before =
            span.of(text).char_indices().take_while(|(at, c)| span.start as usize + at + c.len_utf8() <= offset);
        Position { line, column: before.map(|(_, c)| width(c)).sum::<usize>() as u32 }
    }

    fn offset_by(&self, text: &str, position: Position, width: fn(char) -> usize) -> usize {
        let span = self.line_span(text, position.line);
        let mut column = 0;
        for (at, c) in span.of(text).char_indices() {
            column += width(c);
            if column > position.column as usize {
                return span.start as usize + at;
            }
        }
        span.end as usize
    }
}
