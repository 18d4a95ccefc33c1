//! Files as text, and edits that leave every other byte as it was.

use std::{fs, io, ops::Range, path::Path};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub fn decode(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

pub fn read(path: &Path) -> io::Result<String> {
    Ok(decode(&fs::read(path)?))
}

/// Replaces a byte range of decoded text. Line ends in `text` are `\n`, and become the file's own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextEdit {
    pub range: Range<usize>,
    pub text: String,
}

impl TextEdit {
    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self { range: offset..offset, text: text.into() }
    }
}

/// A file's text beside the bytes that it came from.
#[derive(Debug, Clone)]
pub struct TextFile {
    bytes: Vec<u8>,
    text: String,
}

impl TextFile {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { text: decode(&bytes), bytes }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file's bytes after `edits`, which must not overlap.
    pub fn edited(&self, edits: &[TextEdit]) -> Vec<u8> {
        let (encoding, bom) = Encoding::for_bom(&self.bytes).unwrap_or((UTF_8, 0));
        let (head, body) = self.bytes.split_at(bom);
        let locate = |offset: usize| match encoding == UTF_8 {
            true => offset_in_lossy_utf8(body, offset),
            false => (2 * self.text[..offset].encode_utf16().count()).min(body.len()),
        };
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.range.start);

        let mut output = head.to_vec();
        let mut copied = 0;
        for edit in edits {
            output.extend(&body[copied..locate(edit.range.start)]);
            output.extend(encode(&edit.text.replace('\n', line_end(&self.text)), encoding));
            copied = locate(edit.range.end);
        }
        output.extend(&body[copied..]);
        output
    }
}

/// The first line end in `text`, or `\n`.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\r', '\n']).map_or(0, |at| at + 1)
}

/// The white space that opens the line holding `offset`.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

// Each invalid sequence was decoded as one replacement character, whatever its length.
fn offset_in_lossy_utf8(bytes: &[u8], mut offset: usize) -> usize {
    let mut position = 0;
    for chunk in bytes.utf8_chunks() {
        if offset <= chunk.valid().len() {
            return position + offset;
        }
        offset = offset.saturating_sub(chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8());
        position += chunk.valid().len() + chunk.invalid().len();
    }
    position
}

fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn an_edit_keeps_stray_bytes_the_bom_and_line_ends() {
        let file = TextFile::new(b"\xEF\xBB\xBFcaf\xE9\r\nend\r\n".to_vec());
        let edit = TextEdit::insert(file.text().find("end").unwrap(), "new\n");
        assert_eq!(file.edited(&[edit]), b"\xEF\xBB\xBFcaf\xE9\r\nnew\r\nend\r\n");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_insertion_is_encoded_like_the_file(before in "\\PC{0,20}", new in "\\PC{0,9}", after in "\\PC{0,20}") {
            for encoding in [UTF_8, UTF_16LE, UTF_16BE] {
                let file = TextFile::new(encode(&format!("\u{feff}{before}{after}"), encoding));
                let edited = file.edited(&[TextEdit::insert(before.len(), &new)]);
                prop_assert_eq!(edited, encode(&format!("\u{feff}{before}{new}{after}"), encoding));
            }
        }

        #[test]
        fn bytes_around_an_edit_survive(before: Vec<u8>, after: Vec<u8>) {
            let file = TextFile::new([b" ", &*before, b"<old>", &after].concat());
            let start = file.text().find("<old>").unwrap();
            let edited = file.edited(&[TextEdit { range: start..start + 5, text: "<>".into() }]);
            prop_assert_eq!(edited, [b" ", &*before, b"<>", &after].concat());
        }
    }
}
