use proptest::{prelude::*, test_runner::RngSeed};

use super::Baseline;
use crate::Checker;
use fixture::Fixture;

const INJECTION: &str = r#"model("Post").deleteAll(where="id = #params.key#");"#;

/// What is reported in the app `after`, with the baseline of the app `before`, and how many entries are stale.
fn news(before: &str, after: &str) -> (Vec<String>, usize) {
    let old = Fixture::blog(before);
    let checker = Checker::new(&old.snapshot).unwrap();
    let baseline = Baseline::text(&checker.files(&checker.paths()), true);
    let new = Fixture::blog(&format!("{after}\n//- {}\n{baseline}", Baseline::FILE));
    let checker = Checker::new(&new.snapshot).unwrap();
    let files = checker.files(&checker.paths());
    let mut lines = Vec::new();
    for finding in files.iter().flat_map(|file| &file.findings) {
        if ["interpolated-where", "unescaped-output", "interpolated-sql"].contains(&finding.rule) {
            lines.push(format!("{}:{}", finding.source.path, finding.source.place(finding.span).line));
        }
    }
    (lines, Baseline::of(&new.snapshot).unwrap().stale(&files, true).len())
}

fn controller(name: &str, functions: &[(&str, &str)]) -> String {
    let functions = functions.iter().map(|(name, body)| format!("function {name}() {{ {body} abort; }}\n"));
    format!("//- app/controllers/{name}.cfc\ncomponent extends=\"Controller\" {{\n{}}}", functions.collect::<String>())
}

#[test]
fn an_equal_statement_in_another_function_is_new() {
    let before = controller("Jobs", &[("list", ""), ("purge", INJECTION)]);
    let added = controller("Jobs", &[("list", INJECTION), ("purge", INJECTION)]);
    assert_eq!(news(&before, &added), (vec!["app/controllers/Jobs.cfc:2".into()], 0));
    let exchanged = controller("Jobs", &[("list", INJECTION), ("purge", "")]);
    assert_eq!(news(&before, &exchanged), (vec!["app/controllers/Jobs.cfc:2".into()], 1));
}

#[test]
fn of_two_equal_statements_the_one_in_new_surroundings_is_new() {
    let before = controller("Jobs", &[("purge", &format!("a = 1;\nb = 2;\n{INJECTION}"))]);
    let after = controller("Jobs", &[("purge", &format!("a = 1;\n{INJECTION}\nb = 2;\n{INJECTION}"))]);
    assert_eq!(news(&before, &after).0, ["app/controllers/Jobs.cfc:3"]);
}

#[test]
fn an_output_belongs_to_its_place_in_the_page() {
    let page = |html: &str| format!("//- app/views/posts/found.cfm\n<cfoutput>\n{html}\n</cfoutput>");
    let before = page("<h1>#params.q#</h1>\n<hr>");
    assert_eq!(news(&before, &page("<hr>\n<H1 class='big'>\n  #params.q#\n</H1>")), (vec![], 0));
    let elsewhere = page("<h1>#EncodeForHtml(params.q)#</h1>\n<hr>\n<p>#params.q#</p>");
    assert_eq!(news(&before, &elsewhere), (vec!["app/views/posts/found.cfm:4".into()], 1));
}

#[test]
fn a_value_in_sql_belongs_to_its_query() {
    let page = |table: &str| {
        format!(
            "//- app/views/posts/raw.cfm\n<cfquery name=\"q\">\nSELECT id FROM {table} WHERE id = #params.key#\n</cfquery>"
        )
    };
    assert_eq!(news(&page("posts"), &page("  POSTS\n")).0, [""; 0]);
    assert_eq!(news(&page("posts"), &page("comments")).0, ["app/views/posts/raw.cfm:2"]);
}

#[test]
fn a_new_route_brings_back_no_finding_of_the_others() {
    let routes = |more: &str| {
        format!(
            "//- config/routes.cfm\n<cfscript>\nmapper(){more}\n.get(name=\"a\", to=\"gone##a\")\n.end();\n</cfscript>"
        )
    };
    let findings = |files: &str| {
        let fixture = Fixture::blog(files);
        Checker::new(&fixture.snapshot).unwrap().file("config/routes.cfm").unwrap()
    };
    let old = findings(&routes(""));
    assert!(!old.findings.is_empty());
    let baseline = Baseline::text(&[old], true);
    let new =
        findings(&format!("{}\n//- {}\n{baseline}", routes(".get(name=\"b\", to=\"posts##index\")"), Baseline::FILE));
    assert!(new.findings.is_empty(), "{:?}", new.findings[0].message);
}

#[test]
fn a_renamed_file_or_function_is_followed_and_a_copy_is_new() {
    let before = controller("Jobs", &[("purge", INJECTION)]);
    let renamed = controller("Tasks", &[("purge", INJECTION)]);
    assert_eq!(news(&before, &renamed), (vec![], 0));
    assert_eq!(news(&before, &controller("Jobs", &[("clear", INJECTION)])), (vec![], 0));
    assert_eq!(news(&before, &format!("{before}\n{renamed}")).0, ["app/controllers/Tasks.cfc:2"]);
    let twice = format!("{renamed}\n{}", controller("OldJobs", &[("purge", INJECTION)]));
    assert_eq!(news(&before, &twice).0, ["app/controllers/Tasks.cfc:2"]);
}

#[test]
fn another_file_does_not_inherit_from_a_deleted_one() {
    let body = |name: &str| (0..12).map(|number| format!("request.{name} = {number};")).collect::<String>() + INJECTION;
    let (before, after) = (controller("Jobs", &[("purge", &body("a"))]), controller("Tags", &[("purge", &body("b"))]));
    assert_eq!(news(&before, &after).0, ["app/controllers/Tags.cfc:2"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(20), failure_persistence: None, cases: 24, ..Default::default()
    })]

    #[test]
    fn only_a_planted_fault_is_reported_whatever_else_moves(
        order in Just(Vec::from_iter(0..5)).prop_shuffle(),
        gap in prop::sample::select(vec![" ", "\n\t\t", "\r\n", " /* why */ ", " // why\n"]),
        is_renamed: bool,
        is_shouting: bool,
        planted_in in 0..5,
    ) {
        let body = |number: i32| {
            let fault = if number % 2 == 0 { INJECTION } else { "" };
            format!("first = {number}; if (first > 1) {{ second = {number}; }} {fault} third = {number};")
        };
        let file = |name: &str, order: &[i32], body: &dyn Fn(i32) -> String| {
            let functions: Vec<_> = order.iter().map(|number| (format!("step{number}"), body(*number))).collect();
            controller(name, &Vec::from_iter(functions.iter().map(|(name, body)| (name.as_str(), body.as_str()))))
        };
        let edited = |number: i32| {
            let code = body(number).replace("; ", &format!(";{gap}")).replace("(where=", &format!("({gap}where = "));
            let code = if is_shouting { code.replace("model", "MODEL").replace('"', "'") } else { code };
            if number == planted_in { format!("\n{INJECTION} // planted\n{code}") } else { code }
        };
        let name = if is_renamed { "Tasks" } else { "Jobs" };
        let after = file(name, &order, &edited);
        let line = after.lines().position(|line| line.contains("// planted")).unwrap();
        let expected = vec![format!("app/controllers/{name}.cfc:{line}")];
        prop_assert_eq!(news(&file("Jobs", &[0, 1, 2, 3, 4], &body), &after), (expected, 0));
    }
}
