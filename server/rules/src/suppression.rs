//! Comments that switch rules off: `wheels-lsp-ignore: rule, rule` and `wheels-lsp-ignore-file: rule`.

use std::ops::RangeInclusive;

use project::text::line_start;
use syntax::{File, Kind, Span};

use super::Finding;

const MARKER: &str = "wheels-lsp-ignore";

pub struct Suppression<'a> {
    pub marker: Span,
    pub rules: Vec<(&'a str, Span)>,
    lines: RangeInclusive<u32>,
}

impl Suppression<'_> {
    pub fn covers(&self, finding: &Finding) -> bool {
        self.lines.contains(&finding.source.lines().line(finding.span.start as usize))
            && self.rules.iter().any(|(rule, _)| rule.eq_ignore_ascii_case(finding.rule))
    }
}

pub fn all_in(file: &File) -> Vec<Suppression<'_>> {
    file.comments().iter().filter_map(|comment| read(file, *comment)).collect()
}

fn read(file: &File, comment: Span) -> Option<Suppression<'_>> {
    let text = comment.of(file.text());
    let start = text.find(MARKER)?;
    let (is_for_file, rest) = match &text[start + MARKER.len()..] {
        rest if rest.starts_with("-file") => (true, &rest["-file".len()..]),
        rest => (false, rest),
    };
    let mut rest = rest.trim_start_matches([':', ' ', '\t']);
    let mut rules = Vec::new();
    // The list ends at the first name that no comma follows. The rest is the reason.
    loop {
        let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or_default();
        let (name, at) = (word.trim_end_matches('-'), comment.end as usize - rest.len());
        rules.extend((!name.is_empty()).then_some((name, Span::new(at, at + name.len()))));
        let Some(more) = rest[word.len()..].trim_start().strip_prefix(',') else { break };
        rest = more.trim_start();
    }
    let start = comment.start as usize + start;
    let lines = if is_for_file { 0..=u32::MAX } else { lines_of(file, comment) };
    Some(Suppression { marker: Span::new(start, start + MARKER.len()), rules, lines })
}

/// The comment's own line when it follows code. Otherwise the next line, with the rest of a statement that starts there.
fn lines_of(file: &File, comment: Span) -> RangeInclusive<u32> {
    let (text, start) = (file.text(), comment.start as usize);
    let line = |offset: usize| file.lines().line(offset);
    if !text[line_start(text, start)..start].trim().is_empty() {
        return line(start)..=line(start);
    }
    let next = text.len() - text[comment.end as usize..].trim_start().len();
    let statement = file.root().descendants().find(|node| {
        matches!(node.kind(), Kind::Call | Kind::Assign | Kind::Return | Kind::Output)
            && node.span().start as usize >= next
            && line(node.span().start as usize) == line(next)
    });
    line(next)..=line(statement.map_or(next, |node| node.span().end as usize))
}
