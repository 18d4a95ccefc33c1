//! The page of rules and the schema of `wheels-lsp.toml`, which are generated from the rules.

use std::fmt::Write;

use rules::{self, Rule, Runs};
use serde_json::{Map, json};

use crate::support::assert_fresh;

const INTRODUCTION: &str = "# Rules

<!-- Generated from the rules: UPDATE_GENERATED=1 cargo test --test e2e fresh -->

[Checking an app](checking.md) explains severities, fixes and how to switch a rule off. The severity given here is that
of a finding which is certain. The tests run every example on the small forum in `tests/rules/app`.
";

fn place(within: &str) -> String {
    match within {
        "action" => "an action".into(),
        "model" => "a model's `config()`".into(),
        "routes" => "the `mapper()` chain".into(),
        "migration" => "a migration's `up()`".into(),
        "controller" | "view" => format!("a {within}"),
        path => format!("`{path}`"),
    }
}

fn section(rule: &Rule) -> String {
    let listed =
        |steps: &[project::WheelsVersion]| steps.iter().map(|step| step.short()).collect::<Vec<_>>().join(" or ");
    let runs = match rule.runs {
        Runs::Always => String::new(),
        Runs::AlsoOnUpgradeTo(to) => format!(" `upgrade` also runs it, on the way to Wheels {}.", listed(to)),
        Runs::OnlyOnUpgradeTo(to) => format!(" Only `upgrade` runs it, on the way to Wheels {}.", listed(to)),
    };
    let mut section = format!("\n### {}\n\n{}\n\nSeverity: {}.{runs}\n", rule.name, rule.doc, rule.severity.name());
    let example = &rule.example;
    let language = if example.within.ends_with(".sh") { "sh" } else { "cfml" };
    let blocks =
        [(format!("Reported, in {}:", place(example.within)), example.wrong), ("Instead:".into(), example.right)];
    for (caption, code) in blocks.iter().filter(|(_, code)| !code.is_empty()) {
        write!(section, "\n{caption}\n\n```{language}\n{code}\n```\n").unwrap();
    }
    section
}

#[apply(test!)]
fn the_page_of_rules_is_fresh() {
    let mut page = format!("{INTRODUCTION}\n| Subject | Rules |\n|---|---|\n");
    for (subject, rules) in rules::GROUPS {
        let links: Vec<_> = rules.iter().map(|rule| format!("[{0}](#{0})", rule.name)).collect();
        writeln!(page, "| {subject} | {} |", links.join(", ")).unwrap();
    }
    for (subject, rules) in rules::GROUPS {
        write!(page, "\n## {subject}\n").unwrap();
        page.extend(rules.iter().map(section));
    }
    assert_fresh("docs/rules.md", &page);
}

#[apply(test!)]
fn the_schema_of_the_settings_is_fresh() {
    // TOML editors read draft 7.
    let settings = schemars::generate::SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<wheels::Options>().to_value();
    let table = &mut schema["properties"]["rules"];
    let levels = table["additionalProperties"]["enum"].clone();
    assert_eq!(levels, json!(["error", "warning", "hint", "off"]));
    let property = |rule: &Rule| json!({ "description": rule.doc, "enum": levels, "default": rule.severity.name() });
    table["properties"] = rules::all().map(|rule| (rule.name.to_owned(), property(rule))).collect::<Map<_, _>>().into();
    table["additionalProperties"] = false.into();
    assert_fresh("docs/wheels-lsp.schema.json", &format!("{schema:#}\n"));
}
