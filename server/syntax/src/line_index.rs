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
    /// The width of the text before each block, so that a column costs the same on any line. Empty for ASCII.
    widths: Box<[Width]>,
}

const BLOCK_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Width {
    characters: u32,
    utf16: u32,
}

impl Width {
    /// Adds the characters that start in these bytes of UTF-8.
    fn plus(mut self, bytes: &[u8]) -> Self {
        let is_continuation = |byte: u8| byte & 0xC0 == 0x80;
        for &byte in bytes.iter().filter(|byte| !is_continuation(**byte)) {
            self.characters += 1;
            self.utf16 += if byte >= 0xF0 { 2 } else { 1 };
        }
        self
    }
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let starts = std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1)).collect();
        let mut widths = Vec::new();
        if !text.is_ascii() {
            widths.push(Width::default());
            for block in bytes.chunks_exact(BLOCK_BYTES) {
                widths.push(widths[widths.len() - 1].plus(block));
            }
        }
        Self { starts, widths: widths.into() }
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
        self.position_by(text, offset, |width| width.characters)
    }

    /// The column counts UTF-16 units.
    pub fn position_utf16(&self, text: &str, offset: usize) -> Position {
        self.position_by(text, offset, |width| width.utf16)
    }

    pub fn offset(&self, text: &str, position: Position) -> usize {
        self.offset_by(text, position, |_| 1)
    }

    pub fn offset_utf16(&self, text: &str, position: Position) -> usize {
        self.offset_by(text, position, char::len_utf16)
    }

    fn position_by(&self, text: &str, offset: usize, unit: fn(Width) -> u32) -> Position {
        let line = self.line(offset);
        let span = self.line_span(text, line);
        let end = text.floor_char_boundary(offset.min(span.end as usize));
        let [before, through] = [span.start as usize, end].map(|offset| unit(self.width_before(text, offset)));
        Position { line, column: through.saturating_sub(before) }
    }

    fn width_before(&self, text: &str, offset: usize) -> Width {
        let block = offset / BLOCK_BYTES;
        match self.widths.get(block) {
            Some(width) => width.plus(text.as_bytes().get(block * BLOCK_BYTES..offset).unwrap_or_default()),
            None => Width { characters: offset as u32, utf16: offset as u32 },
        }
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

#[test]
fn columns_are_right_all_along_a_long_line() {
    for line in ["a".repeat(2 * BLOCK_BYTES), "aé€😀".repeat(BLOCK_BYTES)] {
        let text = format!("{line}\r\n{line}");
        let (lines, start) = (LineIndex::new(&text), line.len() + 2);
        for end in (0..=line.len()).filter(|end| line.is_char_boundary(*end)) {
            let column = |column: usize| Position { line: 1, column: column as u32 };
            assert_eq!(lines.position(&text, start + end), column(line[..end].chars().count()));
            assert_eq!(lines.position_utf16(&text, start + end), column(line[..end].encode_utf16().count()));
        }
    }
}
