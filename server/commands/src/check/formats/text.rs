//! A finding as people and agents read it.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use rules::Severity;
use serde_json::Value;

use crate::{
    Style, Text,
    check::row::{Excerpt, Row},
};

pub fn terse(row: &Row, text: &mut Text) {
    let Row { path, line, column, rule, message, .. } = row;
    text.line(Style::Plain, format!("{path}:{line}:{column}: {}[{rule}]: {message}", row.severity.name()));
}

pub fn annotated(row: &Row, text: &mut Text) {
    let Excerpt { code, range, starts_line } = &row.excerpt;
    let title = Level::ERROR.with_name(row.severity.name()).primary_title(&row.message).id(row.rule);
    let origin = Origin::path(&row.path).line(row.line as usize).char_column(row.column as usize);
    let snippet =
        Snippet::source(code).line_start(row.line as usize).annotation(AnnotationKind::Primary.span(range.clone()));
    let mut group = if code.is_empty() || code.get(range.clone()).is_none() {
        title.element(origin)
    } else if *starts_line {
        title.element(snippet.path(&row.path))
    } else {
        // With a path of its own, the snippet would count the column from where it was cut.
        title.element(origin).element(snippet)
    };
    for related in row.related.iter().chain(&row.trace) {
        group = group.element(Level::NOTE.message(format!("{}: {}:{}", related.message, related.path, related.line)));
    }
    if let Some(arguments) = &row.generate {
        group = group.element(Level::HELP.message(format!("wheels-lsp generate {}", tokens(arguments))));
    }
    let style = match row.severity {
        Severity::Error => Style::Bad,
        Severity::Warning => Style::Warning,
        Severity::Hint => Style::Strong,
    };
    let rendered = Renderer::plain().render(&[group]);
    let (heading, rest) = rendered.split_once('\n').unwrap_or((&rendered, ""));
    text.line(style, heading).line(Style::Plain, rest).line(Style::Plain, "");
}

/// An offer lists its arguments in the order of the command line, and holds only plain names.
fn tokens(arguments: &Value) -> String {
    let words = arguments.as_object().into_iter().flatten().flat_map(|(key, value)| match value {
        Value::Bool(_) => vec![format!("--{key}")],
        Value::Array(items) => items.iter().filter_map(Value::as_str).map(String::from).collect(),
        other => Vec::from_iter(other.as_str().map(String::from)),
    });
    words.collect::<Vec<_>>().join(" ")
}
