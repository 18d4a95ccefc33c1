use semantic::{Mention, Target};
use wheels::TemplateKind;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-template",
    doc: "A call names a partial, a view or a layout whose file does not exist. For an `include` it is a warning.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#includePartial("/posts/from")#</cfoutput>"##,
        right: r##"<cfoutput>#includePartial("/posts/form")#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    super::missing_include::report(check, found);
    for mention in check.certain_mentions() {
        let is_tested =
            || mention.node.is_conditional() && check.source.calls().any(|call| call.is_named("fileExists"));
        let (kind, path) = match &mention.target {
            Target::Template { kind, path: Some(path), .. } => (kind, path),
            Target::Controller { .. } => {
                other_controller(check, mention, found);
                continue;
            }
            _ => continue,
        };
        // `renderWith` needs its template only for HTML.
        let is_optional = mention.argument.as_ref().is_some_and(|(call, _)| call.is_named("renderWith"));
        if is_optional || check.snapshot.find(path).is_some() || is_tested() {
            continue;
        }
        let Some((folder, file)) = path.strip_suffix(".cfm").and_then(|path| path.rsplit_once('/')) else { continue };
        let siblings = Dictionary::of_templates(check.snapshot, folder, file.starts_with('_'));
        let (prefix, written) = mention.name.split_at(mention.name.rfind('/').map_or(0, |slash| slash + 1));
        let what = match kind {
            TemplateKind::View => "view",
            TemplateKind::Partial => "partial",
            TemplateKind::Layout => "layout",
        };
        let controller = folder.strip_prefix(&check.config.views).unwrap_or_default().trim_start_matches('/');
        found
            .add(mention.span, format!("The {what} {path} does not exist."))
            .suggest(&mention.name, siblings.nearest(written).map(|name| format!("{prefix}{name}")))
            .offer(Intent::view(controller, file).filter(|_| *kind != TemplateKind::Layout));
    }
}

/// The first parameter of `renderView` is the controller.
fn other_controller(check: &Check, mention: &Mention, found: &mut Findings) {
    let Some((call, _)) = mention.argument.as_ref().filter(|(call, _)| call.is_named("renderView")) else { return };
    let name = &mention.name;
    if call.arguments().count() == 1 && check.snapshot.templates_of(name).is_empty() {
        let finding = found.add(mention.span, format!("This names a controller, and `{name}` has no views."));
        if let Some(value) = call.positional(0) {
            let meant = if name.contains('/') { "template" } else { "action" };
            finding.message += &format!(" Pass it as `{meant}`.");
            finding.fix(Fix::likely(format!("Pass it as `{meant}`")).insert(value.span().start, format!("{meant}=")));
        }
    }
}
