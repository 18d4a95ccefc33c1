use semantic::{Target, Use};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-setting",
    severity: Severity::Warning,
    doc: "`set()` names a setting that is one slip away from one of Wheels, and that no code reads. \
          Other names are taken for the app's own.",
    example: Example {
        within: "config/settings.cfm",
        wrong: r#"<cfset set(dataSource="blog")>"#,
        right: r#"<cfset set(dataSourceName="blog")>"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let known = || check.api.settings.iter().map(|setting| setting.name.as_str());
    for mention in check.certain_mentions().filter(|mention| mention.target == Target::Setting && check.trusts_api()) {
        let name = mention.name.as_str();
        let is_set = mention.argument.as_ref().is_some_and(|(call, _)| call.is_named("set"));
        if !is_set || known().any(|own| own.eq_ignore_ascii_case(name)) {
            continue;
        }
        let meant =
            if is_one_of(name, &["dataSource", "dsn"]) { Some("dataSourceName") } else { one_slip_from(name, known()) };
        if meant.is_some() && !semantic::anywhere(check.snapshot, name, &[Use::Quoted, Use::Read], |_| true) {
            found.add(mention.span, format!("Wheels has no setting `{name}`.")).suggest(name, meant);
        }
    }
}
