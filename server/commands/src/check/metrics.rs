//! The size and complexity figures of `analyze`.

use rayon::prelude::*;
use rules::Checked;
use schemars::JsonSchema;
use serde::Serialize;
use syntax::{Function, Kind, Node, Role};
use wheels::{Snapshot, Source};

use crate::{Style, Text, counted};

const MAX_COMPLEXITY: usize = 10;
const MAX_PARAMETERS: usize = 5;
const MAX_LINES: usize = 500;
/// Of each list, in text and in an answer that is too long.
const SHOWN: usize = 5;

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    /// Those that are not blank.
    lines: usize,
    functions: usize,
    complex_functions: Vec<Outlier>,
    long_parameter_lists: Vec<Outlier>,
    long_files: Vec<Outlier>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Outlier {
    name: String,
    path: String,
    line: u32,
    value: usize,
}

impl Metrics {
    pub fn of(snapshot: &Snapshot, files: &[Checked]) -> Self {
        let of_file = |file: &Checked| {
            let path = &file.source.path;
            snapshot.derive(path, |snapshot| snapshot.source(path).map(|it| Self::of_one(&it)).unwrap_or_default())
        };
        let mut metrics = Self::default();
        for one in files.par_iter().filter(|file| !file.has_crashed()).map(of_file).collect::<Vec<_>>() {
            (metrics.lines, metrics.functions) = (metrics.lines + one.lines, metrics.functions + one.functions);
            metrics.complex_functions.extend_from_slice(&one.complex_functions);
            metrics.long_parameter_lists.extend_from_slice(&one.long_parameter_lists);
            metrics.long_files.extend_from_slice(&one.long_files);
        }
        metrics
    }

    fn of_one(source: &Source) -> Self {
        let outlier = |name: &str, line, value, limit| {
            (value > limit).then(|| Outlier { name: name.into(), path: source.path.to_string(), line, value })
        };
        let lines = source.text().split(['\r', '\n']).filter(|line| !line.trim_start().is_empty()).count();
        let mut metrics = Self { lines, ..Self::default() };
        metrics.long_files.extend(outlier(source.path.rsplit('/').next().unwrap_or_default(), 1, lines, MAX_LINES));
        for function in source.functions() {
            let (name, line) = (function.name(), source.place(function.name_span()).line);
            metrics.functions += 1;
            metrics.complex_functions.extend(outlier(name, line, complexity(function), MAX_COMPLEXITY));
            metrics.long_parameter_lists.extend(outlier(name, line, function.parameters().count(), MAX_PARAMETERS));
        }
        metrics
    }

    pub fn write(&self, text: &mut Text) {
        let lists = [
            ("Complexity", &self.complex_functions),
            ("Parameters", &self.long_parameter_lists),
            ("Lines", &self.long_files),
        ];
        for (figure, outliers) in lists.into_iter().filter(|(_, outliers)| !outliers.is_empty()) {
            let row = |it: &Outlier| [it.value.to_string(), it.name.clone(), format!("{}:{}", it.path, it.line)];
            text.table([figure, "Name", "Place"], &greatest(outliers).iter().map(row).collect::<Vec<_>>());
            if outliers.len() > SHOWN {
                text.line(Style::Faint, format!("And {} more, which --json lists.", outliers.len() - SHOWN));
            }
            text.line(Style::Plain, "");
        }
        text.line(Style::Faint, format!("{}, {}.", counted(self.lines, "line"), counted(self.functions, "function")));
    }

    pub fn keep_greatest(&mut self) {
        for outliers in [&mut self.complex_functions, &mut self.long_parameter_lists, &mut self.long_files] {
            *outliers = greatest(outliers);
        }
    }

    /// Keeps only the totals.
    pub fn abridge(&mut self) {
        *self = Self { lines: self.lines, functions: self.functions, ..Self::default() };
    }
}

fn greatest(outliers: &[Outlier]) -> Vec<Outlier> {
    let mut sorted = outliers.to_vec();
    sorted.sort_by_key(|outlier| std::cmp::Reverse(outlier.value));
    sorted.truncate(SHOWN);
    sorted
}

/// One more than the number of decisions. A closure counts on its own, or a spec's `run` would hold them all.
fn complexity(function: Function) -> usize {
    let decides = |node: &Node| match node.kind() {
        Kind::If | Kind::Loop | Kind::Catch | Kind::Ternary => true,
        Kind::Case => node.child(Role::Value).or(node.attribute("value")).is_some(),
        Kind::Binary => ["&&", "||", "and", "or"].iter().any(|operator| node.is_named(operator)),
        _ => false,
    };
    1 + function.own_descendants().filter(decides).count()
}
