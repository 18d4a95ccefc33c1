use project::index::Resolved;

use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-parent",
    doc: "A model or a controller extends a component that is not found. \
          A bare name is looked for in the file's own folder, so a file in a subfolder needs the full path.",
    example: Example {
        within: "app/controllers/admin/Reports.cfc",
        wrong: "component extends=\"Controller\" {\n}",
        right: "component extends=\"app.controllers.Controller\" {\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let (folders, base) = match check.kind {
        FileKind::Model(_) => (&check.config.models, "Model"),
        FileKind::Controller(_) => (&check.config.controllers, "Controller"),
        _ => return,
    };
    let Some(extends) = check.source.component().and_then(|component| component.extends()) else { return };
    let Some(name) = extends.word().filter(|name| !name.is_empty()) else { return };
    // Any other first part may be a mapping of the server.
    let is_in_app = !name.contains(['.', '/']) || name.to_lowercase().starts_with("app.");
    if !is_in_app || check.snapshot.resolve_component(&check.source.path, name.trim()) != Resolved::Missing {
        return;
    }
    let span = content_span(extends);
    match folders.iter().find_map(|folder| check.snapshot.find(&format!("{folder}/{name}.cfc"))) {
        Some(path) if path != *check.source.path => {
            let full = format!("app.{}", path.trim_start_matches("app/").trim_end_matches(".cfc").replace('/', "."));
            found
                .add(span, format!("`{name}` is not in this folder, so it is not found. Extend `{full}`."))
                .fix(Fix::safe(format!("Extend `{full}`")).replace(span, full));
        }
        _ => {
            let meant = nearest(&name, [base]).filter(|base| !name.eq_ignore_ascii_case(base));
            let finding = found.add(span, format!("There is no component `{name}`."));
            finding.lower_unless(false, Severity::Warning).suggest(&name, meant);
        }
    }
}
