use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "script-as-text",
    doc: "Script in a `.cfm` file stands outside `<cfscript>`, so it is printed and never runs. \
          This covers the configuration, the routes, seeds, global functions and helpers.",
    example: Example {
        within: "config/settings.cfm",
        wrong: r#"set(dataSourceName="blog");"#,
        right: "<cfscript>\nset(dataSourceName=\"blog\");\n</cfscript>",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    use FileKind::*;
    if !matches!(check.kind, Config | Routes | Seed | Global | Helpers { .. }) {
        return;
    }
    for text in check.source.root().children().filter(|node| node.kind() == Kind::Text) {
        let code = text.text().trim();
        let script = syntax::parse(code, syntax::Dialect::Script);
        let is_statement = |node: Node| matches!(node.kind(), Kind::Call | Kind::Assign | Kind::Function);
        let Some(first) = script.root().children().find(|node| is_statement(*node)) else { continue };
        if script.has_errors() || !code.contains([';', '{', '(']) {
            continue;
        }
        let start = text.span().end as usize - text.text().trim_start().len();
        let at = start + first.span().start as usize;
        let word = first.text().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let wrap = Fix::likely("Wrap in `<cfscript>`")
            .insert(start as u32, "<cfscript>\n")
            .insert((start + code.len()) as u32, "\n</cfscript>");
        found.add(Span::new(at, at + word.len()), "This script is outside `<cfscript>`, so it never runs.").fix(wrap);
    }
}
