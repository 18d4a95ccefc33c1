//! `fix` does no harm: what it leaves alone, what it skips, and what it hides.

use serde_json::{Value, json};

use crate::support::{Sandbox, editor::Editor};

const POSTS: &str = "app/controllers/Posts.cfc";
const SHOW: &str = "app/views/posts/show.cfm";
const MIGRATION: &str = "app/migrator/migrations/20260101120000_create_posts_table.cfc";

/// Runs `fix`, and checks that a dry run foretells it and that a second run finds nothing more to do.
#[track_caller]
fn fix(sandbox: &Sandbox, flags: &[&str]) -> Value {
    let run = |more: &[&str]| sandbox.json(&[&["fix"], flags, more].concat(), 0);
    let before = sandbox.files();
    let preview = run(&["--dry-run"]);
    assert!(sandbox.files() == before);
    let report = run(&[]);
    ["changes", "skipped", "notes"].iter().for_each(|key| assert_eq!(preview[key], report[key]));
    let again = run(&[]);
    assert_eq!((&again["changes"], &again["skipped"]), (&json!([]), &report["skipped"]));
    report
}

fn skipped(report: &Value) -> Vec<String> {
    let describe = |it: &Value| format!("{}:{} {}: {}", it["path"], it["line"], it["rule"], it["reason"]);
    report["skipped"].as_array().unwrap().iter().map(|it| describe(it).replace('"', "")).collect()
}

#[apply(test!)]
fn a_function_that_a_url_runs_stays_public() {
    let sandbox = Sandbox::blog();
    let functions = "function config() { super.config(); filters(\"tidy\"); verifies(params=\"key\", handler=\"oops\"); }\n\
                     function tidy() {}\nfunction oops() { renderText(\"Oops\"); }\n\
                     function retry() { redirectTo(action=\"oops\"); }\nfunction index";
    sandbox.replace(POSTS, "function index", functions);
    assert_eq!(fix(&sandbox, &[])["changes"], json!([]));
    fix(&sandbox, &["--unsafe"]);
    let controller = sandbox.read(POSTS);
    assert!(controller.contains("\nprivate function tidy") && controller.contains("\nfunction oops"), "{controller}");
}

#[apply(test!)]
fn only_an_unsafe_fix_edits_a_migration_at_a_shell_or_in_an_editor() {
    let sandbox = Sandbox::blog();
    sandbox.replace(MIGRATION, "allowNull=", "null=");
    sandbox.replace(MIGRATION, "createTable(name=\"posts\")", "createTable(\"posts\", force=false)");
    let findings = sandbox.json(&["analyze"], 0)["findings"].clone();
    assert_eq!([&findings[0]["fixable"], &findings[1]["fixable"]], [false, false], "{findings:#}");
    assert_eq!(fix(&sandbox, &[])["changes"], json!([]));

    let mut editor = Editor::start(&sandbox);
    editor.open(MIGRATION, &sandbox.read(MIGRATION));
    let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 8, "character": 0 } });
    let context = json!({ "diagnostics": [], "only": ["quickfix", "source.fixAll"] });
    let request = json!({ "textDocument": { "uri": editor.uri(MIGRATION) }, "range": range, "context": context });
    let actions = editor.request("textDocument/codeAction", request);
    let kinds = actions.as_array().unwrap().iter().map(|action| json!([action["kind"], action["isPreferred"]]));
    assert_eq!(kinds.collect::<Vec<_>>(), [json!(["quickfix", false]), json!(["quickfix", false])]);

    let report = fix(&sandbox, &["--unsafe"]);
    assert!(report["notes"][1].as_str().unwrap().starts_with("This edits 1 migration."), "{report:#}");
}

