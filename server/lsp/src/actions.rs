//! Code actions and lenses, which invoke `wheels.*` commands.

use commands::Offer;
use serde_json::json;
use tower_lsp_server::{
    jsonrpc::{Error, Result},
    ls_types::{CodeAction, CodeActionKind, CodeActionOrCommand, CodeLens, Command, ExecuteCommandParams, Range},
};
use wheels::{FileKind, Intent};

use crate::{app_file::AppFile, convert, findings, session::Session};

/// Takes one `WorkspaceEdit`. It carries a fix for an editor that knows code actions only as commands.
pub const APPLY_EDIT: &str = "wheels.applyEdit";

/// `only` holds the kinds that the editor asked for.
pub fn code_actions(source: &AppFile, range: Range, only: Option<Vec<CodeActionKind>>) -> Vec<CodeActionOrCommand> {
    let AppFile { app, path, file, .. } = source;
    let selection = convert::span(file.text(), file.lines(), range);
    let actions = ide::actions::code_actions(&source.snapshot, path, file, selection).into_iter().map(|intent| {
        // Editors run `source` actions on save and hide them from the usual menu, so the rest have no kind.
        let kind = matches!(intent, Intent::GenerateModel { .. }).then_some(CodeActionKind::QUICKFIX);
        (kind, Offer::from(intent))
    });
    let actions = actions.chain(for_migration(source).into_iter().map(|offer| (None, offer)));
    let actions = actions.map(|(kind, offer)| CodeAction {
        kind,
        command: Some(convert::command(&offer.title, &offer, app)),
        title: offer.title,
        ..Default::default()
    });
    let wants_fix_all = only.iter().flatten().any(|kind| kind.as_str().starts_with("source"));
    let (mut all, actions) = (findings::actions(source, selection, wants_fix_all), actions.collect::<Vec<_>>());
    // Where both offer the same model, the place knows more of its attributes.
    all.retain(|fix| actions.iter().all(|action| action.title != fix.title));
    all.extend(actions);
    let is_wanted = |action: &CodeAction| {
        let kind = action.kind.as_ref().map_or("", CodeActionKind::as_str);
        only.as_ref().is_none_or(|only| only.iter().any(|wanted| kind.starts_with(wanted.as_str())))
    };
    all.into_iter().filter(is_wanted).map(CodeActionOrCommand::CodeAction).collect()
}

pub fn lenses(source: &AppFile) -> Vec<CodeLens> {
    let AppFile { app, path, file, .. } = source;
    let top = file.component().map_or(0, |component| component.span().start as usize);
    let of_migration = for_migration(source).into_iter().map(|offer| (syntax::Span::new(top, top), offer));
    let others = ide::actions::lenses(&source.snapshot, path, file).into_iter();
    let lens = |(span, offer): (_, Offer)| CodeLens {
        range: source.range(span),
        command: Some(convert::command(&offer.label, &offer, app)),
        data: None,
    };
    of_migration.chain(others.map(|(span, intent)| (span, Offer::from(intent)))).map(lens).collect()
}

fn for_migration(source: &AppFile) -> Vec<Offer> {
    if source.snapshot.kind_of(&source.path) != FileKind::Migration {
        return Vec::new();
    }
    let rows = commands::editor::migrations(&source.snapshot, |path| path == source.path);
    rows.into_iter().flat_map(|row| row.offers).collect()
}

pub fn as_bare_command(action: CodeActionOrCommand) -> CodeActionOrCommand {
    let CodeActionOrCommand::CodeAction(CodeAction { title, command, edit, .. }) = action else { return action };
    let apply_edit = || Command { title, command: APPLY_EDIT.into(), arguments: Some(vec![json!(edit)]) };
    command.unwrap_or_else(apply_edit).into()
}

pub async fn apply_edit(session: &Session, mut params: ExecuteCommandParams) -> Result<()> {
    let edit = params.arguments.pop().and_then(|argument| serde_json::from_value(argument).ok());
    let edit = edit.ok_or_else(|| Error::invalid_params(format!("`{APPLY_EDIT}` takes a workspace edit.")))?;
    session.client.apply_edit(edit).await.map(drop)
}
