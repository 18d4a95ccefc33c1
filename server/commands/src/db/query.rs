use engine::{
    Database,
    jobs::read_rows::{Outcome, ReadRows, Rows},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Code, Context, Effect, Error, Output, Result, Style, Text, Verb, counted, inert,
    runtime::{BackendOptions, Runtime},
};

const DEFAULT_LIMIT: u32 = 100;
const HIGHEST_LIMIT: u32 = 10_000;
/// The JSON has the whole value.
const WIDEST_CELL: usize = 60;

/// Read rows with one SQL statement. The database itself refuses anything that would write.
#[derive(Deserialize, JsonSchema)]
pub struct Query {
    /// One statement, such as SELECT * FROM posts.
    sql: String,
    /// Read the test database instead.
    #[serde(default)]
    test: bool,
    /// The most rows to show. By default 100.
    limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Table(Rows);

impl Verb for Query {
    const NAME: &'static str = "query";
    const EFFECT: Effect = Effect::ReadsDatabase;
    const POSITIONALS: &'static [&'static str] = &["sql"];
    const CHOOSES_BACKEND: bool = false;
    const EXAMPLE: &'static [&'static str] = &["SELECT id, title FROM posts"];
    type Output = Table;

    fn run(self, context: &Context) -> Result<Table> {
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        if !(1..=HIGHEST_LIMIT).contains(&limit) {
            return Err(Error::bad_input(
                format!("`limit` is {limit}."),
                format!("Give one from 1 to {HIGHEST_LIMIT}."),
            ));
        }
        let database = if self.test { Database::Test } else { Database::Development };
        let job = ReadRows { database, sql: self.sql, limit };
        let read = |runtime: &Runtime| runtime.converse(&job, |(), _| Ok(()));
        match Runtime::with_options(context, BackendOptions::for_looking(), read)? {
            Outcome::Read { mut table, secrets } => {
                table.rows.iter_mut().flatten().for_each(|value| secrets.redact_value(value));
                Ok(Table(table))
            }
            Outcome::Refused(cause) => Err(Error::new(
                Code::Failed,
                format!("The database refused this as a query that only reads: {cause}"),
                "Give one statement that returns rows. To change data, use `eval --commit` or a migration.",
            )),
            Outcome::Unenforceable(product) => Err(Error::new(
                Code::Conflict,
                format!("This {product} database has no way to forbid writing on one connection, so nothing was run."),
                "Use `eval` with `queryExecute()`, which rolls back what it writes.",
            )),
        }
    }
}

fn cell(value: &Value) -> String {
    let whole = match value {
        Value::Null => "NULL".into(),
        Value::String(text) => inert(&text.replace(['\r', '\n', '\t'], " ")),
        other => other.to_string(),
    };
    if whole.chars().count() > WIDEST_CELL {
        whole.chars().take(WIDEST_CELL - 1).chain(['…']).collect()
    } else {
        whole
    }
}

impl Output for Table {
    const HOW_TO_NARROW: &'static str = "Select fewer columns, or pass a smaller `limit`.";

    fn summary(&self) -> String {
        let rows = counted(self.0.rows.len(), "row");
        if self.0.truncated { format!("The first {rows}. To see more, raise `limit`.") } else { format!("{rows}.") }
    }

    fn write(&self, text: &mut Text) {
        let heading: Vec<_> = self.0.columns.iter().map(|name| cell(&name.as_str().into())).collect();
        let rows: Vec<Vec<_>> = self.0.rows.iter().map(|row| row.iter().map(cell).collect()).collect();
        text.columns(&heading, &rows);
        text.line(Style::Plain, self.summary());
    }
}
