//! `--failed`, `--name`, `--changed`, `--watch`, `--coverage`, and what a case prints.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader},
    process::Stdio,
};

use proptest::{
    prelude::*,
    sample::subsequence,
    strategy::ValueTree,
    test_runner::{RngSeed, TestRunner},
};

use super::*;

fn spec(app: &Sandbox, name: &str, cases: &[(&str, &str)]) {
    let cases: String = cases.iter().map(|(title, body)| format!("it('{title}', () => {{ {body} }});\n")).collect();
    let suite = format!("describe('{name}', () => {{\n{cases}}});");
    app.write(
        &format!("tests/specs/{name}Spec.cfc"),
        format!("component extends='wheels.WheelsTest' {{ function run() {{ {suite} }} }}"),
    );
}

#[apply(test!)]
fn failed_cases_and_named_ones_run_alone() {
    let app = Sandbox::blog_on_wheels();
    app.write("app/lib/Answer.cfc", "component { this.value = 1; }");
    let cases = [
        ("prints", "writeOutput('hello');"),
        ("counts", "writeOutput('so far'); expect(new app.lib.Answer().value).toBe(2);"),
    ];
    spec(&app, "Trial", &cases);
    assert_eq!(column(&app.json(&["test", "TrialSpec"], 1)["specs"], "output"), ["hello", "so far"]);
    assert_eq!(column(&app.json(&["test", "--name", "trial > PRINT"], 0)["specs"], "name"), ["prints"]);
    assert!(app.json(&["test", "--name=nothing"], 1)["summary"].as_str().unwrap().starts_with("No case has"));

    assert_eq!(column(&app.json(&["test", "--failed"], 1)["specs"], "name"), ["counts"]);
    app.replace("app/lib/Answer.cfc", "1", "2");
    assert_eq!(column(&app.json(&["test", "--failed"], 0)["specs"], "name"), ["counts"]);
    assert_eq!(app.json(&["test", "--failed"], 0)["specs"], json!([]));
}

/// Each file, with a text that specs rest on and one that breaks them.
const BREAKS: [(&str, &str, &str); 9] = [
    ("app/models/Post.cfc", "validatesPresenceOf(properties=\"title\");", "validatesPresenceOf(properties=\"body\");"),
    ("app/models/Model.cfc", "return 'base'", "return 'other'"),
    ("app/models/Limit.cfc", "return 5", "return 50"),
    ("app/controllers/Posts.cfc", "posts = model", "pots = model"),
    ("app/views/posts/_note.cfm", "Note", "Memo"),
    ("app/views/layout.cfm", "<main>", "<main id=\"x\">"),
    ("app/lib/Sum.cfc", "1 + 1", "1 + 2"),
    ("config/routes.cfm", "main##index", "main##gone"),
    ("tests/fixture.json", "1", "2"),
];

