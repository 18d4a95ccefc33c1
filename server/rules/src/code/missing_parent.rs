use wheels::{Resolved, Snapshot};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-parent",
    doc: "A model, a controller or a migration extends nothing, or a component that is not found. \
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
        FileKind::Model(_) => (&check.config.models[..], "Model"),
        FileKind::Controller(_) => (&check.config.controllers[..], "Controller"),
        FileKind::Migration => (&[][..], "wheels.migrator.Migration"),
        _ => return,
    };
    let Some(component) = check.source.component() else { return };
    let Some(extends) = component.extends() else {
        if needs_parent(check) {
            found.add(check.heading(), format!("This has none of Wheels' functions unless it extends `{base}`."));
        }
        return;
    };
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
            // Wheels 1 has no mapping `app`.
            let fix = Fix::safe_if(check.major >= 2 && check.knows_major(), format!("Extend `{full}`"));
            found
                .add(span, format!("`{name}` is not in this folder, so it is not found. Extend `{full}`."))
                .fix(fix.replace(span, full));
        }
        Some(_) => {
            let message = format!("`{name}` is this component itself, and there is no other of that name to extend.");
            found.add(span, message).lower_unless(false, Severity::Warning);
        }
        None => {
            let meant = if base.ends_with(&format!(".{name}")) { Some(base) } else { nearest(&name, [base]) };
            let meant = meant.filter(|base| !name.eq_ignore_ascii_case(base));
            let finding = found.add(span, format!("There is no component `{name}`."));
            finding.lower_unless(false, Severity::Warning).suggest(&name, meant);
        }
    }
}

/// These folders may also hold plain components.
fn needs_parent(check: &Check) -> bool {
    let declares = |config: syntax::Function| config.calls().any(|call| check.is_declaration(call));
    let is_routed = |name: &str| check.snapshot.routes().to_controller(name).next().is_some();
    check.source.includes().next().is_none()
        && match &check.kind {
            FileKind::Migration => project::MigrationFile::from_path(&check.source.path).is_some(),
            FileKind::Controller(name) if is_routed(name) || !check.snapshot.templates_of(name).is_empty() => true,
            FileKind::Controller(_)
                if check
                    .framework_calls(&["renderText", "renderView", "renderWith", "redirectTo"])
                    .next()
                    .is_some() =>
            {
                true
            }
            FileKind::Model(name) if check.snapshot.derive_stable(name, IsAskedFor::of).0 => true,
            _ => check.source.function("config").is_some_and(declares),
        }
}

/// Whether some code calls `model()` with a name, which throws for a plain component.
#[derive(PartialEq)]
struct IsAskedFor(bool);

impl IsAskedFor {
    fn of(snapshot: &Snapshot, model: &str) -> Self {
        let asks = |call: Call| {
            let name = call.argument("name", 0).filter(|_| call.is_named("model") && call.is_on_self());
            name.and_then(Node::constant).is_some_and(|name| name.eq_ignore_ascii_case(model))
        };
        Self(snapshot.files().iter().filter_map(|path| snapshot.source(path)).any(|source| source.calls().any(asks)))
    }
}
