//! An `include` whose file does not exist, for `missing-template`.

use wheels::Resolved;

use crate::prelude::*;

/// Where an app defines mappings.
const MAPPING_FILES: [&str; 6] =
    ["Application.cfc", "public/Application.cfc", "CFConfig.json", ".CFConfig.json", "lucee.json", "server.json"];

pub fn report(check: &Check, found: &mut Findings) {
    for template in check.source.includes() {
        let Some(name) = template.constant().filter(|name| !exists(check, name)) else { continue };
        let is_tested = template.is_conditional() && check.source.calls().any(|call| call.is_named("fileExists"));
        if is_tested || check.is_expected_to_fail(template) {
            continue;
        }
        let moved = Some(format!("/app{name}")).filter(|moved| name.starts_with('/') && exists(check, moved));
        let message = match name.strip_prefix('/').and_then(|path| path.split('/').next()) {
            Some(top) if is_in_app(check, top, moved.is_some()) => format!("There is no file `{name}`."),
            // A path that goes far up may leave the app, and other code may run from another folder.
            None if check.kind != FileKind::Other && !name.starts_with("../..") => {
                format!("There is no file `{name}` beside this one.")
            }
            _ => continue,
        };
        found.add(content_span(template), message).lower_unless(false, Severity::Warning).suggest(&name, moved);
    }
}

fn exists(check: &Check, template: &str) -> bool {
    check.snapshot.resolve_path(&check.source.path, template) != Resolved::Missing
}

/// Whether a path from the root that starts so is meant for the app. Any other may use a mapping of the server.
fn is_in_app(check: &Check, top: &str, is_under_app: bool) -> bool {
    let config = check.snapshot.app().path_in(project::Folder::Config, "app.cfm");
    let maps_it = |path: &str| {
        let text = check.snapshot.source(path).map(|source| source.text().to_lowercase().replace('\'', "\""));
        text.is_some_and(|text| {
            ["\"", "/\""].iter().any(|end| text.contains(&format!("\"/{}{end}", top.to_lowercase())))
        })
    };
    let is_mapped = || MAPPING_FILES.into_iter().chain([config.as_str()]).any(maps_it);
    is_one_of(top, &["app", "config"]) || ((is_under_app || exists(check, &format!("/{top}"))) && !is_mapped())
}
