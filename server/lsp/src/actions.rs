//! Code actions and lenses, which invoke `wheels.*` commands.

use commands::Offer;
use tower_lsp_server::ls_types::{CodeAction, CodeActionKind, CodeActionOrCommand, CodeLens, Range};
use wheels::Intent;

use crate::{app_file::AppFile, convert, findings};

/// `only` holds the kinds that the editor asked for.
pub fn code_actions(source: &AppFile, range: Range, only: Option<Vec<CodeActionKind>>) -> Vec<CodeActionOrCommand> {
    let AppFile { app, path, file, .. } = source;
    let selection = convert::span(file.text(), file.lines(), range);
    let actions = ide::actions::code_actions(&source.snapshot, path, file, selection).into_iter().map(|intent| {
        // Editors run `source` actions on save and hide them from the usual menu, so the rest have no kind.
        let kind = matches!(intent, Intent::GenerateModel { .. }).then_some(CodeActionKind::QUICKFIX);
        let offer = Offer::from(intent);
        CodeAction {
            kind,
            command: Some(convert::command(&offer.title, &offer, app)),
            title: offer.title,
            ..Default::default()
        }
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
    let lens = |(span, intent)| {
        let offer = Offer::from(intent);
        let command = Some(convert::command(offer.label, &offer, app));
        CodeLens { range: convert::range(file.text(), file.lines(), span), command, data: None }
    };
    ide::actions::lenses(&source.snapshot, path, file).into_iter().map(lens).collect()
}
