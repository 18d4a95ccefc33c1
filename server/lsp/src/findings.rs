//! The findings of the rules, as diagnostics and as quick fixes.

use std::collections::HashMap;

use commands::Offer;
use project::text;
use rules::{Cancelled, Checked, Checker, Finding, Fix, Limit, Limits, Severity, compatible_edits};
use syntax::Span;
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Location,
    NumberOrString, TextEdit, WorkspaceEdit,
};
use wheels::{InvalidFile, Snapshot};

use crate::{app_file::AppFile, convert};

pub enum Unchecked {
    InvalidSettings(InvalidFile),
    Cancelled,
}

/// Nothing for a file that `analyze` would pass over, such as one of the framework.
pub fn of(source: &AppFile, is_cancelled: &dyn Fn() -> bool) -> Result<Vec<Finding>, Unchecked> {
    let checker = Checker::new(&source.snapshot).map_err(Unchecked::InvalidSettings)?;
    if !source.snapshot.is_own_file(&source.path) || checker.is_excluded(&source.path) {
        return Ok(Vec::new());
    }
    let checked = checker.file_unless(&source.path, is_cancelled).map_err(|Cancelled| Unchecked::Cancelled)?;
    Ok(checked.map(|checked| checked.findings).unwrap_or_default())
}

/// What the file keeps the rules from knowing, as hints, which editors show faintly.
pub fn limits(snapshot: &Snapshot, path: &str) -> Vec<Diagnostic> {
    let is_own = snapshot.is_own_file(path) || path == "box.json";
    let Some(source) = snapshot.source(path).filter(|_| is_own) else { return Vec::new() };
    let diagnostic = |limit: Limit| Diagnostic {
        range: convert::range(source.text(), source.lines(), limit.place.map(|place| place.span).unwrap_or_default()),
        severity: Some(DiagnosticSeverity::HINT),
        code: Some(NumberOrString::String("not-checked".into())),
        source: Some("wheels".into()),
        message: format!("{} {}", limit.reason, limit.hint),
        ..Diagnostic::default()
    };
    Limits::caused_by(snapshot, path).into_iter().map(diagnostic).collect()
}

/// What the file declares and nothing can reach, which editors show faded.
pub fn unused(snapshot: &Snapshot, path: &str) -> Vec<Diagnostic> {
    let Some(source) = snapshot.source(path).filter(|_| snapshot.is_own_file(path)) else { return Vec::new() };
    let diagnostic = |unused: &ide::unused::Unused| Diagnostic {
        range: convert::range(source.text(), source.lines(), unused.place.span),
        severity: Some(DiagnosticSeverity::HINT),
        code: Some(NumberOrString::String("unused".into())),
        source: Some("wheels".into()),
        message: unused.message(),
        tags: Some(vec![DiagnosticTag::UNNECESSARY]),
        ..Diagnostic::default()
    };
    ide::unused::in_file(snapshot, path).iter().filter(|unused| unused.doubt.is_none()).map(diagnostic).collect()
}

/// The one diagnostic of a file whose check panicked.
pub fn crash() -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::ERROR),
        code: Some(NumberOrString::String(Checked::CRASH.into())),
        source: Some("wheels".into()),
        message: Checked::CRASH_MESSAGE.into(),
        ..Diagnostic::default()
    }
}

pub fn diagnostic(snapshot: &Snapshot, finding: &Finding) -> Diagnostic {
    let information = |(place, message): (&wheels::Place, &String)| {
        let other = snapshot.source(&place.path)?;
        let range = convert::place(&other, place);
        let location = Location { uri: convert::uri(&snapshot.app().absolute(&place.path))?, range };
        Some(DiagnosticRelatedInformation { location, message: message.clone() })
    };
    let trace = finding.trace.iter().map(|step| (&step.place, &step.text));
    let places = finding.related.iter().map(|(place, message)| (place, message)).chain(trace);
    let related: Vec<_> = places.filter_map(information).collect();
    Diagnostic {
        range: convert::range(finding.source.text(), finding.source.lines(), finding.span),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(finding.rule.into())),
        source: Some("wheels".into()),
        message: finding.message.clone(),
        related_information: (!related.is_empty()).then_some(related),
        ..Diagnostic::default()
    }
}

/// The fixes and generators for the findings on the selected lines, then one action with every safe fix of the file.
pub fn actions(source: &AppFile, selection: Span, wants_fix_all: bool) -> Vec<CodeAction> {
    let findings = of(source, &|| false).unwrap_or_default();
    let line = |offset: u32| source.file.lines().line(offset as usize);
    let is_selected = |span: Span| line(span.start) <= line(selection.end) && line(selection.start) <= line(span.end);
    let mut actions = Vec::new();
    for finding in findings.iter().filter(|finding| is_selected(finding.span)) {
        let quick_fix = |title: &str| CodeAction {
            title: title.into(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic(&source.snapshot, finding)]),
            ..CodeAction::default()
        };
        actions.extend(finding.fix.iter().map(|Fix { title, edits, safe, .. }| CodeAction {
            edit: workspace_edit(source, finding.fixed_source(), edits),
            is_preferred: Some(*safe),
            ..quick_fix(title)
        }));
        actions.extend(finding.offer.clone().map(Offer::from).map(|offer| CodeAction {
            command: Some(convert::command(&offer.title, &offer, &source.app)),
            ..quick_fix(&offer.title)
        }));
    }
    let safe =
        findings.iter().filter_map(|finding| finding.fix.as_ref()).filter(|fix| fix.safe && fix.elsewhere.is_none());
    if let (edits, 1..) = compatible_edits(safe.filter(|_| wants_fix_all)) {
        let (edit, kind) = (workspace_edit(source, &source.file, &edits), Some(CodeActionKind::SOURCE_FIX_ALL));
        actions.push(CodeAction { title: "Apply all safe fixes".into(), kind, edit, ..CodeAction::default() });
    }
    actions
}

fn workspace_edit(source: &AppFile, file: &wheels::Source, edits: &[text::TextEdit]) -> Option<WorkspaceEdit> {
    let uri =
        if *file.path == source.path { source.uri.clone() } else { convert::uri(&source.app.absolute(&file.path))? };
    let edits = edits.iter().map(|edit| TextEdit {
        range: convert::range(file.text(), file.lines(), Span::new(edit.range.start, edit.range.end)),
        new_text: edit.text.replace('\n', text::line_end(file.text())),
    });
    Some(WorkspaceEdit::new(HashMap::from([(uri, edits.collect())])))
}
