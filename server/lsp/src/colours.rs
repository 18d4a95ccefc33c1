//! Semantic tokens for the names inside strings, and folding ranges.

use ide::highlight::{self, NameKind};
use tower_lsp_server::ls_types::*;

use crate::app_file::AppFile;

/// Standard types, so that every theme has a colour for them.
const TYPES: [(NameKind, SemanticTokenType); 5] = [
    (NameKind::Component, SemanticTokenType::CLASS),
    (NameKind::Function, SemanticTokenType::METHOD),
    (NameKind::Property, SemanticTokenType::PROPERTY),
    (NameKind::Constant, SemanticTokenType::ENUM_MEMBER),
    (NameKind::Template, SemanticTokenType::NAMESPACE),
];

pub fn capability() -> SemanticTokensServerCapabilities {
    let legend = SemanticTokensLegend { token_types: TYPES.map(|(_, kind)| kind).into(), token_modifiers: Vec::new() };
    SemanticTokensOptions { legend, full: Some(SemanticTokensFullOptions::Bool(true)), ..Default::default() }.into()
}

pub fn tokens(source: &AppFile) -> SemanticTokensResult {
    let mut previous = Position::default();
    let token = |(span, kind)| {
        let Range { start, end } = source.range(span);
        let before = std::mem::replace(&mut previous, start);
        SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character.saturating_sub(start.character),
            token_type: TYPES.iter().position(|(own, _)| *own == kind).unwrap_or_default() as u32,
            token_modifiers_bitset: 0,
        }
    };
    let data = highlight::names(&source.snapshot, &source.file).into_iter().map(token).collect();
    SemanticTokens { result_id: None, data }.into()
}

pub fn folding_ranges(source: &AppFile) -> Vec<FoldingRange> {
    let range = |fold: ide::folding::Fold| FoldingRange {
        start_line: fold.first,
        end_line: fold.last,
        kind: fold.is_comment.then_some(FoldingRangeKind::Comment),
        ..FoldingRange::default()
    };
    ide::folding::folds(&source.file).into_iter().map(range).collect()
}
