//! Runs each rule's documented example, and the suites in this folder, on the small app beside them.
//!
//! In a suite, each `##` section is one test. A fenced block is code for the place that follows `cfml` on its fence
//! (see [`Case::add`]). A line that must be reported has a comment with `error: rule`, `warning: rule` or `hint: rule`,
//! and nothing else may be found. `Wheels: 3.0.0` and `Upgrade: 4` on lines of their own set the versions.
//! The comment may go on with `fix: safe`, `fix: likely` or `fix: none`.
//!
//! The messages, spans and fixes of each test are in `snapshots/`. `INSTA_UPDATE=always` writes them anew.

mod case;
mod suite;

use std::{collections::BTreeSet, fs, process::ExitCode};

use case::{Case, base, described, folder, shown};
use libtest_mimic::{Arguments, Trial};
use rules::{self, Finding, Rule, Runs};

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for rule in rules::all().filter(|rule| !rule.example.wrong.is_empty()) {
        trials.push(snapshot_test(format!("examples::{}", rule.name), move || run_example(rule)));
    }
    for section in suite::sections() {
        trials.push(snapshot_test(section.name.clone(), move || section.run()));
    }
    let snapshots = trials.iter().map(|trial| snapshot_name(trial.name())).collect();
    trials.extend([
        test("each_snapshot_has_one_test", move || each_snapshot_has_one_test(snapshots)),
        test("the_docs_list_every_safe_fix", the_docs_list_every_safe_fix),
        test("a_case_applies_the_fix_of_every_rule", a_case_applies_the_fix_of_every_rule),
        test("a_file_that_stops_anywhere_causes_no_cascade", a_file_that_stops_anywhere_causes_no_cascade),
        test("names_are_unique", names_are_unique),
    ]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn test(name: &str, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        body();
        Ok(())
    })
}

fn snapshot_test(name: String, find: impl FnOnce() -> Vec<Finding> + Send + 'static) -> Trial {
    let snapshot = snapshot_name(&name);
    test(&name, move || {
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path(folder().join("snapshots"));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(snapshot, shown(&find())));
    })
}

fn snapshot_name(test: &str) -> String {
    test.replace("::", "--")
}

fn example(rule: &Rule, code: &str) -> Case {
    let mut case = Case { checks_defaults: rule.name == "lost-default", ..Case::default() };
    if let Runs::OnlyOnUpgradeTo(steps @ [first, ..]) = rule.runs {
        let from = if first.short().contains('.') { first.major } else { first.major - 1 };
        (case.wheels, case.upgrade_to) = (Some(format!("{from}.0.0")), steps.last().copied());
    }
    case.add(rule.example.within, code);
    case
}

fn run_example(rule: &Rule) -> Vec<Finding> {
    if !rule.example.right.is_empty() {
        let found = example(rule, rule.example.right).findings();
        assert!(found.is_empty(), "the right example gives\n{}", shown(&found));
    }
    let found = example(rule, rule.example.wrong).findings();
    let is_only_this_rule = !found.is_empty() && found.iter().all(|finding| finding.rule == rule.name);
    assert!(is_only_this_rule, "the wrong example gives\n{}", shown(&found));
    found
}

/// Each snapshot's name with its text.
fn snapshots() -> Vec<(String, String)> {
    let paths = fs::read_dir(folder().join("snapshots")).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "snap"))
        .map(|path| (path.file_stem().unwrap().to_string_lossy().into(), fs::read_to_string(&path).unwrap()))
        .collect()
}

fn each_snapshot_has_one_test(wanted: Vec<String>) {
    let count = |name: &String| wanted.iter().filter(|other| *other == name).count();
    let wrong: Vec<_> = snapshots().into_iter().map(|(name, _)| name).filter(|name| count(name) != 1).collect();
    assert!(wrong.is_empty(), "Delete these snapshots, or give their cases titles of their own: {wrong:#?}");
}

/// The rules that have a fix of one of these kinds in some snapshot. The tests apply each of those fixes.
fn rules_with_fix(kinds: &[&str]) -> BTreeSet<String> {
    let rule_of = |line: &str| {
        let (kind, rest) = line.strip_prefix("  fix: ")?.split_once(": ")?;
        Some(rest.split_once(": ").filter(|_| kinds.contains(&kind))?.0.to_owned())
    };
    snapshots().iter().flat_map(|(_, text)| text.lines().filter_map(rule_of)).collect()
}

/// Whoever gives a rule a safe fix must say in the docs why it changes nothing that works.
fn the_docs_list_every_safe_fix() {
    let docs = fs::read_to_string(folder().join("../../docs/checking.md")).unwrap();
    let table = docs.split("### Safe fixes").nth(1).unwrap().split("\n#").next().unwrap();
    let listed = table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    assert_eq!(rules_with_fix(&["safe"]), listed.map(String::from).collect());
}

fn a_case_applies_the_fix_of_every_rule() {
    let applied = rules_with_fix(&["safe", "likely"]);
    let mut untested = Vec::new();
    for (group, rules) in rules::GROUPS {
        for rule in rules.iter().filter(|rule| !applied.contains(rule.name)) {
            let file = format!("../../server/rules/src/{}/{}.rs", group.to_lowercase(), rule.name.replace('-', "_"));
            let code = fs::read_to_string(folder().join(file)).unwrap();
            if code.contains("Fix::") || code.contains(".suggest(") {
                untested.push(rule.name);
            }
        }
    }
    assert!(untested.is_empty(), "no case applies the fix of {untested:?}");
}

fn a_file_that_stops_anywhere_causes_no_cascade() {
    let case = Case::default();
    assert_eq!(described(&case.with_index("\n", |index| case.findings_in(&index))), [""; 0]);
    for (path, text) in base() {
        for end in (1..text.len())
            .step_by(23)
            .filter(|end| syntax::parse(&text[..*end], syntax::Dialect::of(&path)).has_errors())
        {
            let case = Case { files: vec![(path.clone(), text[..end].into())], ..Case::default() };
            let found = case.with_index("\n", |index| case.findings_in(&index));
            let is_about_syntax =
                |it: &Finding| *it.source.path == path && ["unreadable-code", "lone-hash"].contains(&it.rule);
            assert!(found.len() == 1 && is_about_syntax(&found[0]), "{}\ngives {:#?}", &text[..end], described(&found));
        }
    }
}

fn names_are_unique() {
    assert_eq!(rules::all().map(|rule| rule.name).collect::<BTreeSet<_>>().len(), rules::all().count());
}
