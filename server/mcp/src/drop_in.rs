//! Converts between drop-in tools and MCP's tools and results, and notices when they change.

use std::{sync::Arc, time::Duration};

use commands::{Caller, Code, DropInTool, DropIns, Report, Workspace};
use rmcp::model::{CallToolResult, ContentBlock, ErrorData, JsonObject, Tool};
use serde_json::Value;

use crate::tools::{self, RESULT_BYTES};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub fn list(drop_ins: &DropIns, workspace: &Workspace, caller: &Caller) -> Vec<Tool> {
    let catalog = drop_ins.list(workspace, caller);
    drop_ins.unreported(catalog.problems).iter().for_each(|problem| eprintln!("wheels-lsp: {problem}"));
    // With no annotations a client assumes the worst, which is all that we know.
    catalog.tools.into_iter().map(|tool| Tool::new(tool.name, tool.description, tool.input_schema)).collect()
}

pub fn call(
    drop_ins: &DropIns,
    tool: &DropInTool,
    arguments: JsonObject,
    workspace: &Workspace,
    caller: &Caller,
) -> Result<CallToolResult, ErrorData> {
    match drop_ins.call(tool, arguments, workspace, caller) {
        Ok(called) => {
            let invalid =
                |error| tools::internal_error(format!("`{}` returned no valid tool result: {error}.", tool.name));
            let mut result = result(called.value).map_err(invalid)?;
            result.content.extend((!called.remarks.is_empty()).then(|| ContentBlock::text(called.remarks)));
            Ok(result)
        }
        Err(error) if error.code == Code::Failed => Err(tools::internal_error(error.message)),
        Err(error) => tools::result(Report::from(error)),
    }
}

/// A tool should return a result, but anything else that it returns is plain enough to serve.
fn result(returned: Value) -> serde_json::Result<CallToolResult> {
    let mut result = match returned {
        Value::Null => CallToolResult::success(Vec::new()),
        Value::String(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
        _ if returned["content"].is_array() => {
            let given: CallToolResult = serde_json::from_value(returned)?;
            let mut result = CallToolResult::success(given.content);
            (result.is_error, result.structured_content) =
                (given.is_error, given.structured_content.filter(Value::is_object));
            result
        }
        _ => CallToolResult::success(match serde_json::from_value::<Vec<ContentBlock>>(returned.clone()) {
            Ok(content) if !content.is_empty() => content,
            _ => vec![ContentBlock::text(returned.to_string())],
        }),
    };
    for block in &mut result.content {
        if let ContentBlock::Text(block) = block
            && block.text.len() > RESULT_BYTES
        {
            block.text.truncate(block.text.floor_char_boundary(RESULT_BYTES));
            block.text += "\nThis answer was too long, and was cut. Ask the tool for less.";
        }
    }
    Ok(result)
}

/// Follows the tools' folder from the moment that it is made.
pub struct Watcher {
    drop_ins: Arc<DropIns>,
    revision: u64,
}

impl Watcher {
    pub fn new(drop_ins: Arc<DropIns>) -> Self {
        Self { revision: drop_ins.revision(), drop_ins }
    }

    pub async fn changed(&mut self) {
        let known = self.revision;
        while self.revision == known {
            tokio::time::sleep(POLL_INTERVAL).await;
            self.revision = self.drop_ins.revision();
        }
    }
}
