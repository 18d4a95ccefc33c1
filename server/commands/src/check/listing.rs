//! The findings of `analyze` and `validate`, arranged so that a long report can be read to its end.

use std::{cmp::Reverse, collections::HashMap};

use rules::Severity;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{coverage::Coverage, formats::Printer, row::Row};
use crate::{Context, Output, Style, Surface, Text, limits::LimitRows};

/// A report with no more findings than this shows them all, and needs no summary by rule.
const SHORT_REPORT: usize = 20;
/// Of each rule, in a longer one.
const SHOWN_ERRORS: usize = 10;
const SHOWN_OTHERS: usize = 3;
/// What an answer with a size limit needs for saying that it was cut.
const OTHER_BYTES: usize = 500;

/// The number of findings of each rule, gravest first and then most frequent.
#[derive(Default, JsonSchema)]
#[schemars(with = "HashMap<String, usize>")]
struct Counts(Vec<(&'static str, Severity, usize)>);

impl Counts {
    fn of<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let mut by_rule = HashMap::new();
        for row in rows {
            let (severity, count) = by_rule.entry(row.rule).or_insert((row.severity, 0));
            (*severity, *count) = (row.severity.max(*severity), *count + 1);
        }
        let mut counts: Vec<_> = by_rule.into_iter().map(|(rule, (severity, count))| (rule, severity, count)).collect();
        counts.sort_by_key(|&(rule, severity, count)| (Reverse(severity), Reverse(count), rule));
        Self(counts)
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn get(&self, rule: &str) -> usize {
        self.0.iter().find(|(own, ..)| *own == rule).map_or(0, |(.., count)| *count)
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(rule, _, count)| (rule, count)))
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    counts: Counts,
    /// What a size limit has cut from `findings`.
    #[serde(skip_serializing_if = "Counts::is_empty")]
    omitted: Counts,
    findings: Vec<Row>,
    limits: LimitRows,
    #[serde(flatten)]
    pub coverage: Coverage,
    /// Of all the findings, whatever is cut.
    #[serde(skip)]
    pub summary: String,
    #[serde(skip)]
    pub gravest: Option<Severity>,
    /// Whether text shows only the first findings of a rule that has many.
    #[serde(skip)]
    pub folds: bool,
    #[serde(skip)]
    is_for_agent: bool,
    #[serde(skip)]
    size_limit: Option<usize>,
}

impl Listing {
    /// `nothing` is what to say when there are no findings.
    pub fn new(
        context: &Context,
        mut findings: Vec<Row>,
        limits: LimitRows,
        coverage: Coverage,
        nothing: &str,
    ) -> Self {
        let is_for_agent = context.caller().surface == Surface::Mcp;
        if is_for_agent {
            findings.sort_by_key(|row| Reverse(row.severity));
        }
        Self {
            counts: Counts::of(&findings),
            omitted: Counts::default(),
            summary: coverage.summary(&findings, nothing, "fix") + &limits.caveat(),
            gravest: findings.iter().map(|row| row.severity).max(),
            folds: !is_for_agent,
            size_limit: context.caller().size_limit,
            findings,
            limits,
            coverage,
            is_for_agent,
        }
    }

    /// `more` writes what people read before the summaries.
    pub fn write(&self, printer: &Printer, output: &impl Output, text: &mut Text, more: impl FnOnce(&mut Text)) {
        if !printer.is_text() {
            return printer.write(output, &self.findings, text, |text| self.limits.write(text));
        }
        let (shown, folded) = self.fold();
        let hidden = if self.omitted.is_empty() { &folded } else { &self.omitted };
        // An agent reads from the top, and a terminal shows the end.
        if self.is_for_agent {
            self.write_counts(hidden, text);
        }
        for row in shown {
            printer.write_row(row, text);
        }
        more(text);
        if !self.is_for_agent {
            self.write_counts(hidden, text);
        }
        self.limits.write(text);
        text.line(if output.ok() { Style::Strong } else { Style::Bad }, &self.summary);
    }

    /// The rows to show, errors first, and the counts of the others.
    fn fold(&self) -> (Vec<&Row>, Counts) {
        let mut rows: Vec<_> = self.findings.iter().collect();
        rows.sort_by_key(|row| Reverse(row.severity));
        if !self.folds || rows.len() <= SHORT_REPORT {
            return (rows, Counts::default());
        }
        let mut seen = Tally::default();
        let (shown, folded): (Vec<_>, Vec<_>) = rows
            .into_iter()
            .partition(|row| seen.add(row) < if row.severity == Severity::Error { SHOWN_ERRORS } else { SHOWN_OTHERS });
        (shown, Counts::of(folded))
    }

    fn write_counts(&self, hidden: &Counts, text: &mut Text) {
        if self.findings.len() <= SHORT_REPORT && hidden.is_empty() {
            return;
        }
        let row = |&(rule, severity, count): &(&str, Severity, usize)| {
            [rule.into(), severity.name().into(), count.to_string(), (count - hidden.get(rule)).to_string()]
        };
        text.table(["Rule", "Gravest", "Found", "Shown"], &self.counts.0.iter().map(row).collect::<Vec<_>>());
        if let Some((rule, ..)) = hidden.0.first() {
            let how = match self.is_for_agent {
                true => format!("For more, call `analyze` with `rules`, such as [\"{rule}\"], or with `targets`."),
                false => format!("To see all of a rule: wheels-lsp analyze --rules={rule}. --json gives everything."),
            };
            text.line(Style::Faint, how);
        }
        text.line(Style::Plain, "");
    }

    /// Keeps what fits in the size limit: some findings of every rule, and most of them errors.
    /// `beside` is the rest of the answer.
    pub fn abridge(&mut self, beside: &impl Serialize) {
        let Some(limit) = self.size_limit else { return };
        self.coverage.abridge();
        let rows = std::mem::take(&mut self.findings);
        let mut room =
            limit.saturating_sub(size(self) + size(&self.counts) + size(beside) + self.summary.len() + OTHER_BYTES);
        let mut seen = Tally::default();
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by_cached_key(|&position| seen.add(&rows[position]) / share(rows[position].severity));
        let mut is_kept = vec![false; rows.len()];
        for position in order {
            let Some(left) = room.checked_sub(size(&rows[position]) + 1) else { break };
            (room, is_kept[position]) = (left, true);
        }
        let mut is_kept = is_kept.into_iter();
        let (kept, cut): (Vec<_>, Vec<_>) = rows.into_iter().partition(|_| is_kept.next() == Some(true));
        (self.findings, self.omitted) = (kept, Counts::of(&cut));
    }
}

/// How many findings of one rule are kept in each round.
fn share(severity: Severity) -> usize {
    if severity == Severity::Error { SHOWN_ERRORS } else { 1 }
}

fn size(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| json.len())
}

#[derive(Default)]
struct Tally(HashMap<&'static str, usize>);

impl Tally {
    /// Returns how many of the row's rule came before it.
    fn add(&mut self, row: &Row) -> usize {
        let count = self.0.entry(row.rule).or_default();
        *count += 1;
        *count - 1
    }
}
