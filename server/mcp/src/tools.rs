//! Converts between the registry and MCP's tools and results.

use commands::{COMMANDS, Code, Command, Effect, Report, Surface};
use rmcp::model::{CallToolResult, ContentBlock, ErrorData, Tool, ToolAnnotations};

/// Clients cut or hide results from about 40 KB.
pub const RESULT_BYTES: usize = 30_000;

pub fn list(surface: Surface) -> Vec<Tool> {
    COMMANDS.on(surface).map(|command| tool(command, surface)).collect()
}

fn tool(command: &Command, surface: Surface) -> Tool {
    let effect = command.worst_effect(surface);
    let annotations = ToolAnnotations::new()
        .read_only(effect.is_read_only())
        .destructive(effect.is_destructive())
        .idempotent(effect.is_read_only())
        // The app's own code may reach anything.
        .open_world(matches!(effect, Effect::RunsApp | Effect::ChangesDatabase | Effect::ActsOnHosts));
    Tool::new(command.name, command.long_description(surface), command.input_schema(surface))
        .with_annotations(annotations)
}

/// Text and structured content each hold the whole answer, because clients show the model only one of them.
pub fn result(report: Report) -> Result<CallToolResult, ErrorData> {
    if report.error.as_ref().is_some_and(|error| error.code == Code::Internal) {
        return Err(internal_error(report.summary));
    }
    let content = vec![ContentBlock::text(report.whole_text())];
    let mut result = if report.ok { CallToolResult::success(content) } else { CallToolResult::error(content) };
    result.structured_content = (!report.text_only).then(|| report.json());
    Ok(result)
}

pub fn internal_error(cause: impl std::fmt::Display) -> ErrorData {
    ErrorData::internal_error(format!("Internal error: {cause}"), None)
}
