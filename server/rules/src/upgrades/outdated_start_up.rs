use project::WheelsVersion;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "outdated-start-up",
    severity: Severity::Warning,
    doc: "The app's `public/Application.cfc` lacks something that a later Wheels 4 expects of it. The file belongs to \
          the app, so replacing the framework does not bring it. That of a new app has it.",
    example: Example {
        within: "public/Application.cfc",
        wrong: "component {\n\tthis.name = \"blog\";\n}",
        right: "component {\n\tthis.sessionCookie = {httpOnly: true, sameSite: \"lax\"};\n\
                \tthis.javaSettings.loadPaths = [ExpandPath(\"../vendor/wheels/resources/java\")];\n\
                \tinclude \"../vendor/wheels/events/testcontext.cfm\";\n}",
    },
    runs: Runs::OnlyOnUpgradeTo(&[V4_0_4, V4_0_6, V4_1]),
    check,
    ..Rule::DEFAULT
};

/// Each step with a text that the file then has, and what happens without it.
const EXPECTED: [(WheelsVersion, &str, &str); 3] = [
    (V4_0_4, "sessioncookie", "Set `this.sessionCookie`, or scripts and other sites can use the session's cookie."),
    (V4_0_6, "testcontext.cfm", "Include vendor/wheels/events/testcontext.cfm, or specs run in the live application."),
    (V4_1, "resources/java", "Add vendor/wheels/resources/java to the Java load paths, or `bcryptHash()` times out."),
];

fn check(check: &Check, found: &mut Findings) {
    // The file of an older major version is replaced whole.
    if !is_one_of(&check.source.path, &["public/Application.cfc"]) || check.crosses(V4) {
        return;
    }
    let settings = check.snapshot.source("config/app.cfm");
    let code = format!("{}{}", check.source.text(), settings.as_ref().map_or("", |file| file.text())).to_lowercase();
    let lacking = EXPECTED.iter().filter(|(step, text, _)| check.crosses(*step) && !code.contains(text));
    let advice: Vec<_> = lacking.map(|(.., advice)| *advice).collect();
    if !advice.is_empty() {
        found.add(check.heading(), advice.join(" "));
    }
}
