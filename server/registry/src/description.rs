//! What a verb or an argument is for, in two lengths.

use serde_json::Value;

/// The text of a doc comment. Agents get its first paragraph alone, because every tool's schema costs them context.
#[derive(Debug, Clone)]
pub struct Description(String);

impl Description {
    pub(crate) fn new(text: &str) -> Self {
        Self(text.into())
    }

    pub(crate) fn in_schema(schema: &Value) -> Self {
        Self::new(schema["description"].as_str().unwrap_or_default())
    }

    /// The first paragraph, on one line.
    pub fn brief(&self) -> String {
        self.0.split("\n\n").next().unwrap_or_default().replace('\n', " ")
    }

    /// Every paragraph on one line, for a shell's help and the reference.
    pub fn whole(&self) -> String {
        self.0.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
