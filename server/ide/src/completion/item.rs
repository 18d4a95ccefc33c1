//! One thing that could be typed.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Component,
    Function,
    Property,
    Association,
    Variable,
    /// Inserted with its `=`.
    Argument,
    Route,
    File,
    Setting,
    Table,
    Keyword,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// One line, such as a signature.
    pub detail: String,
    /// Markdown.
    pub documentation: String,
}

impl Completion {
    pub fn new(kind: CompletionKind, label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), kind, detail: detail.into(), documentation: String::new() }
    }
}
