//! What a verb returns.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Style, Text};

/// It serialises to an object, whose keys are a public contract. The command reference lists them from its schema.
pub trait Output: Serialize + JsonSchema {
    /// Set for answers that are text alone: over MCP they carry no structured content.
    const TEXT_ONLY: bool = false;
    /// Cleared for answers of a known, bearable size that are useless in part.
    const MAY_BE_CUT: bool = true;
    /// Tells an agent how to ask for less when the answer had to be cut.
    const HOW_TO_NARROW: &'static str = "Run the same command in a shell for all of it.";

    /// One line.
    fn summary(&self) -> String;

    /// False when the verb ran and failed, which is exit code 1.
    fn ok(&self) -> bool {
        true
    }

    /// The whole text, with the summary if it belongs there.
    fn write(&self, text: &mut Text) {
        text.line(Style::Plain, self.summary());
    }

    fn form(&self) -> Form {
        Form::Prose
    }

    /// Failures with a place, which an editor shows as diagnostics.
    fn problems(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// Drops what matters least. Called on an answer that is too long, before it is cut.
    fn abridge(&mut self) {}
}

/// Whom an output's text is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Prose,
    /// A program, as with XML. Lines for people then go to the report's remarks.
    Document,
    /// The same, and the document is the whole report as JSON.
    Json,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub path: String,
    pub line: u32,
    pub message: String,
}

/// An [`Output`] with its type erased.
#[derive(Debug, Clone)]
pub(crate) struct Rendered {
    pub ok: bool,
    pub summary: String,
    pub text: Text,
    pub text_only: bool,
    pub form: Form,
    pub problems: Vec<Problem>,
    pub data: Map<String, Value>,
}

impl Rendered {
    pub fn of<O: Output>(output: &O) -> Self {
        let Ok(Value::Object(data)) = serde_json::to_value(output) else { panic!("an output must be a JSON object") };
        let mut text = Text::default();
        output.write(&mut text);
        let (ok, summary, problems) = (output.ok(), output.summary(), output.problems());
        Self { ok, summary, text, text_only: O::TEXT_ONLY, form: output.form(), problems, data }
    }
}
