//! What an editor says that it can show, and answers put into a form that it can.

use tower_lsp_server::ls_types::*;

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub hover: Format,
    pub completion: Format,
    pub signature: Format,
    pub label_offsets: bool,
    /// It knows code actions only as commands. One that says nothing of them at all gets the full form.
    pub needs_bare_commands: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    Plain,
    Markdown,
}

impl Abilities {
    pub fn of(client: &ClientCapabilities) -> Self {
        let Some(can) = &client.text_document else { return Self::default() };
        let item = can.completion.as_ref().and_then(|it| it.completion_item.as_ref());
        let signature = can.signature_help.as_ref().and_then(|it| it.signature_information.as_ref());
        let parameters = signature.and_then(|it| it.parameter_information.as_ref());
        Self {
            hover: Format::among(can.hover.as_ref().and_then(|it| it.content_format.as_ref())),
            completion: Format::among(item.and_then(|it| it.documentation_format.as_ref())),
            signature: Format::among(signature.and_then(|it| it.documentation_format.as_ref())),
            label_offsets: parameters.is_some_and(|it| it.label_offset_support == Some(true)),
            needs_bare_commands: can.code_action.as_ref().is_some_and(|it| it.code_action_literal_support.is_none()),
        }
    }
}

impl Format {
    fn among(kinds: Option<&Vec<MarkupKind>>) -> Self {
        if kinds.is_some_and(|kinds| kinds.contains(&MarkupKind::Markdown)) { Self::Markdown } else { Self::Plain }
    }

    pub fn content(self, markdown: String) -> MarkupContent {
        match self {
            Self::Markdown => MarkupContent { kind: MarkupKind::Markdown, value: markdown },
            Self::Plain => MarkupContent { kind: MarkupKind::PlainText, value: plain(&markdown) },
        }
    }

    pub fn documentation(self, markdown: String) -> Option<Documentation> {
        (!markdown.is_empty()).then(|| match self {
            Self::Markdown => Documentation::MarkupContent(self.content(markdown)),
            Self::Plain => Documentation::String(plain(&markdown)),
        })
    }
}

/// Drops the marks that read badly as text.
fn plain(markdown: &str) -> String {
    let lines: Vec<_> = markdown.lines().filter(|line| !line.starts_with("```")).collect();
    lines.join("\n").replace("**", "")
}
