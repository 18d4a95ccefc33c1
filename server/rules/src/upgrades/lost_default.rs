use project::Folder;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "lost-default",
    severity: Severity::Warning,
    doc: "A later Wheels has another default for a setting that the app leaves unset, and pages or data would change \
          without an error. Wheels 2 writes timestamps in UTC and encodes the HTML that helpers are given. Wheels 3 \
          looks for a datasource named `public`. Wheels 4 no longer puts a migration's names in lower case. The fix \
          sets the old values.",
    example: Example {
        within: "config/settings.cfm",
        wrong: "<cfset set(dataSourceName=\"blog\")>",
        right: "<cfset set(dataSourceName=\"blog\")>\n<cfset set(timeStampMode=\"local\")>\n\
                <cfset set(encodeHtmlTags=false)>\n<cfset set(encodeHtmlAttributes=false)>\n\
                <cfset set(migratorObjectCase=\"lower\")>",
    },
    runs: Runs::OnlyOnUpgradeTo(&[V2, V3, V4]),
    check,
    ..Rule::DEFAULT
};

/// Whose text and labels are HTML in Wheels 1.
const MARKUP_HELPERS: &[&str] = &["linkTo", "buttonTo", "buttonTag", "mailTo", "paginationLinks", "flashMessages"];

struct Kept {
    setting: &'static str,
    /// As CFML.
    value: String,
    reason: &'static str,
}

fn check(check: &Check, found: &mut Findings) {
    let settings = check.snapshot.find(&check.snapshot.app().path_in(Folder::Config, "settings.cfm"));
    if settings.is_none_or(|path| path != *check.source.path) {
        return;
    }
    let mut lost = old_defaults(check);
    lost.retain(|kept| check.config.settings.get(kept.setting).is_none());
    if lost.is_empty() {
        return;
    }
    let names: Vec<_> = lost.iter().map(|kept| format!("`{}`", kept.setting)).collect();
    let line = |kept: &Kept| format!("\t// {}\n\tset({}={});\n", kept.reason, kept.setting, kept.value);
    // First in the file, so that whatever the app sets under a condition still wins.
    let block = format!("<cfscript>\n{}</cfscript>\n", String::from_iter(lost.iter().map(line)));
    found
        .add(Span::default(), format!("Wheels {} has another default for {}.", check.major, names.join(", ")))
        .fix(Fix::safe("Set the old values").insert(0, block));
}

fn old_defaults(check: &Check) -> Vec<Kept> {
    let mut all = Vec::new();
    let mut keep = |setting, value: &str, reason| all.push(Kept { setting, value: value.into(), reason });
    if check.crosses(V2) {
        keep("timeStampMode", "\"local\"", "The timestamps that Wheels 1 stored are in the server's time, not in UTC.");
        if gives_markup_to_helpers(check) {
            keep("encodeHtmlTags", "false", "Views give HTML to helpers. Pass encode=false there, then remove this.");
            keep(
                "encodeHtmlAttributes",
                "false",
                "Wheels 1 left attributes as given. Remove this with encodeHtmlTags.",
            );
        }
    }
    if check.crosses(V3)
        && let Some(name) = implied_datasource(check)
    {
        keep("dataSourceName", &name, "Wheels used to take this from the app's folder, or from this.datasource.");
    }
    if check.crosses(V4) && !check.snapshot.migrations().is_empty() {
        keep("migratorObjectCase", "\"lower\"", "The migrations were written for a Wheels that lowered their names.");
    }
    all
}

/// Where the source does not show it, such as in the flash, the HTML is taken to be there.
fn gives_markup_to_helpers(check: &Check) -> bool {
    let may_be_markup = |value: Node| value.constant().is_none_or(|text| text.contains(['<', '&']));
    let gives_markup = |call: Call| {
        let is_helper = is_one_of(call.name(), MARKUP_HELPERS);
        let text = call.argument("text", 0).filter(|_| is_helper);
        let has_tag = |argument: syntax::Pair| argument.value().as_str().is_some_and(|it| it.value().contains('<'));
        let takes_html = check.api.function(&[ApiScope::View], call.name()).is_some()
            || call.named("functionName").is_some()
            || is_one_of(call.name(), &["flashInsert", "redirectTo"]);
        call.is_on_self() && (text.is_some_and(may_be_markup) || (takes_html && call.arguments().any(has_tag)))
    };
    check.snapshot.sources(&check.snapshot.files()).iter().any(|source| source.calls().any(gives_markup))
}

/// As CFML.
fn implied_datasource(check: &Check) -> Option<String> {
    let app = check.snapshot.app();
    let is_datasource = |node: &Node| {
        let path = node.child(Role::Target).and_then(Node::path).unwrap_or_default();
        path.join(".").eq_ignore_ascii_case("this.datasource")
    };
    let file =
        check.snapshot.find(&app.path_in(Folder::Config, "app.cfm")).and_then(|path| check.snapshot.source(&path));
    let assigned = file.as_ref().and_then(|file| file.nodes_of(Kind::Assign).filter(is_datasource).last());
    let name = match assigned {
        Some(assignment) => assignment.child(Role::Value)?.constant()?.into_owned(),
        None => app.root().file_name()?.to_str()?.to_lowercase(),
    };
    Some(format!("\"{}\"", name.replace('"', "\"\"").replace('#', "##")))
}
