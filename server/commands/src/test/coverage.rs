//! Which statements of the app's own code the specs ran.

use std::collections::{BTreeMap, BTreeSet};

use engine::LinesRun;
use schemars::JsonSchema;
use serde::Serialize;
use syntax::{Kind, Node, is_one_of};
use wheels::{FileKind, Snapshot, Source};

use crate::{Style, Text};

/// These tags only declare, or hold others.
const IDLE_TAGS: &[&str] = &["output", "script", "silent", "argument", "import", "processingDirective", "pageEncoding"];
/// The JSON has all files.
const MOST_IN_TEXT: usize = 20;

#[derive(Serialize, JsonSchema)]
pub struct Coverage(Vec<FileCoverage>);

/// The lines on which statements begin.
#[derive(Serialize, JsonSchema)]
struct FileCoverage {
    path: String,
    covered: Vec<u32>,
    uncovered: Vec<u32>,
}

impl Coverage {
    pub fn new(snapshot: &Snapshot, runs: &[LinesRun]) -> Self {
        let mut lines = BTreeMap::<&str, BTreeSet<(u32, bool)>>::new();
        for (path, own) in runs.iter().flat_map(|run| &run.files) {
            lines.entry(path).or_default().extend(own);
        }
        let is_measured = |path: &String| {
            !matches!(snapshot.kind_of(path), FileKind::Test | FileKind::Migration | FileKind::Seed)
                && !runs.iter().any(|run| run.unmeasured.contains(path))
        };
        let paths: Vec<_> = snapshot.files().into_iter().filter(is_measured).collect();
        let of_file = |source: &Source| FileCoverage::new(source, lines.get(&*source.path).unwrap_or(&BTreeSet::new()));
        Self(snapshot.sources(&paths).iter().map(|source| of_file(source)).filter(|file| file.total() > 0).collect())
    }

    pub fn write(&self, text: &mut Text) {
        let mut lacking: Vec<_> = self.0.iter().filter(|file| !file.uncovered.is_empty()).collect();
        lacking.sort_by_key(|file| std::cmp::Reverse(file.uncovered.len()));
        let row = |file: &&FileCoverage| {
            [file.path.clone(), format!("{} of {}", file.covered.len(), file.total()), file.gaps()]
        };
        if !lacking.is_empty() {
            text.table(
                ["File", "Lines run", "Not run"],
                &lacking.iter().take(MOST_IN_TEXT).map(row).collect::<Vec<_>>(),
            );
        }
        if lacking.len() > MOST_IN_TEXT {
            text.line(
                Style::Faint,
                format!("{} more files have lines that did not run. --json lists them.", lacking.len() - MOST_IN_TEXT),
            );
        }
        let covered: usize = self.0.iter().map(|file| file.covered.len()).sum();
        let total: usize = self.0.iter().map(FileCoverage::total).sum();
        text.line(Style::Plain, format!("Coverage: {covered} of {total} lines, {}%.", covered * 100 / total.max(1)));
    }

    pub fn as_lcov(&self, prefix: &str) -> String {
        let mut lcov = String::new();
        for file in &self.0 {
            let counts = file.covered.iter().map(|line| (line, 1)).chain(file.uncovered.iter().map(|line| (line, 0)));
            lcov += &format!("SF:{prefix}{}\n", file.path);
            lcov.extend(BTreeMap::from_iter(counts).iter().map(|(line, count)| format!("DA:{line},{count}\n")));
            lcov += &format!("LF:{}\nLH:{}\nend_of_record\n", file.total(), file.covered.len());
        }
        lcov
    }
}

impl FileCoverage {
    fn new(source: &Source, lines_run: &BTreeSet<(u32, bool)>) -> Self {
        let line_at = |offset: u32| source.lines().line(offset as usize) + 1;
        let mut has_run = BTreeMap::<u32, bool>::new();
        for statement in source.root().descendants().filter(|node| can_run(*node)) {
            let first = line_at(statement.span().start);
            // Lucee may name any line of a statement. Those of the statements inside it are theirs.
            let inner = statement.descendants().find(|inner| inner.kind() == Kind::Block || can_run(*inner));
            let last = inner.map_or(line_at(statement.span().end), |inner| first.max(line_at(inner.span().start) - 1));
            let edges = statement.enclosing_function().map(|it| [line_at(it.span().start), line_at(it.span().end)]);
            // Those lines also run when the function is merely declared.
            let counts =
                |&(line, is_inside): &(u32, bool)| is_inside || edges.is_none_or(|edges| !edges.contains(&line));
            *has_run.entry(first).or_default() |= lines_run.range((first, false)..=(last, true)).any(counts);
        }
        let those = |wanted: bool| has_run.iter().filter(|(_, ran)| **ran == wanted).map(|(line, _)| *line).collect();
        Self { path: source.path.to_string(), covered: those(true), uncovered: those(false) }
    }

    fn total(&self) -> usize {
        self.covered.len() + self.uncovered.len()
    }

    /// `3-9, 14`, where a range holds no line that ran.
    fn gaps(&self) -> String {
        const MOST: usize = 6;
        let covered_before = |line: &u32| self.covered.partition_point(|covered| covered < line);
        let ranges = self.uncovered.chunk_by(|one, next| covered_before(one) == covered_before(next));
        let shown = ranges.take(MOST + 1).enumerate().map(|(position, range)| match range {
            _ if position == MOST => "…".into(),
            [first, .., last] => format!("{first}-{last}"),
            _ => range[0].to_string(),
        });
        shown.collect::<Vec<_>>().join(", ")
    }
}

fn can_run(node: Node) -> bool {
    use Kind::*;
    let is_idle = match node.kind() {
        Component | Property | Pair | Function | Block | Text | Try | Catch | Finally | Case | Missing | Unknown => {
            true
        }
        Tag => is_one_of(node.name(), IDLE_TAGS) && node.attribute("query").is_none(),
        _ => false,
    };
    !is_idle && node.is_statement()
}
