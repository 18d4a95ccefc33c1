//! `analyze`, `validate`, `fix` and `upgrade`, and the same findings in an editor and over MCP.

use std::fs;

use serde_json::{Value, json};

use crate::{
    generate::generate,
    support::{Sandbox, agent::Agent, editor::Editor, framework},
};

const POSTS: &str = "app/controllers/Posts.cfc";
const SHOW: &str = "app/views/posts/show.cfm";
const ERROR: &str = "app/controllers/Posts.cfc:4 error lower-case-direction";
const WARNING: &str = "app/views/posts/show.cfm:2 warning unescaped-output";

/// The blog with one error, which has a safe fix, and one warning, which has a likely one.
fn flawed_blog() -> Sandbox {
    let sandbox = Sandbox::blog();
    sandbox.replace(POSTS, "createdAt DESC", "posts.id asc");
    sandbox.replace(SHOW, "EncodeForHtml(post.title)", "post.title");
    sandbox
}

fn found(report: &Value) -> Vec<String> {
    let describe = |it: &Value| format!("{}:{} {} {}", it["path"], it["line"], it["severity"], it["rule"]);
    report["findings"].as_array().unwrap().iter().map(|it| describe(it).replace('"', "")).collect()
}

#[track_caller]
fn analyzed(sandbox: &Sandbox) -> Vec<String> {
    found(&sandbox.json(&["analyze"], 0))
}

#[apply(test!)]
fn analyze_fails_only_when_strict_and_validate_only_on_errors() {
    let sandbox = flawed_blog();
    let report = sandbox.json(&["analyze"], 0);
    assert_eq!(found(&report), [ERROR, WARNING]);
    assert_eq!((&report["findings"][0]["column"], &report["findings"][0]["fixable"]), (&json!(49), &json!(true)));
    assert_eq!(found(&sandbox.json(&["analyze", "views", "--strict"], 1)), [WARNING]);
    assert_eq!(found(&sandbox.json(&["analyze", POSTS], 0)), [ERROR]);
    assert_eq!(found(&sandbox.json(&["analyze", "--rule=unescaped-output"], 0)), [WARNING]);
    let lists = ["analyze", "views,controllers", "--rules=unescaped-output,lower-case-direction"];
    assert_eq!(found(&sandbox.json(&lists, 0)), [ERROR, WARNING]);
    assert!(sandbox.run(&["fix", "--rules=lone-hash,unknown-colum"]).expect(2).stderr.contains("`unknown-colum`"));
    sandbox.run(&["fix", "--rules=,"]).expect(2);
    assert_eq!(found(&sandbox.json(&["validate"], 1)), [ERROR]);
    assert_eq!(found(&sandbox.json(&["validate", "views"], 0)), [""; 0]);
    assert!(sandbox.run(&["analyze", "modles"]).expect(2).stderr.contains("models"));
    assert!(sandbox.run(&["analyze", "--rule=unknown-colum"]).expect(2).stderr.contains("unknown-column"));
}

#[apply(test!)]
fn each_format_places_the_finding() {
    let sandbox = flawed_blog();
    let text = sandbox.run(&["analyze", "controllers"]).expect(0).stdout;
    assert!(text.contains("--> app/controllers/Posts.cfc:4:49") && text.contains(" ^^^\n"), "{text}");
    assert_eq!(sandbox.run(&["analyze", "--format=json"]).expect(0).json(), sandbox.json(&["analyze"], 0));

    // GitHub's paths start at the repository, which here is the folder above the app.
    fs::create_dir(sandbox.root.join("../.git")).unwrap();
    let github = sandbox.run(&["validate", "--format=github"]).expect(1).stdout;
    let place = "file=my blog/app/controllers/Posts.cfc,line=4,endLine=4,col=49,endColumn=52";
    assert!(github.starts_with(&format!("::error {place},title=lower-case-direction::Wheels")), "{github}");

    let sarif = sandbox.run(&["analyze", "--format=sarif"]).expect(0).json();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][1]);
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("unescaped-output"), &json!("warning")));
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "my%20blog/app/views/posts/show.cfm");
    assert_eq!(location["region"]["startLine"], 2);
    assert_eq!(run["tool"]["driver"]["rules"].as_array().unwrap().len(), 2);
}

