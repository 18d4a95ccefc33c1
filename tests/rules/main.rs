//! Runs each rule's documented example, and the suites in this folder, on the small app beside them.
//!
//! In a suite, each `##` section is one case. A fenced block is code for the place that follows `cfml` on its fence
//! (see [`Case::add`]). A line that must be reported has a comment with `error: rule`, `warning: rule` or `hint: rule`,
//! and nothing else may be found. `Wheels: 3.0.0` and `Upgrade: 4` on lines of their own set the versions.
//! The comment may go on with `fix: safe`, `fix: likely` or `fix: none`.

mod case;

use std::{collections::BTreeSet, fs};

use case::{Case, Fixed, base, described, folder, kind_of_fix};
use ide::rules::{self, Rule, Runs};

fn example(rule: &Rule, code: &str) -> Case {
    let mut case = Case::default();
    if let Runs::OnlyOnUpgradeTo([.., major]) = rule.runs {
        (case.wheels, case.upgrade_to) = (Some(format!("{}.0.0", major - 1)), Some(*major));
    }
    case.add(rule.example.within, code);
    case
}

fn run_examples(fixed: &mut Fixed) -> Vec<String> {
    let mut failures = Vec::new();
    for rule in rules::all().filter(|rule| !rule.example.wrong.is_empty()) {
        let found = example(rule, rule.example.wrong).findings(fixed);
        if found.is_empty() || found.iter().any(|finding| finding.rule != rule.name) {
            failures.push(format!("the wrong example of {} gives {:#?}", rule.name, described(&found)));
        }
        let found =
            Some(rule.example.right).filter(|code| !code.is_empty()).map(|code| example(rule, code).findings(fixed));
        if let Some(found) = found.filter(|found| !found.is_empty()) {
            failures.push(format!("the right example of {} gives {:#?}", rule.name, described(&found)));
        }
    }
    failures
}

fn case_in(section: &str) -> Case {
    let setting = |key| section.lines().find_map(|line| line.strip_prefix(key));
    let (wheels, upgrade_to) =
        (setting("Wheels: ").map(Into::into), setting("Upgrade: ").map(|it| it.parse().unwrap()));
    let mut case = Case { files: Vec::new(), wheels, upgrade_to };
    for block in section.split("```").skip(1).step_by(2) {
        let (fence, code) = block.split_once('\n').unwrap();
        case.add(fence.split_once(' ').unwrap().1, code.trim_end());
    }
    case
}

fn expected(case: &Case) -> Vec<String> {
    let mut lines = Vec::new();
    for (path, text) in &case.files {
        for (number, line) in text.lines().enumerate() {
            let words: Vec<_> = line.split([' ', ',']).collect();
            let marks = words.windows(2).filter(|pair| ["error:", "warning:", "hint:"].contains(&pair[0]));
            lines.extend(marks.map(|pair| format!("{path}:{}: {}", number + 1, pair.join(" "))));
        }
    }
    lines.sort();
    lines
}

fn wrong_fixes(case: &Case, findings: &[rules::Finding]) -> Vec<String> {
    let mut wrong = Vec::new();
    for finding in findings {
        let line = finding.source.place(finding.span).line as usize;
        let text = case.files.iter().find(|(path, _)| *path == *finding.source.path).map_or("", |(_, text)| text);
        let marked = text.lines().nth(line - 1).and_then(|line| line.split_once(" fix: ")?.1.split(' ').next());
        if marked.is_some_and(|kind| kind != kind_of_fix(finding)) {
            wrong.push(format!("{}:{line}: the fix is {}", finding.source.path, kind_of_fix(finding)));
        }
    }
    wrong
}

fn run_suites(fixed: &mut Fixed) -> Vec<String> {
    let mut failures = Vec::new();
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        for section in fs::read_to_string(&path).unwrap().replace("\r\n", "\n").split("\n## ").skip(1) {
            let case = case_in(section);
            let findings = case.findings(fixed);
            let title = section.lines().next().unwrap();
            failures.extend(wrong_fixes(&case, &findings).iter().map(|wrong| format!("{title}: {wrong}")));
            let (found, wanted) = (described(&findings), expected(&case));
            if found != wanted {
                let missing: Vec<_> = wanted.iter().filter(|line| !found.contains(line)).collect();
                let is_extra = |finding: &&rules::Finding| {
                    missing.is_empty() || !wanted.contains(&described(&[(*finding).clone()])[0])
                };
                let extra: Vec<_> = findings
                    .iter()
                    .filter(is_extra)
                    .map(|it| (described(std::slice::from_ref(it)), &it.message))
                    .collect();
                failures.push(format!("{title}: missing {missing:#?}, found {extra:?}"));
            }
        }
    }
    failures
}

#[test]
fn examples_and_suites_hold_and_every_fix_works() {
    let mut fixed = BTreeSet::new();
    let failures = [run_examples(&mut fixed), run_suites(&mut fixed)].concat();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));

    let has_fix = |group: &str, rule: &Rule| {
        let file = format!("../../server/ide/src/rules/{}/{}.rs", group.to_lowercase(), rule.name.replace('-', "_"));
        let code = fs::read_to_string(folder().join(file)).unwrap();
        code.contains("Fix::") || code.contains(".suggest(")
    };
    let with_fix = rules::GROUPS.iter().flat_map(|(group, rules)| rules.iter().filter(|rule| has_fix(group, rule)));
    let untested: Vec<_> =
        with_fix.map(|rule| rule.name).filter(|name| fixed.iter().all(|(rule, _)| rule != name)).collect();
    assert!(untested.is_empty(), "no case applies the fix of {untested:?}");

    // Whoever gives a rule a safe fix must say in the docs why it changes nothing that works.
    let docs = fs::read_to_string(folder().join("../../docs/checking.md")).unwrap();
    let table = docs.split("### Safe fixes").nth(1).unwrap().split("\n#").next().unwrap();
    let listed: BTreeSet<_> = table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert_eq!(
        fixed.iter().filter(|(_, kind)| *kind == "safe").map(|(rule, _)| *rule).collect::<BTreeSet<_>>(),
        listed
    );
}

#[test]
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
                |it: &rules::Finding| *it.source.path == path && ["unreadable-code", "lone-hash"].contains(&it.rule);
            assert!(found.len() == 1 && is_about_syntax(&found[0]), "{}\ngives {:#?}", &text[..end], described(&found));
        }
    }
}

#[test]
fn names_are_unique() {
    assert_eq!(rules::all().map(|rule| rule.name).collect::<BTreeSet<_>>().len(), rules::all().count());
}
