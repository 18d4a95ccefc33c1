//! The result of a verb, the same on every surface.

use project::App;
use serde_json::{Map, Value, json};

use crate::{Error, Form, Output, Problem, Shown, Style, Text, output::Rendered};

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub ok: bool,
    pub summary: String,
    pub text: Text,
    /// Lines for people, when `text` is a document.
    pub remarks: Option<Text>,
    pub text_only: bool,
    pub problems: Vec<Problem>,
    /// What the reader should know besides the result.
    pub warnings: Vec<String>,
    pub error: Option<Error>,
    /// The app that the verb worked on.
    pub app: Option<App>,
    /// The plans that a question or a dry run showed.
    pub shown: Option<Shown>,
    /// The summaries of what was attached to the verb's own result.
    pub asides: Vec<String>,
    form: Form,
    data: Map<String, Value>,
}

impl Report {
    pub(crate) fn of<O: Output>(mut output: O, size_limit: Option<usize>) -> Self {
        let report = Self::from(Rendered::of(&output));
        let Some(limit) = size_limit.filter(|&limit| O::MAY_BE_CUT && report.size() > limit) else { return report };
        output.abridge();
        let mut report = Self { summary: report.summary, ..Self::from(Rendered::of(&output)) };
        report.cut(limit, O::HOW_TO_NARROW);
        report
    }

    pub fn exit_code(&self) -> u8 {
        self.error.as_ref().map_or(u8::from(!self.ok), |error| error.code.exit_code())
    }

    /// The text and the remarks, for a front end with one place to show them.
    pub fn whole_text(&self) -> String {
        let parts = [&self.text].into_iter().chain(&self.remarks).map(Text::plain);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    pub fn json(&self) -> Value {
        let mut json = Map::from_iter([("ok".into(), json!(self.ok)), ("summary".into(), json!(self.summary))]);
        json.extend(self.error.as_ref().map(|error| ("error".into(), json!(error))));
        json.extend(self.data.clone());
        if !self.problems.is_empty() {
            json.insert("problems".into(), json!(self.problems));
        }
        if !self.warnings.is_empty() {
            json.insert("warnings".into(), json!(self.warnings));
        }
        json.into()
    }

    pub(crate) fn warn(&mut self, warning: String) {
        self.for_people().span(Style::Warning, "warning: ").line(Style::Plain, &warning);
        self.warnings.push(warning);
    }

    /// Its lines come first, so that the verb's own summary stays the last.
    pub(crate) fn attach(&mut self, addendum: Self) {
        let own = std::mem::replace(self.for_people(), addendum.text);
        for (style, text) in own.spans() {
            self.for_people().span(style, text);
        }
        self.data.extend(addendum.data);
        self.asides.extend(Some(addendum.summary).filter(|summary| !summary.is_empty()));
    }

    /// Called once nothing more will be added.
    pub(crate) fn finish(&mut self) {
        if self.form == Form::Json {
            let json = self.json().to_string();
            self.text = Text::default();
            self.text.line(Style::Plain, json);
        }
    }

    fn for_people(&mut self) -> &mut Text {
        self.remarks.as_mut().unwrap_or(&mut self.text)
    }

    fn size(&self) -> usize {
        self.text.plain().len().max(if self.text_only { 0 } else { self.json().to_string().len() })
    }

    fn cut(&mut self, limit: usize, how_to_narrow: &str) {
        let notice = format!("This answer was too long, and was cut. {how_to_narrow}");
        let text = self.text.plain();
        if text.len() > limit {
            let kept = &text[..text.floor_char_boundary(limit)];
            self.text = Text::default();
            self.text.line(Style::Plain, kept.rsplit_once('\n').map_or(kept, |(lines, _)| lines));
            self.text.line(Style::Plain, &self.summary);
        }
        self.text.line(Style::Warning, &notice);
        self.data.insert("truncated".into(), notice.into());
        // Only editors need the places apart from the result, and their answers have no limit.
        self.problems.clear();
        while self.json().to_string().len() > limit && shorten_largest(self.data.values_mut()) {}
    }
}

/// Takes a quarter off the largest list or text among `values`. False when nothing more can go.
fn shorten_largest<'a>(values: impl Iterator<Item = &'a mut Value>) -> bool {
    const SHORT_TEXT: usize = 200;
    match values.max_by_key(|value| value.to_string().len()) {
        Some(Value::Array(items)) if items.len() > 1 => items.truncate(items.len() * 3 / 4),
        Some(Value::Array(items)) => return shorten_largest(items.iter_mut()),
        Some(Value::Object(entries)) => return shorten_largest(entries.values_mut()),
        Some(Value::String(text)) if text.len() > SHORT_TEXT => {
            text.truncate(text.floor_char_boundary(text.len() * 3 / 4))
        }
        _ => return false,
    }
    true
}

impl From<Rendered> for Report {
    fn from(Rendered { ok, summary, text, text_only, form, problems, data }: Rendered) -> Self {
        let remarks = (form != Form::Prose).then(Text::default);
        Self { ok, summary, text, remarks, form, text_only, problems, data, ..Self::default() }
    }
}

impl From<Error> for Report {
    fn from(mut error: Error) -> Self {
        let mut details = error.details.take().map(|details| Self::from(*details)).unwrap_or_default();
        details.for_people().span(Style::Bad, "error: ").line(Style::Plain, &error.message);
        details.for_people().span(Style::Faint, "hint: ").line(Style::Plain, &error.hint);
        Self { ok: false, summary: error.message.clone(), text_only: false, error: Some(error), ..details }
    }
}

#[cfg(test)]
mod tests {
    use serde::Serialize;

    use super::*;

    #[derive(Serialize, schemars::JsonSchema)]
    struct Rows {
        rows: Vec<String>,
    }

    impl Output for Rows {
        fn summary(&self) -> String {
            format!("{} rows", self.rows.len())
        }

        fn write(&self, text: &mut Text) {
            self.rows.iter().for_each(|row| _ = text.line(Style::Plain, row));
        }
    }

    #[test]
    fn a_long_answer_is_cut_only_under_a_limit_and_says_so() {
        let rows = || Rows { rows: (0..5000).map(|number| format!("röw {number}")).collect() };
        assert_eq!(Report::of(rows(), None).json()["rows"].as_array().unwrap().len(), 5000);

        let cut = Report::of(rows(), Some(2000));
        assert!(cut.json().to_string().len() <= 2000);
        assert_eq!(cut.json()["rows"][0], "röw 0");
        assert!(cut.json()["truncated"].as_str().unwrap().contains("shell"));
        assert!(cut.text.plain().contains("5000 rows\nThis answer was too long"));
    }
}
