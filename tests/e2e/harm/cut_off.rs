//! A run that is cut off is a failure in every format, and what a spec says stays text.

#[cfg(unix)]
use std::process::Stdio;

use super::*;
#[cfg(unix)]
use crate::support::wait_until;

#[track_caller]
fn assert_red(reporter: &str, run: &Run, case: &str, cause: &str) {
    let text = &run.stdout;
    assert_eq!(run.code, 1, "{text}{}", run.stderr);
    match reporter {
        "junit" => {
            let document = roxmltree::Document::parse(text).unwrap();
            assert_ne!(document.root_element().attribute("errors"), Some("0"), "{text}");
            let error = document.descendants().find(|node| node.has_tag_name("error")).unwrap();
            assert_eq!(error.parent().unwrap().attribute("name"), Some(case));
        }
        "tap" => assert!(text.lines().any(|line| line.starts_with("not ok") && line.ends_with(case)), "{text}"),
        _ => assert_eq!(run.json()["ok"], false),
    }
    assert!(text.contains(cause), "{text}");
}

#[apply(test!)]
fn a_time_limit_or_a_full_heap_costs_its_file_and_names_the_case() {
    let app = Sandbox::blog_on_wheels();
    spec(&app, "odd/A", "expect(1).toBe(1);");
    spec(&app, "odd/B", "while (true) { sleep(10); }");
    spec(&app, "odd/C", "expect(1).toBe(1);");
    app.write("wheels-lsp.toml", "spec-timeout-seconds = 5");
    let report = app.json(&["test", "odd"], 1);
    assert_eq!((&report["passed"], &report["errored"]), (&2.into(), &1.into()), "{report:#}");
    assert_says(&report["specs"][1]["message"], "time limit of 5 s");
    assert_red("tap", &app.run(&["test", "odd/B", "--timeout=1", "--reporter=tap"]), "odd/B > works", "limit of 1 s");
    app.json(&["test", "--timeout=0"], 2);

    app.write("wheels-lsp.toml", "");
    spec(
        &app,
        "odd/B",
        "var all = []; while (true) { all.append(createObject('java', 'java.nio.ByteBuffer').allocate(300000000)); }",
    );
    assert_red("junit", &app.run(&["test", "odd", "--reporter=junit"]), "odd/B > works", "out of memory");
    spec(&app, "odd/B", "createObject('java', 'java.lang.Runtime').getRuntime().halt(0);");
    let crashed = app.run(&["test", "odd", "--reporter=json"]);
    assert_red("json", &crashed, "", "The engine stopped");
    assert_eq!(crashed.json()["specs"][1]["status"], "errored");

    on_start(&app, "throw('no start');");
    for reporter in ["junit", "tap", "json"] {
        assert_red(reporter, &app.run(&["test", "--reporter", reporter]), "the specs run to their end", "no start");
    }
}

#[cfg(unix)]
#[apply(test!)]
fn an_interrupt_names_the_case_and_a_wait_is_announced() {
    let app = Sandbox::blog_with_endless_spec();
    let start =
        |arguments: &[&str]| app.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let client = start(&["test", "Endless", "--reporter=junit"]);
    wait_until(|| app.root.join("looping").exists());

    let mut waiter = start(&["migrate", "info", "--json"]);
    let mut announcement = String::new();
    std::io::BufRead::read_line(&mut std::io::BufReader::new(waiter.stderr.take().unwrap()), &mut announcement)
        .unwrap();
    assert_eq!(announcement, "Waiting for another command in this app\n");

    Run::of(app.inside("sh").args(["-c", "kill -s TERM \"$0\"", &client.id().to_string()])).expect(0);
    assert_red("junit", &client.wait_with_output().unwrap().into(), "a > loops", "cancelled");
    Run::from(waiter.wait_with_output().unwrap()).expect(0);
}

#[apply(test!)]
fn titles_and_messages_stay_text_of_a_bearable_size() {
    let app = Sandbox::blog_on_wheels();
    app.write(".env", "DB_PASSWORD=hunter2-hunter2");
    let odd = "'a' & chr(65535) & chr(27) & chr(10) & '::error::x ####[error]y hunter2-hunter2'";
    let cases = format!(
        "it({odd}, () => fail({odd}));
         it('is long', () => {{ for (var i = 0; i < 30; i++) systemOutput(repeatString('x', 1000000)); fail(repeatString('y', 20000000)); }});"
    );
    app.write(
        "tests/specs/OddSpec.cfc",
        format!(
            "component extends='wheels.WheelsTest' {{ function run() {{ describe({odd}, () => {{ {cases} }}); }} }}"
        ),
    );
    for reporter in ["text", "tap", "junit", "json"] {
        let text = app.run(&["test", "Odd", "--reporter", reporter]).expect(1).stdout;
        assert!(text.len() < 50_000 && text.contains("cut from 20000000") && !text.contains("hunter2"), "{reporter}");
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{reporter}");
        assert!(reporter == "json" || !text.contains("##["), "{reporter}");
        assert!(reporter != "junit" || roxmltree::Document::parse(&text).is_ok());
    }
    let log = app.json(&["engine", "status"], 0)["engines"][0]["log"].as_str().unwrap().to_owned();
    assert!(std::fs::metadata(log).unwrap().len() < 10_001_000);
}
