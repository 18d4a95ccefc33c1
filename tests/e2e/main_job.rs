//! From "add comments to posts" to a passing spec, on real Wheels, through each surface.

use serde_json::{Value, json};

use crate::{
    mcp::official_client,
    support::{BINARY, Run, Sandbox, checkout, java, program},
};

const SPEC: &str = "tests/specs/models/CommentSpec.cfc";

fn give_posts_comments(sandbox: &Sandbox) {
    let association = "config() {\n\t\thasMany(name=\"comments\", dependent=\"delete\");";
    sandbox.replace("app/models/Post.cfc", "config() {", association);
}

/// A case that expects two comments to count as `expected`. Its assertion is its fifth line.
fn counting_case(expected: u32) -> String {
    format!(
        r#"it("belongs to a post with many", () => {{
				var post = model("Post").create(title="Hello");
				post.createComment(author="A", body="One");
				post.createComment(author="B", body="Two");
				expect(post.commentCount()).toBe({expected});
			}});
			it("#
    )
}

/// `call` takes a tool's name and arguments, and returns its text and its report.
fn add_comments(sandbox: &Sandbox, call: impl Fn(&str, Value) -> (String, Value)) {
    let model = json!({ "arg1": "model", "arg2": "Comment", "arg3": "postId:integer", "arg4": "author:string", "arg5": "body:text" });
    let (text, _) = call("generate", model);
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[0], "  create  app/models/Comment.cfc");
    assert!(
        lines[1].starts_with("  create  app/migrator/migrations/") && lines[1].ends_with("_create_comments_table.cfc")
    );

    give_posts_comments(sandbox);
    assert_eq!(call("migrate", json!({ "arg1": "latest" })).1["migrated"].as_array().unwrap().len(), 2);
    assert_eq!(
        call("generate", json!({ "arg1": "test", "arg2": "model", "arg3": "Comment" })).1["changes"][0]["path"],
        SPEC
    );

    sandbox.replace(SPEC, "it(", &counting_case(3));
    let line = sandbox.read(SPEC).lines().position(|line| line.contains("commentCount")).unwrap() + 1;
    let (text, report) = call("test", json!({ "filter": "tests.specs.models" }));
    assert!(text.contains(&format!("{SPEC}:{line}")) && text.contains("Expected [3] but received [2]"), "{text}");
    assert_eq!((&report["ok"], &report["failed"]), (&json!(false), &json!(1)));

    sandbox.replace(SPEC, "toBe(3)", "toBe(2)");
    let (_, report) = call("test", json!({ "filter": "tests.specs.models" }));
    assert!(report["ok"] == true && report["passed"].as_u64() >= Some(4), "{report}");
}

#[apply(test!)]
fn through_the_official_mcp_client() {
    let sandbox = Sandbox::blog_on_wheels();
    add_comments(&sandbox, |name, arguments| {
        let seen = official_client(&sandbox, "legacy", &json!([{ "name": name, "arguments": arguments }]));
        let result = &seen["results"][0];
        assert_eq!(result["isError"], result["structuredContent"]["ok"] == false);
        (result["content"][0]["text"].as_str().unwrap().into(), result["structuredContent"].clone())
    });
}

#[apply(test!)]
fn through_the_command_line() {
    let sandbox = Sandbox::blog_on_wheels();
    add_comments(&sandbox, |name, arguments| {
        let tokens = arguments.as_object().unwrap().values().map(|token| token.as_str().unwrap());
        let line: Vec<_> = [name].into_iter().chain(tokens).collect();
        // Text and JSON take a run each, so the first must change nothing.
        let preview: &[&str] = if name == "test" { &[] } else { &["--dry-run"] };
        let text = sandbox.run(&[&line, preview].concat()).stdout;
        (text, Run::of(sandbox.command(&line).arg("--json")).json())
    });
}

