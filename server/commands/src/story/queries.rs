//! The statements that the app ran.

use engine::{Query, Secrets};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::parameters::mask_secret_columns;
use crate::{Style, Text, counted};

/// A statement that runs this often from one line is taken to stand in a loop.
const REPEATED_FROM: u32 = 3;
/// The JSON has all of each statement, and all statements.
const MOST_IN_TEXT: usize = 30;
const LONGEST_IN_TEXT: usize = 240;

#[derive(Default, Serialize, JsonSchema)]
pub struct Queries(Vec<QueryRow>);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct QueryRow {
    sql: String,
    params: Vec<Value>,
    rows: u64,
    duration_ms: f64,
    count: u32,
    path: Option<String>,
    line: Option<u32>,
    wrote: bool,
}

impl QueryRow {
    fn new(query: Query, secrets: &Secrets) -> Self {
        let Query { sql, mut params, rows, micros, count, wrote, path, line } = query;
        mask_secret_columns(&sql, &mut params);
        params.iter_mut().for_each(|value| secrets.redact_value(value));
        let sql = secrets.redact(&sql).split_whitespace().collect::<Vec<_>>().join(" ");
        Self { sql, params, rows, duration_ms: micros as f64 / 1000.0, count, path, line, wrote }
    }

    fn place(&self) -> String {
        self.path
            .as_ref()
            .zip(self.line)
            .map_or("Outside the app's files".into(), |(path, line)| format!("{path}:{line}"))
    }

    /// Wheels names every column, which says least.
    fn brief_sql(&self) -> String {
        let columns = self.sql.strip_prefix("SELECT ").and_then(|rest| rest.split_once(" FROM "));
        let sql = match columns.filter(|_| self.sql.len() > LONGEST_IN_TEXT / 2) {
            Some((_, rest)) => format!("SELECT … FROM {rest}"),
            None => self.sql.clone(),
        };
        if sql.len() > LONGEST_IN_TEXT {
            format!("{}…", &sql[..sql.floor_char_boundary(LONGEST_IN_TEXT)])
        } else {
            sql
        }
    }
}

impl Queries {
    pub fn add(&mut self, queries: Vec<Query>, secrets: &Secrets) {
        self.0.extend(queries.into_iter().map(|query| QueryRow::new(query, secrets)));
    }

    /// Each run counts.
    pub fn count(&self) -> usize {
        self.0.iter().map(|query| query.count as usize).sum()
    }

    /// Where the first statement that changed something was run.
    pub fn first_write(&self) -> Option<String> {
        self.0.iter().find(|query| query.wrote).map(QueryRow::place)
    }

    /// A sentence for each query that seems to run once for each row of another.
    pub fn repeated(&self) -> Vec<String> {
        let repeated = self.0.iter().filter(|query| query.count >= REPEATED_FROM && !query.wrote);
        repeated.map(|query| format!("One query ran {} times from {}.", query.count, query.place())).collect()
    }

    /// Keeps the statements that ran most often.
    pub fn abridge(&mut self) {
        if self.0.len() > MOST_IN_TEXT {
            self.0.sort_by_key(|query| std::cmp::Reverse(query.count));
            self.0.truncate(MOST_IN_TEXT);
        }
        self.0.iter_mut().for_each(|query| query.sql = query.brief_sql());
    }

    pub fn write(&self, text: &mut Text) {
        for query in self.0.iter().take(MOST_IN_TEXT) {
            let times = if query.count > 1 { format!("{} times, ", query.count) } else { String::new() };
            let rows = counted(query.rows as usize, "row");
            text.line(Style::Faint, format!("{}: {times}{rows}, {:.1} ms", query.place(), query.duration_ms));
            let params =
                if query.params.is_empty() { String::new() } else { format!("  {}", Value::from(&*query.params)) };
            text.quotation(Style::Faint, "  ", &format!("{}{params}", query.brief_sql()));
        }
        if self.0.len() > MOST_IN_TEXT {
            text.line(Style::Faint, format!("And {} more, which --json lists.", self.0.len() - MOST_IN_TEXT));
        }
        for sentence in self.repeated() {
            text.line(
                Style::Warning,
                format!("{sentence} Load those rows with one query, for example with `include`."),
            );
        }
    }
}