#[apply(test!)]
fn changed_never_leaves_out_a_spec_that_fails() {
    let app = Sandbox::blog_on_wheels();
    app.write("app/models/Model.cfc", "component extends='wheels.Model' { function origin() { return 'base'; } }");
    app.write(
        "app/models/Limit.cfc",
        "component extends='Model' { function config() { table(false); } function most() { return 5; } }",
    );
    app.replace(
        "app/models/Post.cfc",
        "function config() {",
        "function config() { validatesLengthOf(properties='body', allowBlank=true, maximum=model('Limit').most());",
    );
    app.write("app/views/posts/_note.cfm", "Note");
    app.replace("app/views/posts/index.cfm", "<ul>", "<cfoutput>#includePartial('note')#</cfoutput><ul>");
    app.write("app/lib/Sum.cfc", "component { function run() { return 1 + 1; } }");
    app.write("tests/fixture.json", "1");
    // The first spec loads the model, so that the later ones run no line of its file.
    spec(&app, "A", &[("loads", "model('Post').count();")]);
    spec(&app, "B", &[("inherits", "expect(model('Post').origin()).toBe('base');")]);
    spec(&app, "C", &[("limits", "expect(model('Post').new(title='a', body='too long').valid()).toBeFalse();")]);
    spec(&app, "D", &[("lists", "visit('/posts').assertSee('Note').assertSee('<main>'); visit('/').assertOk();")]);
    spec(
        &app,
        "E",
        &[(
            "adds",
            "expect(new app.lib.Sum().run()).toBe(2); expect(fileRead(expandPath('/tests/fixture.json'))).toBe(1);",
        )],
    );
    app.json(&["test"], 0);
    assert_eq!(app.json(&["test", "--changed"], 0)["specs"], json!([]));
    app.replace("app/views/posts/_note.cfm", "Note", "A Note");
    assert_eq!(column(&app.json(&["test", "--changed"], 0)["specs"], "name"), ["lists"]);

    let failures = |arguments: &[&str]| {
        let specs = app.json(arguments, 1)["specs"].as_array().unwrap().clone();
        BTreeSet::from_iter(specs.iter().filter(|spec| spec["status"] != "passed").map(|spec| spec["name"].to_string()))
    };
    let mut runner = TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() });
    let pairs = (0..4).map(|_| subsequence(BREAKS.to_vec(), 2).new_tree(&mut runner).unwrap().current());
    for edits in BREAKS.iter().map(|edit| vec![*edit]).chain(pairs) {
        edits.iter().for_each(|(path, good, bad)| app.replace(path, good, bad));
        assert_eq!(failures(&["test", "--changed"]), failures(&["test"]), "{edits:?}");
        edits.iter().for_each(|(path, good, bad)| app.replace(path, bad, good));
        app.json(&["test", "--changed"], 0);
    }
}

#[apply(test!)]
fn coverage_has_the_lines_that_ran_in_script_and_tags() {
    let app = Sandbox::blog_on_wheels();
    let script = [
        "function index() {",
        "  greeting = 'é😀';",
        "  if (params.keyExists('never')) {",
        "    greeting = 'no';",
        "  } else {",
        "    total = max(1,",
        "      2);",
        "  }",
        "}",
        "function unused() { return 1; }",
    ];
    controller(&app, &script);
    app.write(
        "app/views/trial/index.cfm",
        "<cfoutput>\n<cfif total GT 5>\n#greeting#\n<cfelse>\n#total#\n</cfif>\n</cfoutput>",
    );
    spec(&app, "Trial", &[("shows", "visit('/trial/index').assertSee('2');")]);
    // The classes are loaded before anything is measured.
    app.json(&["test", "TrialSpec"], 0);
    let report = app.json(&["test", "TrialSpec", "--coverage"], 0);
    let lines = |path: &str| {
        let file = report["coverage"].as_array().unwrap().iter().find(|file| file["path"] == path).unwrap();
        json!([file["covered"], file["uncovered"]])
    };
    assert_eq!(lines("app/controllers/Trial.cfc"), json!([[3, 4, 7], [5, 11]]));
    assert_eq!(lines("app/views/trial/index.cfm"), json!([[2, 5], [3]]));
    assert_eq!(lines("app/views/posts/index.cfm")[0], json!([]));
    assert!(column(&report["coverage"], "path").iter().all(|path| !path.as_str().unwrap().starts_with(['t', 'v'])));

    let lcov = app.run(&["test", "PostSpec", "--reporter=lcov"]).expect(0).stdout;
    assert!(
        lcov.contains("SF:app/views/trial/index.cfm\nDA:2,0\nDA:3,0\nDA:5,0\nLF:3\nLH:0\nend_of_record\n"),
        "{lcov}"
    );
}

#[apply(test!)]
fn watch_runs_what_an_edit_affects() {
    let app = Sandbox::blog_on_wheels();
    let mut watcher = app.command(&["test", "--watch"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut summary = || said.by_ref().take_while(|line| !line.starts_with("Waiting")).last().unwrap();
    assert_eq!(summary(), "3 passed.");
    app.write("app/views/main/index.cfm", "<cfset nothing()>");
    assert_eq!(summary(), "0 passed, 1 errored.");
    watcher.kill().unwrap();
    watcher.wait().unwrap();
}
