//! Lenses and code actions that open another file. The server does the opening, so the editor needs no extension.

use ide::jumps::{self, Jump};
use serde_json::json;
use tower_lsp_server::{
    jsonrpc::{Error, Result},
    ls_types::*,
};

use crate::{app_file::AppFile, navigate, session::Session};

/// Takes one `Location`.
pub const GO_TO: &str = "wheels.goTo";

pub fn lenses(session: &Session, source: &AppFile) -> Vec<CodeLens> {
    let lens = |(span, jump): (_, Jump)| {
        let command = command(session, source, jump.label.clone(), &jump)?;
        Some(CodeLens { range: source.range(span), command: Some(command), data: None })
    };
    jumps::lenses(&source.snapshot, &source.file).into_iter().filter_map(lens).collect()
}

pub fn code_actions(session: &Session, source: &AppFile, position: Position) -> Vec<CodeActionOrCommand> {
    let action = |jump: Jump| {
        let command = command(session, source, format!("Go to {}", jump.label), &jump)?;
        Some(CodeAction { title: command.title.clone(), command: Some(command), ..Default::default() }.into())
    };
    jumps::jumps(&source.snapshot, &source.file, source.offset(position)).into_iter().filter_map(action).collect()
}

fn command(session: &Session, source: &AppFile, title: String, jump: &Jump) -> Option<Command> {
    let location = navigate::location(session, &source.snapshot, &jump.to)?;
    Some(Command { title, command: GO_TO.into(), arguments: Some(vec![json!(location)]) })
}

/// An editor that cannot be asked to open a file is told where it is.
pub async fn go_to(session: &Session, mut params: ExecuteCommandParams) -> Result<()> {
    let location = params.arguments.pop().and_then(|argument| serde_json::from_value::<Location>(argument).ok());
    let located = location.and_then(|own| Some((crate::convert::path(&own.uri)?, own)));
    let (path, Location { uri, range }) =
        located.ok_or_else(|| Error::invalid_params(format!("`{GO_TO}` takes the location of a file.")))?;
    let selection = Some(Range::new(range.start, range.start));
    let is_shown = session.client_can(|can| Some(can.window.as_ref()?.show_document.as_ref()?.support))
        && session
            .client
            .show_document(ShowDocumentParams { uri, external: None, take_focus: Some(true), selection })
            .await
            == Ok(true);
    if !is_shown {
        session.client.show_message(MessageType::INFO, format!("{}:{}", path.display(), range.start.line + 1)).await;
    }
    Ok(())
}