#[apply(test!)]
fn analyze_lists_complex_functions_and_files_that_it_cannot_read() {
    let sandbox = Sandbox::blog();
    sandbox.write("app/lib/Maze.cfc", format!("component {{\nfunction walk(a) {{ {} }}\n}}", "if (a) {} ".repeat(10)));
    sandbox.write("app/lib/Deep.cfc", format!("component {{ a = {}; }}", "[".repeat(300)));
    let report = sandbox.json(&["analyze", "--strict"], 1);
    let outlier = json!({ "name": "walk", "path": "app/lib/Maze.cfc", "line": 2, "value": 11 });
    assert_eq!(report["metrics"]["complexFunctions"], json!([outlier]));
    assert_eq!(report["unchecked"], json!(["app/lib/Deep.cfc"]));
    assert!(report["findings"][0]["message"].as_str().unwrap().contains("nested over 250 deep"));
}

#[apply(test!)]
fn a_syntax_error_fails_validate_and_only_its_own_fix_is_made() {
    let (sandbox, path) = (Sandbox::blog(), "app/views/posts/broken.cfm");
    let mixed = "<cfoutput>#linkTo(\"All\", route=\"posts\")#</cfoutput>\n";
    let broken = format!("<cfset a = ListAppend(1, 2, )>\n{mixed}");
    sandbox.write(path, &broken);
    let findings = sandbox.json(&["validate"], 1)["findings"].clone();
    let rules: Vec<_> = findings.as_array().unwrap().iter().map(|it| (&it["line"], &it["rule"])).collect();
    assert_eq!(json!(rules), json!([[1, "unreadable-code"], [2, "mixed-arguments"]]));
    for arguments in [&["fix"][..], &["fix", "--unsafe"]] {
        sandbox.json(arguments, 0);
        assert_eq!(sandbox.read(path), broken);
    }

    sandbox.write(path, format!("<cfoutput>color: #fff;</cfoutput>\n{mixed}"));
    sandbox.json(&["fix"], 0);
    sandbox.json(&["validate"], 0);
}

#[apply(test!)]
fn an_excerpt_and_a_diff_hide_passwords() {
    let sandbox = Sandbox::blog();
    sandbox.write("config/settings.cfm", "<cfset set(dataSourceName=\"blog\", reloadPassword=\"hunter2\")>");
    for arguments in [&["analyze"][..], &["fix", "--dry-run"]] {
        let text = sandbox.run(arguments).expect(0).stdout;
        assert!(text.contains("reloadPassword") && !text.contains("hunter2"), "{text}");
    }
}

#[apply(test!)]
fn settings_and_comments_change_what_is_reported() {
    let sandbox = flawed_blog();
    sandbox.write("wheels-lsp.toml", "[rules]\nlower-case-direction = \"off\"\nunescaped-output = \"error\"\n");
    assert_eq!(found(&sandbox.json(&["validate"], 1)), [WARNING.replace("warning", "error")]);
    sandbox.replace(SHOW, "</h1>", "</h1> <!--- wheels-lsp-ignore: unescaped-output Staff write the titles. --->");
    assert_eq!(analyzed(&sandbox), [""; 0]);

    for (settings, cause) in [("unescaped-outptu = \"off\"", "`unescaped-output`"), ("lone-hash = \"no\"", "`hint`")] {
        sandbox.write("wheels-lsp.toml", format!("[rules]\n{settings}\n"));
        let error = sandbox.run(&["validate"]).expect(2).stderr;
        assert!(error.contains("wheels-lsp.toml:2") && error.contains(cause), "{error}");
    }
}

#[apply(test!)]
fn fix_makes_the_safe_fixes_unless_asked_for_more() {
    let sandbox = flawed_blog();
    let before = sandbox.files();
    let preview = sandbox.json(&["fix", "--dry-run"], 0);
    assert!(preview["changes"][0]["diff"].as_str().unwrap().contains("+\t\tposts"), "{preview}");
    sandbox.json(&["fix", "views"], 0);
    sandbox.json(&["fix", "--rule=mixed-arguments", "--unsafe"], 0);
    assert_eq!(sandbox.files(), before);

    sandbox.json(&["fix"], 0);
    assert_eq!(analyzed(&sandbox), [WARNING]);
    sandbox.json(&["fix", "--unsafe"], 0);
    assert!(sandbox.read(SHOW).contains("<h1>#EncodeForHTML(post.title)#</h1>"));
}

#[apply(test!)]
fn fix_keeps_encodings_and_line_ends_and_goes_on_once_a_file_parses() {
    let model = |body: &str| {
        format!("// café\ncomponent extends=\"Model\" {{\nfunction config() {{\n{body}\n}}\n}}\n").replace('\n', "\r\n")
    };
    let wrong = model("validatesPresenceOf(\"title\", message=\"Rule #1\");");
    let right = model("validatesPresenceOf(properties=\"title\", message=\"Rule ##1\");");
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|letter| letter as u8).collect(),
    ];
    let sandbox = Sandbox::blog();
    for encode in encodings {
        sandbox.write("app/models/Post.cfc", encode(&wrong));
        sandbox.json(&["fix"], 0);
        assert_eq!(fs::read(sandbox.root.join("app/models/Post.cfc")).unwrap(), encode(&right));
    }
}

