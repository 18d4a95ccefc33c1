use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "changed-default",
    severity: Severity::Warning,
    doc: "The code relies on a default that Wheels 4 made stricter: of the CORS, security header and rate limit \
          middleware, the CSRF and flash cookies, switching environments by URL, or the Vite manifest.",
    example: Example {
        within: "config/settings.cfm",
        wrong: "<cfset set(middleware=[new wheels.middleware.Cors()])>",
        right: "<cfset set(middleware=[new wheels.middleware.Cors(allowOrigins=\"https://example.com\")])>",
    },
    runs: Runs::OnlyOnUpgradeTo(&[V4, V4_0_4]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for node in check.source.root().descendants().filter(|node| matches!(node.kind(), Kind::New | Kind::Call)) {
        if let Some((severity, message)) = change(check, node) {
            found.add(node.name_span(), message).lower_unless(false, severity);
        }
    }
}

fn change(check: &Check, node: Node) -> Option<(Severity, &'static str)> {
    use Severity::*;
    let given = |name| node.arguments().find(|argument| argument.is(name)).map(|argument| argument.value());
    let is_unset = |name| check.config.settings.get(name).is_none();
    let lacks =
        |name| given(name).is_none() && !node.arguments().any(|it| it.is_positional() || it.is("argumentCollection"));
    let is_set_to = |name, text| given(name).and_then(Node::constant).is_some_and(|it| is_one_of(&it, &[text]));
    Some(match node.name().to_lowercase().as_str() {
        "set" if check.crosses(V4_0_4) && is_set_to("flashStorage", "cookie") && is_unset("flashCookieSecure") => {
            (Warning, "Wheels 4.0.4 sends the flash's cookie over HTTPS only, unless `flashCookieSecure` is false.")
        }
        _ if !check.crosses(V4) => return None,
        "set" if is_set_to("allowCorsRequests", "true") && is_unset("accessControlAllowOrigin") => {
            (Warning, "Wheels 4 allows no origin by default. Set `accessControlAllowOrigin`.")
        }
        "wheels.middleware.cors" if lacks("allowOrigins") => {
            (Warning, "Wheels 4 allows no origin by default. Pass `allowOrigins`.")
        }
        "wheels.middleware.securityheaders" if lacks("hsts") => {
            (Hint, "Wheels 4 sends HSTS in production unless `hsts` is false.")
        }
        "wheels.middleware.ratelimiter" if lacks("trustProxy") => {
            (Hint, "Wheels 4 trusts no proxy by default. Behind one, pass `trustProxy`.")
        }
        "set" if given("allowEnvironmentSwitchViaUrl").is_some_and(|it| it.boolean() == Some(true)) => (
            Warning,
            "Wheels 4 switches environments by URL only with a reload password, and advises against it in production.",
        ),
        "set" if is_set_to("csrfStore", "cookie") => match is_unset("csrfCookieEncryptionSecretKey") {
            true => (Warning, "With the cookie store, Wheels 4 needs `csrfCookieEncryptionSecretKey` in production."),
            false => (Hint, "Wheels 4 sets SameSite on the CSRF cookie, so posts from other sites' frames lose it."),
        },
        "vitescripttag" | "vitestyletag" | "vitepreloadtag" if is_unset("viteStrictManifest") => (
            Warning,
            "In production, Wheels 4 throws when this entry is not in the Vite manifest. Build before you deploy.",
        ),
        _ => return None,
    })
}
