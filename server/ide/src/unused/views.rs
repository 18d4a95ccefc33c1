//! Views and partials that nothing renders.

use semantic::Analysis;
use wheels::{FileKind, Snapshot, Source};

use super::{
    index::{self, Computed, Sort, Way},
    routes,
    search::{by_computed_name, by_name},
    standing::{Standing, Unused, UnusedKind, first_line},
};
use crate::{Symbol, references::words::file_stem};

pub fn unused(snapshot: &Snapshot, source: &Source, kind: &FileKind) -> Option<Unused> {
    let (path, stem) = (&*source.path, file_stem(&source.path));
    let folder = kind.controller().unwrap_or_default();
    // Wheels 2 shows its own pages through these.
    if folder.eq_ignore_ascii_case("wheels") {
        return None;
    }
    let is_partial = matches!(kind, FileKind::Partial { .. });
    let by_action = || match is_partial || folder.is_empty() {
        true => Standing::Unused,
        false => Standing::used_if(snapshot.controller(folder).action(stem).is_some())
            .or(|| routes::reach(snapshot, folder, stem)),
    };
    let named = |path: &str| by_name(snapshot, &Symbol::File(path.into()), stem, &source.path, |_, _| true);
    // `renderWith` finds `show.json.cfm` by the name `show`.
    let without_format = || match path.rsplit('/').next().is_some_and(|file| file.matches('.').count() > 1) {
        true => named(&snapshot.template_path(folder, stem)),
        false => Standing::Unused,
    };
    let reaches = |from: &str, computed: &Computed| may_lead_here(snapshot, from, computed, path, folder);
    let standing = by_action()
        .or(|| named(path))
        .or(without_format)
        .or(|| Standing::used_if(!is_partial && !index::files_with(snapshot, stem, &[Way::Tag]).is_empty()))
        .or(|| by_computed_name(snapshot, if is_partial { Sort::Partial } else { Sort::View }, stem, reaches))
        .or(|| by_computed_name(snapshot, Sort::Include, stem, reaches));
    let name = path.get(snapshot.config().views.len() + 1..path.len() - ".cfm".len())?;
    standing.of(UnusedKind::View, name.into(), first_line(source))
}

/// Whether the folder that a computed name is looked up in can be the view's.
fn may_lead_here(snapshot: &Snapshot, from: &str, computed: &Computed, path: &str, folder: &str) -> bool {
    let Some(source) = snapshot.source(from) else { return false };
    let (analysis, pattern) = (Analysis::new(snapshot, &source), &computed.pattern);
    let fixed = wheels::folder_of(pattern.split('*').next().unwrap_or_default()).trim_start_matches(['.', '/']);
    match computed.sort {
        Sort::Anything => true,
        // Application.cfc and its like include computed paths that have nothing to do with views.
        Sort::Include if !analysis.runs_in_controller() && !pattern.contains("views") => false,
        _ if !fixed.is_empty() => path.to_lowercase().contains(&format!("{fixed}/")),
        Sort::Include => true,
        _ if pattern.starts_with(['/', '*']) => true,
        _ => {
            analysis.own_controller().filter(|own| own.certain).is_none_or(|own| own.name.eq_ignore_ascii_case(folder))
        }
    }
}
