//! Rename, as one edit that the editor applies and can undo.

use std::collections::HashMap;

use ide::rename::{self, RenameError, Renaming};
use tower_lsp_server::{
    jsonrpc::{Error, ErrorCode, Result},
    ls_types::*,
};

use crate::{app_file::AppFile, convert, session::Session};

/// The protocol's `RequestFailed`.
const REFUSED: ErrorCode = ErrorCode::ServerError(-32803);

pub fn prepare(source: &AppFile, position: Position) -> Result<PrepareRenameResponse> {
    let (_, span, placeholder) =
        rename::renamable_at(&source.snapshot, &source.file, source.offset(position)).map_err(refused)?;
    Ok(PrepareRenameResponse::RangeWithPlaceholder { range: source.range(span), placeholder })
}

/// The edit, and a message about the places that it leaves to the user.
pub fn rename(
    session: &Session,
    source: &AppFile,
    position: Position,
    new: &str,
) -> Result<(WorkspaceEdit, Option<String>)> {
    let (symbol, ..) =
        rename::renamable_at(&source.snapshot, &source.file, source.offset(position)).map_err(refused)?;
    let renaming = rename::rename(&source.snapshot, &symbol, new.trim()).map_err(refused)?;
    let migration = renaming.schema_change.as_ref().map(|change| commands::rename_migration(&source.snapshot, change));
    let created = migration.transpose().map_err(|error| refusal(&error.message, &error.hint))?.unwrap_or_default();
    let abilities = session.capabilities.get().and_then(|can| can.workspace.as_ref()?.workspace_edit.as_ref());
    let can = |kind| abilities.and_then(|own| own.resource_operations.as_ref()).is_some_and(|own| own.contains(&kind));
    if !renaming.moves.is_empty() && !can(ResourceOperationKind::Rename) {
        return Err(refusal("This editor cannot move files in a rename.", "Use `wheels-lsp rename`."));
    }
    if !created.is_empty() && !can(ResourceOperationKind::Create) {
        return Err(refusal("This editor cannot create the migration in a rename.", "Use `wheels-lsp rename`."));
    }
    let doubts = renaming.doubts.iter().map(|(place, reason)| format!("{}:{} ({reason})", place.path, place.line));
    let doubts = doubts.collect::<Vec<_>>().join("; ");
    let mut sentences: Vec<_> =
        created.iter().map(|(path, _)| format!("Save all files, then migrate: {path} is new.")).collect();
    sentences.extend(renaming.notes.clone());
    sentences.extend((!doubts.is_empty()).then(|| format!("Check these places: {doubts}.")));
    let edit = workspace_edit(session, source, renaming, created).ok_or_else(Error::internal_error)?;
    Ok((edit, (!sentences.is_empty()).then(|| sentences.join(" "))))
}

fn workspace_edit(
    session: &Session,
    source: &AppFile,
    renaming: Renaming,
    created: Vec<(String, String)>,
) -> Option<WorkspaceEdit> {
    let uri = |path: &str| session.state().documents.uri(&source.app.absolute(path));
    let mut changes = Vec::new();
    for (path, edits) in renaming.edits {
        let file = source.snapshot.source(&path)?;
        let edit = |(span, text)| TextEdit::new(convert::range(file.text(), file.lines(), span), text);
        changes.push((uri(&path)?, edits.into_iter().map(edit).collect::<Vec<_>>()));
    }
    if renaming.moves.is_empty() && created.is_empty() {
        return Some(WorkspaceEdit::new(HashMap::from_iter(changes)));
    }
    let in_document = |(uri, edits): (Uri, Vec<TextEdit>)| {
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version: None };
        DocumentChangeOperation::Edit(TextDocumentEdit {
            text_document,
            edits: edits.into_iter().map(OneOf::Left).collect(),
        })
    };
    let mut operations: Vec<_> = changes.into_iter().map(in_document).collect();
    for (from, to) in &renaming.moves {
        let moved = RenameFile { old_uri: uri(from)?, new_uri: uri(to)?, options: None, annotation_id: None };
        operations.push(DocumentChangeOperation::Op(ResourceOp::Rename(moved)));
    }
    for (path, text) in created {
        let new = CreateFile { uri: uri(&path)?, options: None, annotation_id: None };
        operations.push(DocumentChangeOperation::Op(ResourceOp::Create(new)));
        operations.push(in_document((uri(&path)?, vec![TextEdit::new(Range::default(), text)])));
    }
    Some(WorkspaceEdit { document_changes: Some(DocumentChanges::Operations(operations)), ..Default::default() })
}

fn refused(error: RenameError) -> Error {
    refusal(&error.message, &error.hint)
}

fn refusal(message: &str, hint: &str) -> Error {
    Error { code: REFUSED, message: format!("{message} {hint}").into(), data: None }
}