#[apply(test!)]
fn a_fix_that_causes_a_finding_is_skipped_and_its_neighbours_are_not() {
    let sandbox = Sandbox::blog();
    // The added action would have no view, and the right model would show that another file misspells a column.
    sandbox.replace(SHOW, "</h1>", "</h1>#linkTo(controller=\"main\", action=\"contact\")# #post.body#");
    sandbox.replace(
        POSTS,
        "model(\"Post\").findAll(order=\"createdAt DESC\")",
        "model(\"Posst\").findAll(order=\"id desc\")",
    );
    sandbox.write("app/views/posts/index.cfm", "<cfoutput query=\"posts\"><p>#posts.nonsense#</p></cfoutput>");

    let report = fix(&sandbox, &["--unsafe"]);
    let [model, action] = &skipped(&report)[..] else { panic!("{report:#}") };
    assert!(model.starts_with(&format!("{POSTS}:4 unknown-model: It would cause")), "{model}");
    assert!(model.ends_with("at app/views/posts/index.cfm:1."), "{model}");
    assert!(action.starts_with(&format!("{SHOW}:2 missing-action: It would cause `missing-view`")), "{action}");
    assert!(sandbox.read(POSTS).contains("model(\"Posst\").findAll(order=\"id DESC\")"));
    assert!(sandbox.read(SHOW).contains(" #EncodeForHTML(post.body)#"));
    assert!(sandbox.run(&["fix", "--unsafe"]).expect(0).stdout.contains("It would cause `missing-view`"));
}

#[apply(test!)]
fn a_fix_goes_in_together_with_the_one_that_it_calls_for() {
    let sandbox = Sandbox::blog();
    sandbox.write(SHOW, "<cfoutput>\r\n<h1>é #post.titel#</h1>\r\n<p>#post.titel# #post.body#</p></cfoutput>");
    assert_eq!(skipped(&fix(&sandbox, &["--unsafe", "--rules=unknown-property"])).len(), 2);
    assert_eq!(skipped(&fix(&sandbox, &["--unsafe"])), [""; 0]);
    let (title, body) = ("#EncodeForHTML(post.title)#", "#EncodeForHTML(post.body)#");
    assert_eq!(sandbox.read(SHOW), format!("<cfoutput>\r\n<h1>é {title}</h1>\r\n<p>{title} {body}</p></cfoutput>"));
}

#[apply(test!)]
fn what_a_fix_starts_to_print_is_encoded_for_its_place() {
    let sandbox = Sandbox::blog();
    let printed = |code: &str| format!("<cfoutput>#{code}#</cfoutput>");
    for (around, written, expected) in [
        ("<p>@</p>", "user.name", printed("EncodeForHTML(user.name)")),
        ("<p>@</p>", "UCase(post.title)", printed("EncodeForHTML(UCase(post.title))")),
        ("<p>@</p>", "truncate(post.body)", printed("EncodeForHTML(truncate(post.body))")),
        ("<p title=@></p>", "post.title", printed("EncodeForHTMLAttribute(post.title)")),
        ("<script>a = '@';</script>", "post.title", printed("EncodeForJavaScript(post.title)")),
        ("<p>@</p>", "EncodeForHTML(post.title)", printed("EncodeForHTML(post.title)")),
        ("<p>@</p>", "linkTo(route='posts')", printed("linkTo(route='posts')")),
        ("<script>\n<!--- a = '@'; --->\n</script>", "post.title", "#post.title#".into()),
    ] {
        sandbox.write("app/views/posts/_card.cfm", around.replace('@', &format!("#{written}#")));
        assert_eq!(skipped(&fix(&sandbox, &["--unsafe"])), [""; 0], "{around}");
        assert_eq!(sandbox.read("app/views/posts/_card.cfm"), around.replace('@', &expected));
    }
}

#[apply(test!)]
fn secrets_are_masked_and_nothing_else_is() {
    let sandbox = Sandbox::blog();
    let code = "// oldPassword = \"hunter1\"\n\t\tcflocation(url=\"/\", addToken=\"false\"); apiKey = \"title\";\n\
                \t\tposts = model(\"Post\").findAll(\"id > 1\", order=\"title\", reload=\"false\"); pwd = 'hunter2';";
    sandbox.replace(POSTS, "posts = model(\"Post\").findAll(order=\"createdAt DESC\");", code);
    sandbox.write("config/settings.cfm", "<cfset set(reloadPassword=\"hunter3#1\")>");
    for arguments in [&["analyze"][..], &["fix", "--dry-run"], &["destroy", "controller", "Posts", "--dry-run"]] {
        let text = sandbox.run(arguments).expect(0).stdout;
        assert!(text.contains("order=\"title\", reload=\"false\"); pwd = '*******'"), "{text}");
        assert!(!text.contains("hunter") && !text.contains("apiKey = \"title\""), "{text}");
    }
    assert!(!sandbox.json(&["fix"], 0).to_string().contains("hunter"));
    assert!(sandbox.read(POSTS).contains("pwd = 'hunter2'"));
}
