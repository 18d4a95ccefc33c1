//! What the language server says of the whole app, and that it stays true.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, editor::Editor};

const FIRST_MIGRATION: &str = "app/migrator/migrations/20260101120000_create_posts_table.cfc";

/// Waits until the file's diagnostics have these codes, and forgets all that came so far.
#[track_caller]
fn expect_codes(editor: &mut Editor, path: &str, codes: &[&str]) {
    let uri = editor.uri(path);
    editor.wait_for(|message| {
        let found = message["params"]["diagnostics"].as_array().filter(|_| message["params"]["uri"] == uri);
        found.is_some_and(|found| found.iter().map(|diagnostic| &diagnostic["code"]).eq(codes))
    });
    editor.received.clear();
}

fn lenses(editor: &mut Editor, path: &str) -> Vec<Value> {
    let lenses = editor.request("textDocument/codeLens", json!({ "textDocument": { "uri": editor.uri(path) } }));
    lenses.as_array().unwrap().iter().map(|lens| lens["command"].clone()).collect()
}

fn titles(commands: &[Value]) -> Vec<&str> {
    commands.iter().map(|command| command["title"].as_str().unwrap()).collect()
}

fn actions_on_first_line(editor: &mut Editor, path: &str) -> Vec<Value> {
    let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 0, "character": 0 } });
    let context = json!({ "diagnostics": [], "only": ["quickfix"] });
    let params = json!({ "textDocument": { "uri": editor.uri(path) }, "range": range, "context": context });
    editor.request("textDocument/codeAction", params).as_array().unwrap().clone()
}

#[apply(test!)]
fn a_closed_file_has_findings_that_follow_the_disk_and_other_buffers() {
    let (app, view) = (Sandbox::blog(), "app/views/posts/tags.cfm");
    app.write(view, "<cfoutput>#linkTo(route='tagCloud')#</cfoutput>");
    let mut editor = Editor::start(&app);
    expect_codes(&mut editor, view, &["unknown-route"]);

    let routes = app.read("config/routes.cfm").replace("mapper()", "mapper().get(name='tagCloud', to='posts##tags')");
    editor.open("config/routes.cfm", &routes);
    expect_codes(&mut editor, view, &[]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("config/routes.cfm") } }));
    expect_codes(&mut editor, view, &["unknown-route"]);

    fs::remove_file(app.root.join(view)).unwrap();
    expect_codes(&mut editor, view, &[]);
}

#[apply(test!)]
fn each_generator_that_is_offered_as_a_fix_removes_its_finding() {
    for (code, rule, title) in [
        ("linkTo(route='about')", "unknown-route", "Generate route about to posts#about"),
        ("buttonTo(route='subscribe')", "unknown-route", "Generate route subscribe to posts#subscribe"),
        ("linkTo(route='newsletters')", "unknown-route", "Generate the routes of newsletters"),
        ("linkTo(route='editCategory', key=1)", "unknown-route", "Generate the routes of categories"),
        ("linkTo(route='newPeople')", "unknown-route", "Generate route newPeople to posts#newPeople"),
        ("model('Category').count()", "unknown-model", "Generate model Category"),
        ("includePartial('sidebar')", "missing-template", "Generate view posts/_sidebar"),
        ("model('Post').count(where='rating = 1')", "unknown-column", "Generate column rating:string for Post"),
    ] {
        let (app, view) = (Sandbox::blog(), "app/views/posts/show.cfm");
        let text = format!("<cfoutput>#{code}#</cfoutput>");
        app.write(view, &text);
        let mut editor = Editor::start(&app);
        editor.open(view, &text);
        expect_codes(&mut editor, view, &[rule]);

        let actions = actions_on_first_line(&mut editor, view);
        let action = actions.iter().find(|action| action["title"] == title);
        let command = &action.unwrap_or_else(|| panic!("{title} is not among {:?}", titles(&actions)))["command"];
        let report = editor.request("workspace/executeCommand", command.clone());
        assert_eq!(report["applied"], true, "{report}");
        let left = app.run(&["analyze", view, "--json"]).stdout;
        assert!(!left.contains(rule), "{code}: {left}");
    }
}

#[apply(test!)]
fn answers_take_the_form_that_the_editor_can_show() {
    let (app, view) = (Sandbox::blog(), "app/views/posts/show.cfm");
    let ask = |can: Value| {
        let mut editor = Editor::with_capabilities(&app, json!({ "textDocument": can }));
        editor.open(view, "<cfset model('Post').findAll(order='titel')>");
        let at = |character| json!({ "textDocument": { "uri": editor.uri(view) }, "position": { "line": 0, "character": character } });
        let (on_model, in_call) = (at(15), at(30));
        let hover = editor.request("textDocument/hover", on_model)["contents"].clone();
        let signature = editor.request("textDocument/signatureHelp", in_call)["signatures"][0].clone();
        (hover, signature["parameters"][0]["label"].clone(), actions_on_first_line(&mut editor, view)[0].clone())
    };

    let (hover, label, fix) = ask(json!({ "codeAction": {} }));
    assert!(hover["kind"] == "plaintext" && label.is_string(), "{hover} {label}");
    assert_eq!(fix["command"], "wheels.applyEdit");

    let (hover, label, fix) = ask(json!({
        "hover": { "contentFormat": ["markdown"] },
        "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
        "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
    }));
    assert!(hover["kind"] == "markdown" && label.is_array() && fix["edit"].is_object(), "{hover} {label} {fix}");
}

