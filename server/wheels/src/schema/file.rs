//! The SQL file that describes the database.

use std::{
    io::{self, Read},
    sync::Arc,
};

use syntax::Span;

use super::{
    sql::{self, Purpose},
    table::TableOrigin,
    tables::Tables,
    whole::Schema,
};
use crate::{InvalidFile, Options, Place, Snapshot};

pub struct SchemaFile {
    pub path: Arc<str>,
    pub(super) tables: Tables,
    /// The migrations that the database had had, if `db dump` wrote the file.
    pub(super) versions: Vec<String>,
    /// Whether it holds rows, or is in a format that may.
    pub has_rows: bool,
    /// Why it gives no table, or was not read to its end, as the end of a sentence.
    pub fault: Option<String>,
}

impl SchemaFile {
    /// It counts without being named.
    pub const DEFAULT_PATH: &str = "db/schema.sql";
    /// Starts each comment that lists a migration which the database has had.
    pub const APPLIED: &str = sql::APPLIED;

    /// `text` is UTF-8.
    pub fn read(path: &str, mut text: impl Read) -> Self {
        let mut start = Vec::new();
        if let Err(error) = text.by_ref().take(16).read_to_end(&mut start) {
            return Self::unreadable(path, &error);
        }
        let mut file = Self::empty(path);
        if let Some(format) = other_format(&start) {
            return Self { fault: Some(format!("is {format}, not a script of SQL")), has_rows: true, ..file };
        }
        let locate = |_: &str, range: std::ops::Range<usize>, line| {
            let span =
                if u32::try_from(range.end).is_ok() { Span::new(range.start, range.end) } else { Span::default() };
            Place { path: file.path.clone(), span, line }
        };
        let input = io::Cursor::new(start).chain(text);
        let summary = sql::read(input, Purpose::Description, &locate, &mut |step| file.tables.apply(&step, true));
        if let Some(error) = summary.failure {
            return Self::unreadable(path, &error);
        }
        let is_blank = file.tables.is_empty() && summary.versions.is_empty();
        let fault = is_blank.then(|| "creates no table".into());
        Self { versions: summary.versions, has_rows: summary.has_rows, fault, ..file }
    }

    fn empty(path: &str) -> Self {
        let tables = Tables::new(TableOrigin::File);
        Self { path: path.into(), tables, versions: Vec::new(), has_rows: false, fault: None }
    }

    fn unreadable(path: &str, error: &io::Error) -> Self {
        Self { fault: Some(format!("cannot be read ({error})")), ..Self::empty(path) }
    }

    /// What the file says by itself.
    pub fn schema(&self) -> Schema {
        Schema::of(self.tables.clone(), self.fault.is_none(), Vec::new())
    }
}

/// By the first bytes, as they are after decoding.
fn other_format(start: &[u8]) -> Option<&'static str> {
    let formats: [(&[u8], _); 4] = [
        (b"PGDMP", "an archive of pg_dump"),
        (b"SQLite format 3", "a SQLite database"),
        ("\u{1f}\u{fffd}".as_bytes(), "compressed with gzip"),
        (b"PK\x03\x04", "a zip"),
    ];
    formats.into_iter().find(|(mark, _)| start.starts_with(mark)).map(|(_, format)| format)
}

impl Snapshot {
    /// Where the schema file is or would be, spelt as on disk if it is there.
    pub fn schema_path(&self) -> String {
        #[derive(PartialEq)]
        struct Path(String);
        let path = self.derive_stable("", |snapshot, _| {
            let named = Result::as_ref(&snapshot.options()).ok().and_then(|options| options.schema.clone());
            let path = named.map_or(SchemaFile::DEFAULT_PATH.into(), |path| path.0);
            Path(snapshot.find(&path).unwrap_or(path))
        });
        path.0.clone()
    }

    /// `None` if the app has none.
    pub fn schema_file(&self) -> Option<Arc<SchemaFile>> {
        let path = self.schema_path();
        self.is_file(&path).then(|| self.sql_file(&path))
    }

    /// It is read again only when it changes on disk.
    pub fn sql_file(&self, path: &str) -> Arc<SchemaFile> {
        self.derive(path, |snapshot| match snapshot.stream(path) {
            Ok(text) => SchemaFile::read(path, text),
            Err(error) => SchemaFile::unreadable(path, &error),
        })
    }

    /// Fails if `schema` names a file that is not there. Only `db dump` can do without it.
    pub fn require_named_schema(&self) -> Result<(), InvalidFile> {
        let (options, path) = (self.options(), self.schema_path());
        let is_missing = Result::as_ref(&options).is_ok_and(|it| it.schema.is_some()) && !self.is_file(&path);
        let settings = is_missing.then(|| self.source(&self.find(Options::FILE)?)).flatten();
        let Some(settings) = settings else { return Ok(()) };
        let key = settings.text().match_indices("schema").map(|(at, _)| at);
        let mut keys =
            key.filter(|&at| settings.text()[project::text::line_start(settings.text(), at)..at].trim().is_empty());
        let start = keys.next().unwrap_or_default();
        let reason =
            format!("`schema` names {path}, which is no file of the app. `wheels-lsp db dump` would write it.");
        Err(InvalidFile { place: settings.place(Span::new(start, start + "schema".len())), reason })
    }
}
