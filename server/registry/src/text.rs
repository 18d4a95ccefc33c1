//! A report as people read it. Styles become colours only at a terminal.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Bad,
}

#[derive(Debug, Clone, Default)]
pub struct Text {
    spans: Vec<(Style, String)>,
}

impl Text {
    /// Continues the current line.
    pub fn span(&mut self, style: Style, text: impl Into<String>) -> &mut Self {
        self.spans.push((style, text.into()));
        self
    }

    /// Ends the current line with `text`.
    pub fn line(&mut self, style: Style, text: impl Into<String>) -> &mut Self {
        self.span(style, text).span(Style::Plain, "\n")
    }

    /// Text that the app wrote, with `margin` before each line.
    pub fn quotation(&mut self, style: Style, margin: &str, text: &str) {
        for line in inert(text).lines() {
            self.line(style, format!("{margin}{line}"));
        }
    }

    /// Rows in aligned columns, two spaces apart.
    pub fn table<const COLUMNS: usize>(&mut self, heading: [&str; COLUMNS], rows: &[[String; COLUMNS]]) {
        self.columns(&heading.map(String::from), rows);
    }

    /// The same for any number of columns.
    pub fn columns(&mut self, heading: &[String], rows: &[impl AsRef<[String]>]) {
        let all = || [heading].into_iter().chain(rows.iter().map(AsRef::as_ref));
        let width = |column: usize| all().map(|row| row[column].chars().count()).max().unwrap_or_default();
        let widths: Vec<_> = (0..heading.len()).map(width).collect();
        for (position, row) in all().enumerate() {
            let padded: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            self.line(if position == 0 { Style::Strong } else { Style::Plain }, padded.join("  ").trim_end());
        }
    }

    pub fn spans(&self) -> impl Iterator<Item = (Style, &str)> {
        self.spans.iter().map(|(style, text)| (*style, text.as_str()))
    }

    /// Without styles and without the last line end.
    pub fn plain(&self) -> String {
        self.spans().map(|(_, text)| text).collect::<String>().trim_end().into()
    }
}

/// `text` as neither a terminal nor a CI runner would act on it, and as XML can hold it.
pub fn inert(text: &str) -> String {
    let is_unprintable =
        |letter: char| (letter.is_control() && letter != '\t') || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let inert_line = |line: &str| {
        // A runner takes `##[` anywhere in a line for a command, and `::` after any blanks at its start.
        let line = line.replace(is_unprintable, "\u{fffd}").replace("##[", "## [");
        if line.trim_start().starts_with("::") { format!("> {line}") } else { line }
    };
    text.replace("\r\n", "\n").split(['\n', '\r']).map(inert_line).collect::<Vec<_>>().join("\n")
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ => format!("{count} {}", project::Inflector::default().pluralize(noun)),
    }
}
