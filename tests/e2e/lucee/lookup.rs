//! The three reference commands.

use std::{fs, process::Command};

use serde_json::Value;

use crate::support::{Run, Sandbox};

/// The binary on a machine with neither Java nor a Maven repository.
fn without_lucee(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(arguments);
    command.env("PATH", "").env_remove("JAVA_HOME").env("HOME", &sandbox.root).env("USERPROFILE", &sandbox.root);
    command
}

fn json(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    Run::of(without_lucee(sandbox, arguments).arg("--json")).expect(0).json()
}

#[apply(test!)]
fn a_name_is_found_however_it_is_typed() {
    let sandbox = Sandbox::empty();
    for (command, spellings, name) in [
        (
            "get_lucee_function",
            &["arraySort", " ARRAYSORT ", "arraySort()", "arraySort(a, 'text')", "Array.sort()"][..],
            "arraysort",
        ),
        ("get_lucee_function", &["string.uCase"], "ucase"),
        ("get_lucee_function", &["date.add"], "dateadd"),
        ("get_lucee_function", &["cfusion_encrypt"], "cfusion_encrypt"),
        (
            "get_lucee_tag",
            &["query", "CFQuery", "<cfquery>", "</cfquery>", "<cfquery name=\"q\"/>", "cfquery()"],
            "query",
        ),
    ] {
        for spelling in spellings {
            assert_eq!(json(&sandbox, &[command, spelling])["descriptor"]["name"], name, "{spelling}");
        }
    }
}

#[apply(test!)]
fn a_miss_is_no_error_and_points_the_way() {
    let sandbox = Sandbox::empty();
    for (command, name, start) in [
        ("get_lucee_function", "arraySrot", "Function 'arraySrot' not found. Did you mean: arraySort"),
        ("get_lucee_function", "names.sort", "Function 'names.sort' not found. Did you mean: arraySort, querySort"),
        ("get_lucee_function", "cfhttp", "Function 'cfhttp' not found. There is a tag cfhttp"),
        ("get_lucee_tag", "cfQeury", "Tag 'qeury' not found. Did you mean: cfquery"),
        ("get_lucee_tag", "é☃", "Tag 'é☃' not found. Try search_lucee_docs."),
    ] {
        let text = sandbox.run(&[command, name]).expect(0).stdout;
        assert!(text.starts_with(start), "{text}");
    }
    assert_eq!(sandbox.json(&["get_lucee_tag", " "], 2)["error"]["code"], "bad_input");
}

#[apply(test!)]
fn without_a_sound_jar_the_answer_says_how_to_get_descriptions() {
    let sandbox = Sandbox::empty();
    let descriptor = || json(&sandbox, &["get_lucee_function", "left"])["descriptor"].take();
    assert!(descriptor()["description"].is_null());
    assert!(descriptor()["note"].as_str().unwrap().contains("wheels-lsp engine install"));
    let found = json(&sandbox, &["search_lucee_docs", "sorting arrays", "--maxResults=2"]);
    assert_eq!(
        (found["results"][0]["name"].as_str(), found["results"].as_array().unwrap().len()),
        (Some("arraySort"), 2)
    );
    assert!(found["note"].is_string());

    let jars = sandbox.home().join("engine/jars");
    fs::create_dir_all(&jars).unwrap();
    fs::write(jars.join(format!("lucee-{}.jar", engine::LUCEE_VERSION)), "half a download").unwrap();
    assert!(descriptor()["note"].as_str().unwrap().contains("cannot be read"));
}

#[apply(test!)]
fn with_the_jar_search_reads_descriptions_too() {
    crate::support::java();
    let sandbox = Sandbox::empty();
    sandbox.run(&["engine", "install"]).expect(0);
    let descriptor = sandbox.json(&["get_lucee_tag", "mail"], 0)["descriptor"].take();
    assert!(descriptor["note"].is_null() && descriptor["attributes"]["to"]["description"].is_string(), "{descriptor}");

    for (query, best) in [
        ("send email", "cfmail"),
        ("difference between two dates", "dateDiff"),
        ("uppercase string", "uCase"),
        ("how do I parse JSON", "DeserializeJSON"),
        ("<cfloop>", "cfloop"),
        ("includeEmptyFields multiCharacterDelimiter array", "listToArray"),
    ] {
        assert_eq!(sandbox.json(&["search_lucee_docs", query], 0)["results"][0]["name"], best, "{query}");
    }
    assert_eq!(sandbox.json(&["search_lucee_docs", "xyzzy ☃"], 0)["results"], Value::Array(Vec::new()));
}
