use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "external-redirect",
    severity: Severity::Warning,
    doc: "In Wheels 4, `redirectTo(url=...)` throws for an address on another host, unless the setting \
          `allowExternalRedirects` is on. It is a hint where the source does not show the address.",
    example: Example {
        within: "action",
        wrong: r#"redirectTo(url="https://example.com/pay");"#,
        right: r#"Location(url="https://example.com/pay", addToken=false);"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V4]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if check.config.settings.flag("allowExternalRedirects") == Some(true) {
        return;
    }
    for address in check.framework_calls(&["redirectTo"]).filter_map(|call| call.named("url")) {
        let first = if address.kind() == Kind::Concat { address.children().next().unwrap_or(address) } else { address };
        let start = first.as_str().map(|string| string.raw_content()).filter(|text| !text.starts_with('#'));
        let names_host = start.is_some_and(|text| text.starts_with("//") || text.contains("://"));
        if names_host || start.is_none() {
            let message =
                "Wheels 4 throws if this address is on another host. Use `Location()` for one that you trust.";
            found.add(address.span(), message).lower_unless(names_host, Severity::Hint);
        }
    }
}
