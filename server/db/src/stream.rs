//! Files that may be too large to keep.

use std::{
    fs::File,
    io::{self, Read},
};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Db;

impl Db {
    /// The text of a file on disk, as UTF-8. Bytes that are no text become replacement characters.
    pub fn stream(&self, path: &str) -> io::Result<impl Read + use<>> {
        self.stamp(path);
        let absolute = self.app().absolute(path);
        // Opening a named pipe would wait for ever.
        if !absolute.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut file = File::open(absolute)?;
        let mut start = Vec::new();
        file.by_ref().take(2).read_to_end(&mut start)?;
        // Without a byte order mark, UTF-16 shows in the zero byte of a first letter.
        let encoding = match start[..] {
            [1..=255, 0] => UTF_16LE,
            [0, 1..=255] => UTF_16BE,
            _ => UTF_8,
        };
        let bytes = io::Cursor::new(start).chain(file);
        Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).strip_bom(true).build(bytes))
    }

    /// Whether there is a file at this path, without reading it.
    pub fn is_file(&self, path: &str) -> bool {
        self.stamp(path);
        self.app().absolute(path).is_file()
    }
}