#[apply(test!)]
fn hover_and_definition_work_in_a_call_that_is_still_open() {
    let (app, path) = (Sandbox::blog(), "app/controllers/Main.cfc");
    let mut editor = Editor::start(&app);
    for rest in ["", ",", ", where=\"", ", where="] {
        let line = format!("posts = model(\"Post\").findAll(order=\"title\"{rest}");
        editor.open(path, &format!("component extends=\"Controller\" {{\nfunction index() {{\n{line}\n}}\n}}"));
        for word in ["Post", "title"] {
            let position = json!({ "line": 2, "character": line.find(word).unwrap() + 1 });
            let at = json!({ "textDocument": { "uri": editor.uri(path) }, "position": position });
            assert!(editor.request("textDocument/hover", at.clone()).is_object(), "{word} in {line}");
            assert!(editor.request("textDocument/definition", at)[0].is_object(), "{word} in {line}");
        }
    }
}

#[apply(test!)]
fn a_question_names_the_files_that_would_go() {
    let app = Sandbox::blog();
    let mut editor = Editor::start(&app);
    editor.execute("wheels.destroy", json!({ "type": "model", "name": "Post" }));
    let question = editor.wait_for(|message| message["method"] == "window/showMessageRequest");
    assert!(question["params"]["message"].as_str().unwrap().contains("Delete app/models/Post.cfc."), "{question}");
}

#[apply(test!)]
fn lenses_and_failures_follow_what_was_run_here_or_in_a_shell() {
    let app = Sandbox::blog_on_wheels();
    let mut editor = Editor::start(&app);
    assert_eq!(titles(&lenses(&mut editor, FIRST_MIGRATION))[0], "Check whether it is applied");
    app.json(&["migrate"], 0);
    let applied = lenses(&mut editor, FIRST_MIGRATION);
    assert_eq!(titles(&applied)[..2], ["Applied", "Revert"]);
    editor.answer = Some("Yes");
    assert_eq!(editor.request("workspace/executeCommand", applied[1].clone())["reverted"], json!(["20260101120000"]));
    assert_eq!(titles(&lenses(&mut editor, FIRST_MIGRATION))[..2], ["Pending", "Apply"]);

    let broken = "app/migrator/migrations/20270101120000_broken.cfc";
    app.write(broken, "component extends='wheels.migrator.Migration' { function up() { throw('No luck'); } }");
    editor.execute("wheels.migrate", json!({}));
    let names_cause = |message: &Value| message["params"]["message"].as_str().is_some_and(|it| it.contains("No luck"));
    editor.wait_for(|message| message["method"] == "window/showMessage" && names_cause(message));
    expect_codes(&mut editor, broken, &["migrate"]);
    editor.execute("wheels.migrate", json!({ "action": "info" }));
    let uri = editor.uri(broken);
    assert!(editor.received.iter().all(|it| it["params"]["uri"] != uri || it["params"]["diagnostics"] != json!([])));
    fs::remove_file(app.root.join(broken)).unwrap();
    expect_codes(&mut editor, broken, &[]);

    let spec = "tests/specs/TwoSpec.cfc";
    let case = |name: &str| {
        format!("it('{name}', () => {{ expect(fileExists('{}')).toBeTrue(); }});\n", app.root.join(name).display())
    };
    let cases = case("one") + &case("two");
    app.write(
        spec,
        format!("component extends='wheels.WheelsTest' {{ function run() {{ describe('A', () => {{\n{cases}}}); }} }}"),
    );
    editor.execute("wheels.test", json!({ "filter": spec }));
    expect_codes(&mut editor, spec, &["test", "test"]);
    app.write("one", "");
    assert_eq!(editor.execute("wheels.test", json!({ "filter": format!("{spec}:2") }))["passed"], 1);
    expect_codes(&mut editor, spec, &["test"]);

    let open = lenses(&mut editor, "app/controllers/Main.cfc").into_iter().find(|it| it["title"] == "Open in browser");
    let served = editor.request("workspace/executeCommand", open.unwrap());
    let status = editor.request("wheels/status", json!({ "root": app.root }));
    app.json(&["serve", "stop"], 0);
    let shown = editor.wait_for(|message| message["params"]["external"] == true);
    assert_eq!(shown["params"]["uri"], format!("{}/", served["url"].as_str().unwrap()));
    assert_eq!(status["url"], served["url"]);
}
