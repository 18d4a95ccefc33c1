use syntax::Pair;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "hard-coded-secret",
    severity: Severity::Warning,
    doc: "The reload password, the key of the CSRF cookie, or the password of a datasource or a mail server is \
          written in the source, so everyone who can read the repository has it. Specs and the settings of \
          `development` and `testing` are left alone.",
    example: Example {
        within: "config/production/settings.cfm",
        wrong: r#"<cfset set(reloadPassword="open-sesame")>"#,
        right: r#"<cfset set(reloadPassword=env("WHEELS_RELOAD_PASSWORD", ""))>"#,
    },
    check,
    weakness: Some(Weakness { cwe: 798, score: 7.5 }),
    ..Rule::DEFAULT
};

const SETTINGS: &[&str] = &["reloadPassword", "dataSourcePassword", "csrfCookieEncryptionSecretKey"];

/// Tags and functions that sign in somewhere with their `password`.
const CLIENTS: &[&str] = &["sendEmail", "mail", "query", "http", "ftp", "ldap", "imap", "pop"];

fn check(check: &Check, found: &mut Findings) {
    if check.kind == FileKind::Test || is_for_local_environment(check) {
        return;
    }
    let calls = check.source.calls().filter(|call| call.is_named("set") || is_one_of(call.name(), CLIENTS));
    let tags = check.source.nodes_of(Kind::Tag).filter(|tag| is_one_of(tag.name(), CLIENTS));
    let structs = check.source.nodes_of(Kind::Struct).filter(|it| check.kind == FileKind::Config && is_server(*it));
    let pairs = calls.flat_map(|call| call.arguments()).chain(tags.flat_map(Node::attributes));
    for pair in pairs.chain(structs.flat_map(Node::entries)).filter(|pair| is_secret(*pair)) {
        report(found, pair.name_span().unwrap_or_default(), pair.value());
    }
    for assignment in check.source.nodes_of(Kind::Assign) {
        let is_setting = |target: &Node| target.kind() == Kind::Member && is_one_of(target.name(), SETTINGS);
        if let Some((target, value)) =
            assignment.child(Role::Target).filter(is_setting).zip(assignment.child(Role::Value))
        {
            report(found, target.name_span(), value);
        }
    }
}

/// The finding is on the name, since a baseline stores the text of each finding.
fn report(found: &mut Findings, name: Span, value: Node) {
    if value.constant().is_some_and(|text| !text.trim().is_empty()) {
        found.add(name, "This secret is committed with the source. Read it from an environment variable.");
    }
}

fn is_secret(pair: Pair) -> bool {
    pair.name().is_some_and(|name| name.eq_ignore_ascii_case("password") || is_one_of(name, SETTINGS))
}

/// A datasource or a mail server.
fn is_server(settings: Node) -> bool {
    ["connectionString", "host", "server", "url"].iter().any(|key| settings.entry(key).is_some())
}

fn is_for_local_environment(check: &Check) -> bool {
    let folder = wheels::folder_of(&check.source.path).rsplit('/').next().unwrap_or_default();
    check.kind == FileKind::Config && is_one_of(folder, &["development", "testing", "design"])
}
