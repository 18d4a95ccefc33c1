//! Reads the logs that Lucee, the JVM and the app write.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{EngineConfig, EngineRole};

/// Only the end of a longer file is read.
const MOST_BYTES: u64 = 4 << 20;
const MOST_MESSAGE_BYTES: usize = 4000;
const ENGINE_LOG: &str = "engine.log";
const LUCEE_LOGS: &str = "lucee-server/context/logs";
/// What Lucee notes of its own installation and workings.
const HOUSEKEEPING: [&str; 5] = ["deploy.log", "out.log", "err.log", "felix.log", "mvn.log"];
/// Tomcat's last words as it starts. No code of the app has run before them.
const STARTED: &str = "Starting ProtocolHandler";
const APP_FOLDERS: [&str; 6] =
    ["logs", "log", "app/logs", "storage/logs", "WEB-INF/lucee/logs", "public/WEB-INF/lucee/logs"];

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct LogEntry {
    /// As the log has it, without a zone. A line without one has that of its file's last change.
    pub time: String,
    /// In lower case.
    pub level: String,
    /// The file's name without `.log`.
    pub log: String,
    pub message: String,
}

/// The entries of the app's own logs and those of its engines, oldest first.
pub fn log_entries(settings: &EngineConfig) -> Vec<LogEntry> {
    let folders = EngineRole::ALL.map(|role| EngineConfig { role, ..settings.clone() }.server_folder());
    let own = settings.app.iter().flat_map(|app| APP_FOLDERS.map(|folder| app.root.join(folder)));
    let files = folders.iter().flat_map(|folder| engine_files(folder)).chain(own.flat_map(|it| log_files(&it)));
    by_time(files.flat_map(|path| read_from(&path, 0)).collect())
}

/// The ends that an engine's logs had at one moment.
pub(crate) struct LogTail {
    folder: PathBuf,
    ends: Vec<(PathBuf, u64)>,
}

impl LogTail {
    pub fn from_now(engine_folder: &Path) -> Self {
        let ends = engine_files(engine_folder).into_iter().map(|path| (path.clone(), length(&path))).collect();
        Self { folder: engine_folder.to_owned(), ends }
    }

    /// Those that have been written since.
    pub fn entries(&self) -> Vec<LogEntry> {
        let start = |path: &PathBuf| self.ends.iter().find(|(own, _)| own == path).map_or(0, |(_, end)| *end);
        by_time(engine_files(&self.folder).iter().flat_map(|path| read_from(path, start(path))).collect())
    }
}

fn by_time(mut entries: Vec<LogEntry>) -> Vec<LogEntry> {
    entries.sort_by(|one, other| one.time.cmp(&other.time));
    entries
}

fn engine_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = log_files(&folder.join(LUCEE_LOGS));
    files.retain(|path| !HOUSEKEEPING.iter().any(|name| path.ends_with(name)));
    files.push(folder.join(ENGINE_LOG));
    files
}

fn log_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("log"))).collect();
    files.sort();
    files
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

fn read_from(path: &Path, start: u64) -> Vec<LogEntry> {
    let read = || -> std::io::Result<_> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        let metadata = file.metadata()?;
        // A log that has become shorter was rotated.
        let start = if start > metadata.len() { 0 } else { start };
        file.seek(SeekFrom::Start(start.max(metadata.len().saturating_sub(MOST_BYTES))))?;
        file.read_to_end(&mut bytes)?;
        Ok((bytes, metadata.modified()?))
    };
    let Ok((bytes, modified)) = read() else { return Vec::new() };
    let changed = TimeZone::system().to_datetime(Timestamp::try_from(modified).unwrap_or_default());
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let after_start =
        text.split_once(STARTED).filter(|_| path.ends_with(ENGINE_LOG)).and_then(|(_, rest)| rest.split_once('\n'));
    parse(after_start.map_or(&text, |(_, rest)| rest), &name, &shown_time(changed))
}

fn shown_time(time: DateTime) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S").to_string()
}

