use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{FileKind, Snapshot, Source};

use crate::{Command, Context, Effect, Output, Result, Style, Text, Verb, counted, verb};

pub const COMMAND: Command = Command::new("stats", "Count the app's files and lines.", &[verb::<Stats>()]);

const CATEGORIES: [&str; 8] = ["Controllers", "Models", "Views", "Helpers", "Tests", "Migrations", "Config", "Other"];

/// Count the app's CFML files and their lines of code, comments and blanks.
#[derive(Deserialize, JsonSchema)]
struct Stats {
    /// Also list the 10 largest files.
    #[serde(default)]
    verbose: bool,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
struct Count {
    name: String,
    files: usize,
    code: usize,
    comments: usize,
    blanks: usize,
    lines: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Counts {
    categories: Vec<Count>,
    total: Count,
    /// Lines of test code for each line of other code.
    test_ratio: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    largest: Vec<Count>,
}

impl Verb for Stats {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("v", "verbose")];
    type Output = Counts;

    fn run(self, context: &Context) -> Result<Counts> {
        let snapshot = context.snapshot()?;
        let mut files: Vec<_> = snapshot.sources(&snapshot.files()).iter().map(|source| Count::of(source)).collect();
        let of = |name: &str| Count::sum(name, files.iter().filter(|file| category(&snapshot, &file.name) == name));
        let (categories, total, tests) =
            (CATEGORIES.map(of).into(), Count::sum("Total", files.iter()), of("Tests").code);
        files.sort_by_key(|file| std::cmp::Reverse(file.lines));
        files.truncate(if self.verbose { 10 } else { 0 });
        let test_ratio = (100.0 * tests as f64 / (total.code - tests).max(1) as f64).round() / 100.0;
        Ok(Counts { categories, total, test_ratio, largest: files })
    }
}

fn category(snapshot: &Snapshot, path: &str) -> &'static str {
    match snapshot.kind_of(path) {
        FileKind::Controller(_) => "Controllers",
        FileKind::Model(_) => "Models",
        FileKind::View { .. } | FileKind::Partial { .. } | FileKind::Layout { .. } => "Views",
        FileKind::Helpers { .. } | FileKind::Global => "Helpers",
        FileKind::Other if path.starts_with("app/helpers/") => "Helpers",
        FileKind::Test => "Tests",
        FileKind::Migration => "Migrations",
        FileKind::Routes | FileKind::Config => "Config",
        FileKind::Seed | FileKind::Event | FileKind::Other => "Other",
    }
}

impl Count {
    /// A line with both code and a comment is code.
    fn of(source: &Source) -> Self {
        let mut count = Self { name: source.path.to_string(), files: 1, ..Self::default() };
        let (text, comments) = (source.text(), source.comments());
        let is_comment = |offset: usize| {
            let next = comments.partition_point(|comment| comment.end as usize <= offset);
            comments.get(next).is_some_and(|comment| comment.range().contains(&offset))
        };
        let lines = (0..source.lines().line_count()).map(|line| source.lines().line_span(text, line as u32));
        for line in lines.filter(|line| (line.start as usize) < text.len()) {
            let mut letters = line.of(text).char_indices().filter(|(_, letter)| !letter.is_whitespace()).peekable();
            count.lines += 1;
            if letters.peek().is_none() {
                count.blanks += 1;
            } else if letters.all(|(at, _)| is_comment(line.start as usize + at)) {
                count.comments += 1;
            } else {
                count.code += 1;
            }
        }
        count
    }

    fn sum<'a>(name: &str, counts: impl Iterator<Item = &'a Self>) -> Self {
        counts.fold(Self { name: name.into(), ..Self::default() }, |sum, count| Self {
            files: sum.files + count.files,
            code: sum.code + count.code,
            comments: sum.comments + count.comments,
            blanks: sum.blanks + count.blanks,
            lines: sum.lines + count.lines,
            ..sum
        })
    }

    fn row(&self) -> [String; 6] {
        let [files, code, comments, blanks, lines] =
            [self.files, self.code, self.comments, self.blanks, self.lines].map(|number| number.to_string());
        [self.name.clone(), files, code, comments, blanks, lines]
    }
}

impl Output for Counts {
    fn summary(&self) -> String {
        format!("{} of code in {}.", counted(self.total.code, "line"), counted(self.total.files, "file"))
    }

    fn write(&self, text: &mut Text) {
        let rows: Vec<_> = self.categories.iter().chain([&self.total]).map(Count::row).collect();
        text.table(["Category", "Files", "LOC", "Comments", "Blanks", "Total"], &rows);
        text.line(Style::Plain, format!("Code-to-test ratio: 1:{}", self.test_ratio));
        text.line(Style::Plain, format!("Average lines/file: {}", self.total.lines / self.total.files.max(1)));
        if !self.largest.is_empty() {
            let rows: Vec<_> = self.largest.iter().map(|file| [file.lines.to_string(), file.name.clone()]).collect();
            text.line(Style::Plain, "").table(["Lines", "Largest files"], &rows);
        }
    }
}
