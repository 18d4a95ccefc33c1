use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "colon-variable",
    severity: Severity::Warning,
    doc: "A route's pattern has `:id` or `{id}`, as in other frameworks. \
          Wheels writes variables in square brackets, so this route never matches.",
    example: Example {
        within: "routes",
        wrong: r###".get(name="read", pattern="read/:id", to="posts##show")"###,
        right: r###".get(name="read", pattern="read/[key]", to="posts##show")"###,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|_| check.kind == FileKind::Routes) {
        let pattern = match call.name() {
            name if is_one_of(name, &["get", "post", "put", "patch", "delete"]) => call.argument("pattern", 1),
            _ => call.named("path"),
        };
        let Some(pattern) = pattern.and_then(Node::as_str).filter(|pattern| pattern.is_literal()) else { continue };
        let mut offset = 0;
        for segment in pattern.value().split(['/', '.', '(', ')']) {
            let within = |open, close| segment.strip_prefix(open)?.strip_suffix(close);
            let name = segment.strip_prefix(':').or(within("{", "}")).or(within("[:", "]"));
            if let Some(name) = name.filter(|name| project::is_identifier(name)) {
                let meant = format!("[{}]", if name == "id" { "key" } else { name });
                found
                    .add(
                        pattern.file_span(offset..offset + segment.len()),
                        format!("`{segment}` is no variable to Wheels."),
                    )
                    .suggest(segment, Some(meant));
            }
            offset += segment.len() + 1;
        }
    }
}
