//! Completion, hover and signature help.

use ide::{
    Cursor,
    built_ins::BuiltIns,
    completion::{self, Completion, CompletionKind},
    signature::{self, Signature},
};
use tower_lsp_server::ls_types::*;

use crate::{
    abilities::{Abilities, Format},
    app_file::AppFile,
};

pub fn completion(source: &AppFile, position: Position, context: Option<CompletionContext>) -> CompletionResponse {
    let cursor = Cursor::new(&source.file, source.offset(position));
    let is_unasked = context.is_some_and(|context| context.trigger_kind != CompletionTriggerKind::INVOKED);
    if !completion::is_welcome(cursor, is_unasked) {
        return Vec::new().into();
    }
    let mut found = completion::completions(&source.snapshot, cursor);
    built_ins(source).inspect(|lucee| lucee.complete(cursor, &mut found));
    let is_incomplete = found.narrow(cursor.source.text().get(found.span.range()).unwrap_or_default());
    let (range, format) = (source.range(found.span), source.abilities.completion);
    let items: Vec<_> = found.items.into_iter().enumerate().map(|(rank, own)| item(own, rank, range, format)).collect();
    if is_incomplete { CompletionResponse::List(CompletionList { is_incomplete, items }) } else { items.into() }
}

pub fn hover(source: &AppFile, position: Position) -> Option<Hover> {
    let offset = source.offset(position);
    let hover = ide::hover::hover(&source.snapshot, &source.file, offset);
    let hover = hover.or_else(|| built_ins(source)?.hover(&source.file, offset))?;
    Some(Hover {
        contents: HoverContents::Markup(source.abilities.hover.content(hover.markdown)),
        range: Some(source.range(hover.span)),
    })
}

pub fn signature_help(source: &AppFile, position: Position) -> Option<SignatureHelp> {
    let cursor = Cursor::new(&source.file, source.offset(position));
    let own = signature::signature_at(&source.snapshot, cursor).map(|own| (own.active(cursor), own));
    let (active, signature) = own.or_else(|| built_ins(source)?.signature(cursor))?;
    // Left out, it would mean the first. One past the end means none.
    let active = active.unwrap_or(signature.parameters.len()) as u32;
    Some(SignatureHelp {
        signatures: vec![information(signature, source.abilities)],
        active_signature: Some(0),
        active_parameter: Some(active),
    })
}

/// `None` when the user or the project leaves them to another extension.
fn built_ins(source: &AppFile) -> Option<BuiltIns<'static>> {
    let is_off = matches!(&*source.snapshot.options(), Ok(options) if options.lucee_built_ins == Some(false));
    (source.wants_built_ins && !is_off).then(|| BuiltIns(commands::lucee_reference().0))
}

fn item(completion: Completion, rank: usize, range: Range, format: Format) -> CompletionItem {
    let kind = match completion.kind {
        CompletionKind::Component => CompletionItemKind::CLASS,
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        CompletionKind::Property => CompletionItemKind::FIELD,
        CompletionKind::Association | CompletionKind::Route => CompletionItemKind::REFERENCE,
        CompletionKind::Variable => CompletionItemKind::VARIABLE,
        CompletionKind::Argument => CompletionItemKind::PROPERTY,
        CompletionKind::File => CompletionItemKind::FILE,
        CompletionKind::Setting => CompletionItemKind::CONSTANT,
        CompletionKind::Table => CompletionItemKind::STRUCT,
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
    };
    let equals = if completion.kind == CompletionKind::Argument { "=" } else { "" };
    CompletionItem {
        text_edit: Some(TextEdit::new(range, format!("{}{equals}", completion.label)).into()),
        label: completion.label,
        kind: Some(kind),
        detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
        documentation: format.documentation(completion.documentation),
        sort_text: Some(format!("{rank:05}")),
        ..CompletionItem::default()
    }
}

fn information(signature: Signature, abilities: Abilities) -> SignatureInformation {
    // Without offsets an editor searches for a parameter's label, and a bare name may be part of another.
    let signature = if abilities.label_offsets { signature.fitted() } else { signature };
    let (width, format) = (|text: &str| text.encode_utf16().count() as u32, abilities.signature);
    let (label, mut start) = (signature.label(), width(&signature.name) + 1);
    let parameters = signature.parameters.into_iter().map(|parameter| {
        let offsets = [start, start + width(&parameter.label)];
        start = offsets[1] + width(", ");
        let label = match abilities.label_offsets {
            true => ParameterLabel::LabelOffsets(offsets),
            false => ParameterLabel::Simple(parameter.label),
        };
        ParameterInformation { label, documentation: format.documentation(parameter.documentation) }
    });
    let (parameters, documentation) = (Some(parameters.collect()), format.documentation(signature.documentation));
    SignatureInformation { label, documentation, parameters, active_parameter: None }
}
