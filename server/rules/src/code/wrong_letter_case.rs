use semantic::Target;
use wheels::{Resolved, Vendor};

use crate::{built_ins::option, prelude::*};

pub const RULE: Rule = Rule {
    name: "wrong-letter-case",
    severity: Severity::Warning,
    doc: "A name and its file differ in letter case, which works on Windows and macOS and can fail on Linux. The rule \
          reads `extends`, `new`, `CreateObject`, `cfinvoke`, includes, and the folders of models and controllers. \
          In an app that names Adobe's engine it also reports views with capitals, since Wheels looks for them in \
          lower case. In one that names only other engines, the folders in other paths are left alone.",
    example: Example {
        within: "app/controllers/Reports.cfc",
        wrong: "component extends=\"controller\" {\n}",
        right: "component extends=\"Controller\" {\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    packages(check, found);
    let engines = check.snapshot.engines();
    // Lucee ignores letter case, and apps that are written for it spell whole folders their own way.
    let parts = if engines.excludes(Vendor::Adobe) { 1 } else { usize::MAX };
    for (name, span) in component_names(check) {
        let Resolved::File(path) = check.snapshot.resolve_component(&check.source.path, &name) else { continue };
        let file = &path[..path.len() - ".cfc".len()];
        // Adobe ColdFusion also tries the name in lower case.
        if respelt(&name.to_lowercase(), &['.', '/'], file, parts).is_some() {
            report(found, span, &name, respelt(&name, &['.', '/'], file, parts), &path);
        }
    }
    for template in check.source.includes() {
        let Some(name) = template.constant() else { continue };
        if let Resolved::File(path) = check.snapshot.resolve_path(&check.source.path, &name) {
            report(found, content_span(template), &name, respelt(&name, &['/'], &path, parts), &path);
        }
    }
    // Renaming every view is too much to ask of an app that may never meet that engine.
    if engines.includes(Vendor::Adobe) {
        views(check, found);
    }
}

fn report(found: &mut Findings, span: Span, name: &str, meant: Option<String>, path: &str) {
    if let Some(meant) = meant {
        let message = format!("The file is {path}, so Adobe ColdFusion on Linux does not find `{name}`.");
        found.add(span, message).suggest(name, Some(meant));
    }
}

/// The name with its last `parts` as the path spells them, if that is another way. A mapping before them stays.
fn respelt(name: &str, separators: &[char], path: &str, parts: usize) -> Option<String> {
    let mut meant = name.to_owned();
    let mut end = name.len();
    for (written, actual) in name.rsplit(separators).zip(path.rsplit('/')).take(parts) {
        if !written.eq_ignore_ascii_case(actual) {
            break;
        }
        meant.replace_range(end - written.len()..end, actual);
        end = end.saturating_sub(written.len() + 1);
    }
    (meant != name).then_some(meant)
}

fn component_names(check: &Check) -> Vec<(String, Span)> {
    let parent = check.source.component().and_then(|component| component.extends());
    let created = check.built_in_calls(&["createObject"]).filter_map(|call| {
        let is_component = call.argument("type", 0)?.constant()?.eq_ignore_ascii_case("component");
        call.argument("component", 1).filter(|_| is_component)
    });
    let invoked = check.built_in_tags(&["invoke", "object"]).filter_map(|tag| option(tag, "component"));
    let quoted = created.chain(invoked).filter_map(|value| Some((value.constant()?.into(), content_span(value))));
    let mut names: Vec<_> = quoted.collect();
    names.extend(parent.and_then(|value| Some((value.word()?.into(), content_span(value)))));
    names.extend(check.source.nodes_of(Kind::New).map(|new| (new.name().into(), new.name_span())));
    names
}

/// Wheels ignores the case of a model's or a controller's file, but lists its folder by the name that it is given.
fn packages(check: &Check, found: &mut Findings) {
    for mention in check.all_mentions() {
        let (folders, name) = match &mention.target {
            Target::Model if mention.name.contains('.') => (&check.config.models, mention.name.clone()),
            Target::Controller { package } if mention.certain => {
                (&check.config.controllers, format!("{package}{}", mention.name))
            }
            _ => continue,
        };
        let Some((package, _)) = name.rsplit_once('.') else { continue };
        let on_disk = |folder: &String| check.snapshot.find(&format!("{folder}/{}", package.replace('.', "/")));
        let Some(folder) = folders.iter().find_map(on_disk) else { continue };
        if let Some(meant) = respelt(package, &['.'], &folder, usize::MAX) {
            let message = format!("The folder is {folder}, so `{package}` is not found on Linux. Write `{meant}`.");
            found.add(mention.span, message);
        }
    }
}

fn views(check: &Check, found: &mut Findings) {
    let mut report = |span: Span, path: &str| {
        let below = path.strip_prefix(&check.config.views).unwrap_or_default();
        if below.contains(|letter: char| letter.is_ascii_uppercase()) {
            let message = format!(
                "Wheels looks for views in lower case, so Adobe ColdFusion on Linux does not find {path}. Rename it."
            );
            found.add(span, message);
        }
    };
    for mention in check.certain_mentions() {
        if let Target::Template { path: Some(path), .. } = &mention.target {
            report(mention.span, path);
        }
    }
    let FileKind::Controller(controller) = &check.kind else { return };
    for action in check.source.functions().filter(|function| function.access() == syntax::Access::Public) {
        if let Some(path) = check.snapshot.view(controller, action.name()) {
            report(action.name_span(), &path);
        }
    }
}