/// Lucee writes `"LEVEL","thread","MM/DD/YYYY","HH:MM:SS",…,"message"`, with a message of any number of lines.
fn parse(text: &str, log: &str, last_change: &str) -> Vec<LogEntry> {
    static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^"(\w+)","([^"]*)","(\d\d)/(\d\d)/(\d{4})","([\d:]{8})",(?:"[^"]*",){1,2}"(.*)"#)
            .expect("a valid pattern")
    });
    let (mut entries, mut is_in_quotes) = (Vec::<LogEntry>::new(), false);
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("\"Severity\",")) {
        let start = line.starts_with('"').then(|| ENTRY.captures(line)).flatten();
        let continues = is_in_quotes || line.starts_with(['\t', ' ']) || line.starts_with("Caused by:");
        match (start, entries.last_mut()) {
            (Some(start), _) => {
                let time = format!("{}-{}-{}T{}", &start[5], &start[3], &start[4], &start[6]);
                let (level, message) = (start[1].to_lowercase(), unquoted(&start[7], &mut is_in_quotes));
                // On these threads, Lucee tells of its own start.
                let is_of_start = &start[2] == "main" || start[2].starts_with("on-start-");
                entries.push(LogEntry { time, level, log: if is_of_start { "" } else { log }.into(), message });
            }
            (None, Some(last)) if continues => {
                let more = if is_in_quotes { unquoted(line, &mut is_in_quotes) } else { line.into() };
                // Java's frames say nothing of the app.
                if !more.trim_start().starts_with("at ") && last.message.len() < MOST_MESSAGE_BYTES {
                    last.message.extend(["\n", &more]);
                }
            }
            (None, _) => entries.push(plain_entry(line, log, last_change)),
        }
    }
    entries.retain(|entry| !entry.log.is_empty());
    for entry in &mut entries {
        entry.message.truncate(entry.message.floor_char_boundary(MOST_MESSAGE_BYTES));
    }
    entries
}

/// One line of a quoted field, which goes on unless an odd number of quotes ends the line.
fn unquoted(line: &str, is_in_quotes: &mut bool) -> String {
    *is_in_quotes = (line.len() - line.trim_end_matches('"').len()).is_multiple_of(2);
    line[..line.len() - usize::from(!*is_in_quotes)].replace("\"\"", "\"")
}

fn plain_entry(line: &str, log: &str, last_change: &str) -> LogEntry {
    let own_time = line.trim_start_matches('[').get(..19).and_then(|start| start.parse().ok());
    let mut first_words = line.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|it| !it.is_empty()).take(4);
    let level = first_words.find_map(|word| match word {
        "ERROR" | "SEVERE" | "FATAL" => Some("error"),
        "WARN" | "WARNING" => Some("warn"),
        "DEBUG" => Some("debug"),
        _ => None,
    });
    let time = own_time.map_or_else(|| last_change.into(), shown_time);
    LogEntry { time, level: level.unwrap_or("info").into(), log: log.into(), message: line.into() }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn line_of(message: &str) -> String {
        format!("\"WARN\",\"t-1\",\"12/31/2026\",\"09:05:00\",\"\",\"shop\",\"{}\"\r\n", message.replace('"', "\"\""))
    }

    #[test]
    fn reads_lucees_layout_and_plain_lines() {
        let text =
            line_of("said \"no\"\n\tat java.lang.Thread\nand more") + "2026-01-02 03:04:05 ERROR boom\n  detail\nhello";
        let shown: Vec<_> = parse(&text, "app", "now").into_iter().map(|it| [it.time, it.level, it.message]).collect();
        assert_eq!(
            shown,
            [
                ["2026-12-31T09:05:00", "warn", "said \"no\"\nand more"],
                ["2026-01-02T03:04:05", "error", "2026-01-02 03:04:05 ERROR boom\n  detail"],
                ["now", "info", "hello"]
            ]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_message_comes_back_as_it_was_logged(messages in prop::collection::vec("[xé][xé,\" ]{0,8}(\n[xé][xé,\"]{0,4}){0,2}", 1..4)) {
            let text: String = messages.iter().map(|message| line_of(message)).collect();
            let read: Vec<_> = parse(&text, "app", "").into_iter().map(|entry| entry.message).collect();
            prop_assert_eq!(read, messages);
        }
    }
}