#[apply(test!)]
fn each_offer_of_the_generator_makes_what_is_missing() {
    let sandbox = Sandbox::blog();
    let actions = "function latest() {}\nfunction count() { renderText(model(\"Tag\").count() & model(\"Post\").count(where=\"rank = 1\")); }";
    sandbox.replace(POSTS, "function index", &format!("{actions}\nfunction index"));
    sandbox.replace(SHOW, "</h1>", "</h1>#includePartial(\"byline\")# #linkTo(route=\"newBookmark\")#");
    sandbox.replace("config/routes.cfm", ".wildcard()", ".get(name=\"faq\", to=\"help##faq\").wildcard()");
    let report = sandbox.json(&["analyze"], 0);
    let offers: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["generate"]).collect();
    let types: Vec<_> = offers.iter().map(|offer| &offer["type"]).collect();
    assert_eq!(types, ["view", "model", "property", "view", "route", "controller"], "{report:#}");

    let mut agent = Agent::start(&sandbox);
    for offer in offers {
        let result = agent.call("generate", offer.clone());
        assert_eq!(result["structuredContent"]["applied"], true, "{result:#}");
    }
    assert_eq!(analyzed(&sandbox), [""; 0]);
}

#[apply(test!)]
fn what_the_generators_write_has_no_findings() {
    framework();
    let mut sandbox = Sandbox::empty();
    sandbox.json(&["generate", "app", "shop"], 0);
    sandbox.root.push("shop");
    assert_eq!(analyzed(&sandbox), [""; 0]);
    let more = [
        "model Bare",
        "model Note body:text product:references --hasMany=attachments",
        "property Note pinned:boolean",
        "controller Reports index show export",
        "controller staff/Desk index",
        "view reports summary",
        "view reports _row",
        "route reports",
        "migration BackfillNotes",
        "snippets crud-controller",
        "snippets mailer",
        "snippets seed-data",
        "test model Note",
        "test controller Reports",
    ];
    crate::shop::SHOP.iter().chain(&more).for_each(|line| _ = generate(&sandbox, line));
    assert_eq!(analyzed(&sandbox), [""; 0]);
}

