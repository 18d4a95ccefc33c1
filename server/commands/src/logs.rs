//! `logs`: what the app and its engines have logged.

use std::sync::LazyLock;

use engine::{LogEntry, Secrets};
use regex_lite::{Captures, Regex};
use registry::secrets::is_secret;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Command, Context, Effect, Output, Result, Style, Text, Verb, counted, runtime, verb};

pub const COMMAND: Command = Command::new("logs", "Read the app's logs.", &[verb::<Logs>()]);

const DEFAULT_TAIL: u32 = 50;

/// Show the latest entries in the app's logs, oldest first.
#[derive(Deserialize, JsonSchema)]
struct Logs {
    /// How many entries to show. By default 50.
    tail: Option<u32>,
    /// Show only entries that contain this text.
    ///
    /// It may be in the message, the level or the log's name.
    grep: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Entries {
    entries: Vec<LogEntry>,
    /// How many earlier ones match too.
    omitted: usize,
}

impl Verb for Logs {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const EXAMPLE: &'static [&'static str] = &["--grep=payment"];
    type Output = Entries;

    fn run(self, context: &Context) -> Result<Entries> {
        let app = context.app()?;
        let mut secrets = Secrets::with_server_files(app.root());
        let settings = wheels::Settings::of(app);
        for name in ["reloadPassword", "dataSourcePassword"] {
            secrets.add(settings.text(name).unwrap_or_default());
        }
        let wanted = self.grep.unwrap_or_default().to_lowercase();
        let matches =
            |it: &LogEntry| [&it.message, &it.level, &it.log].iter().any(|it| it.to_lowercase().contains(&wanted));
        let all = engine::log_entries(&runtime::unchecked_settings(context, Some(app))?);
        // Masked before the last test, so that a search cannot spell a secret out.
        let masked = all.into_iter().filter(matches).map(|entry| without_secrets(entry, &secrets));
        let mut entries: Vec<_> = masked.filter(matches).collect();
        let omitted = entries.len().saturating_sub(self.tail.unwrap_or(DEFAULT_TAIL) as usize);
        entries.drain(..omitted);
        Ok(Entries { entries, omitted })
    }
}

/// It also hides the value in the likes of `password=…` and `"token": "…"`.
pub fn without_secrets(entry: LogEntry, secrets: &Secrets) -> LogEntry {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"([\w-]+)(["'\]]*\s?[=:]\s?(?:Bearer |Basic )?)("[^"]*"|'[^']*'|[^\s,;&?"'{/]+)"#)
            .expect("a valid pattern")
    });
    let hide =
        |pair: &Captures| if is_secret(&pair[1]) { format!("{}{}***", &pair[1], &pair[2]) } else { pair[0].into() };
    LogEntry { message: PAIR.replace_all(&secrets.redact(&entry.message), hide).into(), ..entry }
}

pub fn write_entry(entry: &LogEntry, text: &mut Text) {
    let style = match entry.level.as_str() {
        "error" | "fatal" => Style::Bad,
        "warn" => Style::Warning,
        _ => Style::Faint,
    };
    text.line(style, format!("{} {} in {}.log", entry.time, entry.level, entry.log));
    text.quotation(Style::Plain, "  ", &entry.message);
}

impl Output for Entries {
    const HOW_TO_NARROW: &'static str = "Pass `grep`, or a smaller `tail`.";

    fn summary(&self) -> String {
        match (self.entries.len(), self.omitted) {
            (0, 0) => "No log entry was found.".into(),
            (shown, 0) => format!("{}.", counted(shown, "entry")),
            (shown, omitted) => format!("The last {shown} of {}.", counted(shown + omitted, "entry")),
        }
    }

    fn write(&self, text: &mut Text) {
        self.entries.iter().for_each(|entry| write_entry(entry, text));
        text.line(Style::Plain, self.summary());
    }

    /// A cut would keep the oldest.
    fn abridge(&mut self) {
        const ROOM: usize = 20_000;
        let mut size = 0;
        let fits = |entry: &&LogEntry| {
            size += serde_json::to_string(entry).map_or(0, |json| json.len());
            size < ROOM
        };
        let dropped = self.entries.len() - self.entries.iter().rev().take_while(fits).count();
        self.entries.drain(..dropped);
        self.omitted += dropped;
    }
}
