use project::index::TemplateKind;

use crate::{meaning::Target, rules::prelude::*};

pub const RULE: Rule = Rule {
    name: "missing-template",
    doc: "A call names a partial, a view or a layout whose file does not exist.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#includePartial("/posts/from")#</cfoutput>"##,
        right: r##"<cfoutput>#includePartial("/posts/form")#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for mention in check.certain_mentions() {
        let Target::Template { kind, path: Some(path), .. } = &mention.target else { continue };
        // `renderWith` needs its template only for HTML.
        let is_optional = mention.argument.as_ref().is_some_and(|(call, _)| call.is_named("renderWith"));
        let is_tested =
            || mention.node.is_conditional() && check.source.calls().any(|call| call.is_named("fileExists"));
        if is_optional || check.snapshot.find(path).is_some() || is_tested() {
            continue;
        }
        let Some((folder, file)) = path.strip_suffix(".cfm").and_then(|path| path.rsplit_once('/')) else { continue };
        let siblings = check.snapshot.find(folder).map(|folder| check.snapshot.names_in(&folder)).unwrap_or_default();
        let alike = siblings.iter().filter(|name| name.starts_with('_') == file.starts_with('_'));
        let names = alike.filter_map(|name| name.trim_start_matches('_').strip_suffix(".cfm"));
        let (prefix, written) = mention.name.split_at(mention.name.rfind('/').map_or(0, |slash| slash + 1));
        let what = match kind {
            TemplateKind::View => "view",
            TemplateKind::Partial => "partial",
            TemplateKind::Layout => "layout",
        };
        let controller = folder.strip_prefix(&check.config.views).unwrap_or_default().trim_start_matches('/');
        found
            .add(mention.span, format!("The {what} {path} does not exist."))
            .suggest(&mention.name, nearest(written, names).map(|name| format!("{prefix}{name}")))
            .offer(Intent::view(controller, file).filter(|_| *kind != TemplateKind::Layout));
    }
}