#[apply(test!)]
fn upgrade_lists_what_breaks_and_fix_mends_the_mechanical_part() {
    let sandbox = Sandbox::with_files(&[
        ("box.json", r#"{"dependencies": {"cfwheels": "2.5.0"}}"#),
        ("config/settings.cfm", "<cfset set(dataSourceName=\"old\")>"),
        ("config/routes.cfm", "<cfset mapper().wildcard().end()>"),
        ("models/Model.cfc", "component extends=\"wheels.Model\" {}"),
        ("controllers/Controller.cfc", "component extends=\"wheels.Controller\" {}"),
        ("views/layout.cfm", "<cfoutput>#includeContent()#</cfoutput>"),
        ("plugins/Shout/Shout.cfc", "component {}"),
        (
            "migrator/migrations/100_Notes.cfc",
            "component extends=\"wheels.migrator.Migration\" { function up() {\n\
             createTable(\"notes\").string(columnNames=\"body\", null=false).create(); } }",
        ),
    ]);
    assert_eq!(analyzed(&sandbox), [""; 0]);
    let before = sandbox.files();
    let report = sandbox.json(&["upgrade", "check", "--to=3.0.0"], 1);
    let (layout, plugin) =
        ("config/routes.cfm:1 warning flat-layout", "plugins/Shout/Shout.cfc:1 warning legacy-plugin");
    assert_eq!(found(&report), [layout, "migrator/migrations/100_Notes.cfc:2 error ignored-null-argument", plugin]);
    assert_eq!(sandbox.json(&["upgrade", "--subcommand=check", "--to=3"], 1)["findings"], report["findings"]);
    assert_eq!((&report["currentVersion"], &report["targetVersion"]), (&json!("2.5.0"), &json!("3.0.0")));
    for refused in [&["upgrade", "apply", "--to=3"][..], &["upgrade", "--to=1"], &["upgrade", "--to=9"]] {
        assert_eq!(sandbox.json(refused, 2)["error"]["code"], "bad_input");
    }
    assert_eq!(sandbox.files(), before);

    sandbox.json(&["fix", "--to=4"], 0);
    assert_eq!(found(&sandbox.json(&["upgrade"], 1)), [layout, plugin]);
    assert_eq!(found(&Sandbox::blog().json(&["upgrade", "--strict"], 0)), [""; 0]);
}

#[apply(test!)]
fn an_agent_gets_the_same_report_and_sees_its_own_edits() {
    let sandbox = flawed_blog();
    let mut agent = Agent::start(&sandbox);
    assert_eq!(agent.call("analyze", json!({}))["structuredContent"], sandbox.json(&["analyze"], 0));
    let failed = agent.call("validate", json!({}));
    assert_eq!(failed["isError"], true);
    assert!(failed["content"][0]["text"].as_str().unwrap().contains("Posts.cfc:4:49: error[lower-case-direction]"));
    sandbox.replace(POSTS, "asc", "ASC");
    assert_eq!(agent.call("validate", json!({}))["structuredContent"]["ok"], true);
}

/// Waits until the file's diagnostics are those of these rules, and forgets what came before.
#[track_caller]
fn shown(editor: &mut Editor, path: &str, rules: &[&str]) -> Value {
    let uri = editor.uri(path);
    let message = editor.wait_for(|message| {
        let codes = message["params"]["diagnostics"].as_array().map(|all| all.iter().map(|it| &it["code"]));
        message["params"]["uri"] == uri && codes.is_some_and(|codes| codes.eq(rules))
    });
    editor.received.retain(|message| message["params"]["uri"] != uri);
    message["params"]["diagnostics"].clone()
}

#[apply(test!)]
fn an_editor_shows_findings_while_typing_and_offers_their_fixes() {
    let sandbox = Sandbox::blog();
    let (mut editor, saved) = (Editor::start(&sandbox), sandbox.read(POSTS));
    editor.open(POSTS, &saved);
    editor.change(
        POSTS,
        json!({ "text": saved.replace("posts = ", "/*😀*/ posts = ").replace("createdAt DESC", "titel desc, posts.id asc") }),
    );
    let diagnostics = shown(&mut editor, POSTS, &["unknown-column", "lower-case-direction", "lower-case-direction"]);
    let range = &diagnostics[0]["range"];
    assert_eq!(range["start"], json!({ "line": 3, "character": 46 }));
    assert!(diagnostics[0]["relatedInformation"][0]["location"]["uri"].as_str().unwrap().ends_with("posts_table.cfc"));

    let uri = editor.uri(POSTS);
    let mut actions = |only: &str| {
        let context = json!({ "diagnostics": [], "only": [only] });
        editor.request(
            "textDocument/codeAction",
            json!({ "textDocument": { "uri": uri }, "range": range, "context": context }),
        )
    };
    let (quick, all) = (actions("quickfix"), actions("source.fixAll"));
    assert_eq!(quick[0]["edit"]["changes"][&uri], json!([{ "range": range, "newText": "title" }]));
    assert_eq!(quick[1]["command"]["arguments"][0]["attributes"], json!(["titel:string"]));
    assert_eq!(all[0]["edit"]["changes"][&uri], json!([{ "range": diagnostics[2]["range"], "newText": "ASC" }]));
    let preferred = quick.as_array().unwrap().iter().filter(|action| action["isPreferred"] == true);
    assert_eq!(preferred.map(|action| &action["title"]).collect::<Vec<_>>(), ["Write `ASC`"]);

    editor.change(POSTS, json!({ "text": &saved[..saved.find("order=").unwrap()] }));
    shown(&mut editor, POSTS, &["unreadable-code"]);
}

#[apply(test!)]
fn open_files_follow_the_routes_the_migrations_and_the_settings() {
    let (sandbox, routes) = (Sandbox::blog(), "config/routes.cfm");
    let migration = "app/migrator/migrations/20260101120000_create_posts_table.cfc";
    let mut editor = Editor::start(&sandbox);
    [SHOW, routes, migration].iter().for_each(|path| editor.open(path, &sandbox.read(path)));
    editor.change(routes, json!({ "text": sandbox.read(routes).replace("index,show", "show") }));
    shown(&mut editor, SHOW, &["unknown-route"]);
    editor.change(migration, json!({ "text": sandbox.read(migration).replace("\"body\"", "\"story\"") }));
    shown(&mut editor, SHOW, &["unknown-property", "unknown-route"]);

    sandbox.write("wheels-lsp.toml", "[rules]\nunknown-route = \"off\"\n");
    let changes = json!([{ "uri": editor.uri("wheels-lsp.toml"), "type": 1 }]);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    shown(&mut editor, SHOW, &["unknown-property"]);
}