/// From a fresh clone, on H2, with no edit by hand. The app's own spec asserts nothing, so the scaffold's are counted.
fn assert_starter_app_runs(reports: &[Value]) {
    let [_installed, _generated, migrated, tested, login] = reports else { panic!("{reports:#?}") };
    assert!(reports.iter().all(|report| report["ok"] == true), "{reports:#?}");
    assert_eq!(migrated["database"], json!({"kind": "H2", "host": null, "name": "db/h2/starterApp"}));
    assert_eq!((&migrated["pending"], &tested["database"]["name"]), (&json!([]), &json!("db/h2/starterApp_test")));
    let is_scaffolds = |spec: &&Value| spec["path"].as_str().unwrap().contains("Post") && spec["status"] == "passed";
    assert!(tested["specs"].as_array().unwrap().iter().filter(is_scaffolds).count() >= 6, "{tested:#}");
    assert!(login["status"] == 200 && login["body"].as_str().unwrap().contains("type=\"password\""), "{login:#}");
}

#[apply(test!)]
fn the_starter_app_runs_from_the_shell() {
    java();
    let app = Sandbox::starter_app();
    let lines = ["install", "generate scaffold Post title:required body:text", "migrate", "test", "request GET /login"];
    assert_starter_app_runs(&lines.map(|line| app.json(&line.split(' ').collect::<Vec<_>>(), 0)));
}

#[apply(test!)]
fn the_starter_app_runs_over_mcp() {
    java();
    let calls = json!([
        {"name": "install", "arguments": {}},
        {"name": "generate", "arguments": {"type": "scaffold", "name": "Post", "attributes": ["title:required", "body:text"]}},
        {"name": "migrate", "arguments": {}},
        {"name": "test", "arguments": {}},
        {"name": "request", "arguments": {"method": "GET", "url": "/login"}},
    ]);
    let seen = official_client(&Sandbox::starter_app(), "modern", &calls);
    let results = seen["results"].as_array().unwrap().iter();
    assert_starter_app_runs(&results.map(|result| result["structuredContent"].clone()).collect::<Vec<_>>());
}

fn in_neovim(sandbox: &Sandbox, steps: &str) {
    let neovim = program("nvim");
    give_posts_comments(sandbox);
    let action = "\tfunction comment() {\n\t\tmodel(\"Comment\").create(postId=params.key, author=params.author, body=params.body);\n\t}\n\n\tfunction show";
    sandbox.replace("app/controllers/Posts.cfc", "\tfunction show", action);

    let mut command = sandbox.inside(neovim);
    command.args(["--headless", "--clean", "-n", "-l"]).arg(checkout().join("tests/clients/main_job.lua")).arg(steps);
    command.env("SERVER", BINARY).env("XDG_STATE_HOME", sandbox.home()).env("COUNTING_CASE", counting_case(3));
    Run::of(&mut command).expect(0);
    assert!(sandbox.read(SPEC).contains("author"));
}

#[apply(test!)]
fn through_code_actions_in_neovim() {
    in_neovim(&Sandbox::blog_on_wheels(), "all");
}

#[apply(test!)]
fn neovim_generates_with_no_wheels() {
    in_neovim(&Sandbox::blog(), "generate");
}

#[cfg(unix)]
fn demo(prepare: impl FnOnce(&mut std::process::Command) -> &mut std::process::Command) -> String {
    let sandbox = Sandbox::empty();
    let mut demo = sandbox.inside(checkout().join("scripts/demo"));
    let run = Run::of(prepare(demo.env("WHEELS_LSP_BINARY", BINARY))).expect(0);
    assert!(run.stdout.contains("  create  app/models/Comment.cfc") && sandbox.files().is_empty());
    run.stdout + &run.stderr
}

#[apply(test!)]
#[cfg(unix)]
fn the_demo_says_what_it_lacks() {
    let without_wheels =
        demo(|demo| demo.env_remove("WHEELS_FRAMEWORK_PATH").env_remove("LUCLI_HOME").env("HOME", "none"));
    assert!(
        without_wheels.contains("Wheels is not installed") && without_wheels.contains("Java 17"),
        "{without_wheels}"
    );
}

#[apply(test!)]
#[cfg(unix)]
fn the_demo_ends_with_passing_specs() {
    crate::support::framework();
    crate::support::java();
    assert!(demo(|demo| demo).contains("6 passed."));
}
