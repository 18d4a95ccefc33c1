//! `analyze` and `test` as CI runs them, on an app below its repository's root.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, agent::Agent};

const FOUND: &str = "app/views/posts/found.cfm";
const PAGE: &str = "<cfset q = params.q>\n<cfoutput>\n<p>#q#</p>\n<p>#q#</p>\n</cfoutput>";

fn in_repository(app: Sandbox) -> Sandbox {
    fs::create_dir(app.root.join("../.git")).unwrap();
    app
}

fn flawed_blog() -> Sandbox {
    let app = in_repository(Sandbox::blog());
    app.write(FOUND, PAGE);
    app
}

#[apply(test!)]
fn one_run_gives_annotations_and_a_file() {
    let app = flawed_blog();
    let printed = app.run(&["analyze", "--strict", "--ci", "--format=sarif", "--output", "reports/a.sarif"]).expect(1);
    assert!(printed.stdout.starts_with(&format!("::warning file=my blog/{FOUND},line=3")), "{}", printed.stdout);

    let log: Value = serde_json::from_str(&app.read("reports/a.sarif")).unwrap();
    let (rule, result) = (&log["runs"][0]["tool"]["driver"]["rules"][0], &log["runs"][0]["results"][0]);
    assert_eq!(rule["properties"]["tags"], json!(["security", "external/cwe/cwe-079"]));
    assert!(rule["help"]["markdown"].as_str().unwrap().contains("```cfml"));
    let steps = result["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    let line = |step: &Value| step["location"]["physicalLocation"]["region"]["startLine"].clone();
    assert_eq!([line(&steps[0]), line(steps.last().unwrap())], [1, 3]);

    assert!(app.run(&["analyze", "--format=json", "--output=a.json"]).expect(0).stdout.contains("--> app/views"));
    assert_eq!(serde_json::from_str::<Value>(&app.read("a.json")).unwrap(), app.json(&["analyze"], 0));
    assert!(app.run(&["analyze", "--ci", "--format=sarif"]).expect(2).stderr.contains("--output"));
}

#[apply(test!)]
fn a_report_replaces_no_source_and_an_agent_writes_none() {
    let app = flawed_blog();
    let before = app.files();
    for name in [FOUND, "box.json", "app"] {
        assert!(app.run(&["analyze", "--output", name]).expect(2).stderr.contains(name));
    }
    let refusal = Agent::start(&app).call("analyze", json!({ "output": "notes.txt" }));
    assert!(format!("{refusal:?}").contains("only on the command line"));
    assert_eq!(app.files(), before);
}

#[apply(test!)]
fn fingerprints_differ_and_stay_when_lines_move() {
    let app = flawed_blog();
    let report = || app.run(&["analyze", "--format=gitlab"]).expect(0).json();
    let first = report();
    assert_eq!(first[0]["location"], json!({ "path": format!("my blog/{FOUND}"), "lines": { "begin": 3, "end": 3 } }));
    assert_eq!((&first[0]["check_name"], &first[0]["severity"]), (&json!("unescaped-output"), &json!("major")));
    assert_ne!(first[0]["fingerprint"], first[1]["fingerprint"]);

    app.write(FOUND, format!("<h1>Found</h1>\n{PAGE}").replace('\n', "\r\n\t"));
    let moved = report();
    assert_eq!(moved[0]["location"]["lines"]["begin"], 4);
    assert_eq!([0, 1].map(|at| &moved[at]["fingerprint"]), [0, 1].map(|at| &first[at]["fingerprint"]));
}

#[apply(test!)]
fn junit_has_a_case_for_each_finding_and_is_never_empty() {
    let app = flawed_blog();
    let xml = app.run(&["analyze", "--format=junit"]).expect(0).stdout;
    assert!(xml.starts_with("<?xml") && xml.contains(r#"failures="2""#), "{xml}");
    assert!(xml.contains(&format!(r#"file="my blog/{FOUND}" line="4""#)), "{xml}");
    let clean = app.run(&["analyze", "models", "--format=junit"]).expect(0).stdout;
    assert!(clean.contains(r#"tests="1""#) && clean.contains(r#"failures="0""#), "{clean}");
}

#[apply(test!)]
fn a_list_of_changed_files_may_hold_others() {
    let app = flawed_blog();
    app.write("README.md", "");
    app.write("../notes.txt", "");
    let report = app.json(&["analyze", "--strict", FOUND, "README.md", "../notes.txt"], 1);
    assert_eq!((&report["files"], &report["passedOver"]), (&json!(1), &json!(["README.md", "../notes.txt"])));
    let only_others = app.json(&["validate", "README.md"], 0);
    assert!(only_others["summary"].as_str().unwrap().contains("in 0 files. README.md was passed over"));
    app.run(&["analyze", "README.txt"]).expect(2);
}

#[apply(test!)]
fn excluded_files_are_read_but_not_checked() {
    let app = flawed_blog();
    app.write("app/global/functions.cfm", "<cfscript>function shout() { return model('Gone'); }</cfscript>");
    app.write("app/views/posts/loud.cfm", "<cfset shout()>");
    for patterns in [r#"["app/global", "found.cfm"]"#, r#"['./app\Global/**', "app/views/*/f[o]und.*"]"#] {
        app.write("wheels-lsp.toml", format!("exclude = {patterns}"));
        assert_eq!(app.json(&["analyze", "--strict"], 0)["findings"], json!([]));
    }
    assert_eq!(app.json(&["analyze", FOUND], 0)["passedOver"], json!([FOUND]));
    app.write("wheels-lsp.toml", r#"exclude = ["app/{a"]"#);
    assert!(app.run(&["analyze"]).expect(2).stderr.contains("wheels-lsp.toml:1"));
}

#[apply(test!)]
fn a_test_run_gives_annotations_and_a_file_even_when_it_cannot_start() {
    let app = in_repository(Sandbox::blog_on_wheels());
    let spec = "tests/specs/SumSpec.cfc";
    let case = "describe('Sum', () => { it('adds', () => {\nexpect(1).toBe(2); }); });";
    app.write(spec, format!("component extends=\"wheels.WheelsTest\" {{ function run() {{ {case} }} }}"));
    let printed = app.run(&["test", "SumSpec", "--ci", "--reporter=junit", "--output=specs.xml"]).expect(1).stdout;
    assert!(printed.contains(&format!("::error file=my blog/{spec},line=2")), "{printed}");
    assert!(app.read("specs.xml").contains(&format!(r#"file="my blog/{spec}""#)));

    app.run(&["test", "--timeout=0", "--reporter=junit", "--output=specs.xml"]).expect(2);
    assert!(app.read("specs.xml").contains("no case could run"));
}
