//! The story of a request, named sessions, and `logs`.

use super::*;
use crate::mcp::official_client;

const ACCOUNTS: &[&str] = &[
    "function config() { super.config(); protectsFromForgery(); filters(through='requireUser', only='mine'); }",
    "function signIn() { session.user = {name: params.name, post: model('Post').findByKey(1)}; cookie.theme = 'dark';",
    "writeLog(text='In with #params.password#', type='information'); redirectTo(action='mine', success='Welcome'); }",
    "function mine() { for (var row in model('Post').findAll()) model('Post').findByKey(row.id);",
    "renderText('<p>#session.user.name#</p><b>#session.user.post.title#</b><i>#cookie.theme#</i>'); }",
    "function signOut() { sessionInvalidate(); model('Post').deleteByKey(4); renderText(cgi.http_x_mood); }",
    "function again() { redirectTo(action='again'); }",
    "private function requireUser() { if (!structKeyExists(session, 'user')) redirectTo(route='root'); }",
];

#[apply(test!)]
fn a_session_lasts_across_commands_edits_and_engines() {
    let app = blog_with_posts();
    app.replace("config/routes.cfm", ".wildcard()", ".wildcard(methods='get,post')");
    controller(&app, ACCOUNTS);
    let mine = |session: &str| app.json(&["request", "GET", "/trial/mine", "--text", "--session", session], 0);
    assert_eq!((&mine("a")["haltedBy"], &mine("a")["status"]), (&json!("requireUser"), &json!(302)));

    let sign_in =
        ["request", "POST", "/trial/signIn", "name=Al", "password=hunter22", "--session=a", "--follow", "--yes"];
    let story = app.json(&[&sign_in[..], &["--select=b"]].concat(), 0);
    assert_eq!((&story["body"], &story["flash"]), (&json!("<b>Post 1</b>"), &json!({"success": "Welcome"})));
    assert_eq!(story["redirects"], json!([{"status": 303, "from": "/trial/signIn", "to": "/trial/mine"}]));
    assert_eq!(column(&story["logs"], "message"), ["In with ***"]);
    assert_eq!(
        (column(&story["queries"], "count"), column(&story["queries"], "line")),
        (vec![json!(1), json!(1), json!(4)], vec![json!(3), json!(5), json!(5)])
    );
    assert_eq!(
        (&story["queries"][0]["params"], &story["haltedBy"], &story["wrote"]),
        (&json!([1]), &Value::Null, &json!(false))
    );

    app.replace("app/models/Post.cfc", "function config", "function added() {}\nfunction config");
    app.json(&["engine", "stop"], 0);
    assert_eq!(mine("a")["body"], "Al\nPost 1dark");
    assert_eq!(mine("b")["haltedBy"], "requireUser");
    let spec = "it('is out', () => { expect(session).notToHaveKey('user'); expect(visit('/trial/mine').statusCode()).toBe(302); });";
    app.write(
        "tests/specs/OutSpec.cfc",
        format!("component extends='wheels.WheelsTest' {{ function run() {{ describe('a', () => {{ {spec} }}); }} }}"),
    );
    app.json(&["test", "OutSpec"], 0);

    let out = app.json(&["request", "GET", "/trial/signOut", "--session=a", "--header", "X-Mood: fine", "--text"], 0);
    assert_eq!((&out["body"], &out["wrote"]), (&json!("fine"), &json!(true)));
    assert_eq!(mine("a")["haltedBy"], "requireUser");
    assert!(
        app.json(&["request", "GET", "/trial/again", "--follow"], 1)["summary"]
            .as_str()
            .unwrap()
            .contains("do not end")
    );
}

#[apply(test!)]
fn logs_are_the_apps_and_the_engines_without_secrets() {
    let app = Sandbox::blog_on_wheels();
    app.write(".env", "API_TOKEN=t0ps3cr3t-value");
    app.write("logs/own.log", "2020-01-02 03:04:05 ERROR mine password=hunter22\n");
    value_of(
        &app,
        "writeLog(file='audit', type='error', text='mine, with t0ps3cr3t-value'); systemOutput('mine too', true)",
    );
    let entries = &app.json(&["logs", "--grep=MINE"], 0)["entries"];
    assert_eq!(column(entries, "log"), ["own", "audit", "engine"]);
    assert_eq!(
        column(entries, "message"),
        ["2020-01-02 03:04:05 ERROR mine password=***", "mine, with ***", "mine too"]
    );
    assert_eq!(column(&app.json(&["logs", "--grep=mine", "--tail=1"], 0)["entries"], "log"), ["engine"]);
    assert_eq!(app.json(&["logs", "--grep=hunter"], 0)["entries"], json!([]));
}

#[apply(test!)]
fn bad_options_are_refused_before_anything_runs() {
    let app = Sandbox::blog();
    for option in ["--select=p >>", "--header=no colon", "--header=Host: example.com", "--header=X-Wheels-Lsp-Job: 1"] {
        assert_eq!(app.json(&["request", "GET", "/", option], 2)["error"]["code"], "bad_input", "{option}");
    }
    assert_eq!(app.json(&["crawl", "--session=../x"], 2)["error"]["code"], "bad_input");
}

#[apply(test!)]
fn an_agent_signs_in_to_the_starter_app_and_mends_a_query_in_a_loop() {
    let app = Sandbox::starter_app();
    app.json(&["install"], 0);
    app.json(&["migrate"], 0);
    const VIEW: &str = "app/views/admin/users/index.cfm";
    let (joined, per_row) = ("#e(name)#", "#e(model('User').findByKey(users.id).role().name)#");
    app.replace(VIEW, joined, per_row);
    let request = |arguments: Value| json!({ "name": "request", "arguments": arguments });
    let form = json!({ "auth": { "email": "admin@domain.com", "password": "Password123!" } });
    let sign_in =
        request(json!({ "method": "POST", "url": "/authenticate", "form": form, "session": "admin", "yes": true }));
    let users = request(
        json!({ "method": "GET", "url": "/admin/users", "session": "admin", "select": "tbody tr", "text": true }),
    );

    let seen = official_client(&app, "modern", &json!([sign_in, users]));
    let slow = &seen["results"][1]["structuredContent"];
    let repeated =
        slow["queries"].as_array().unwrap().iter().find(|query| query["count"] == 4).expect("one runs for each user");
    assert_eq!(repeated["path"], VIEW);
    assert!(app.read(VIEW).lines().nth(repeated["line"].as_u64().unwrap() as usize - 1).unwrap().contains(per_row));
    assert!(!seen["results"].to_string().contains("Password123!"));

    app.replace(VIEW, per_row, joined);
    let seen = official_client(&app, "modern", &json!([users]));
    let mended = &seen["results"][0]["structuredContent"];
    assert_eq!(mended["body"], slow["body"]);
    assert!(mended["queryCount"].as_u64().unwrap() + 4 <= slow["queryCount"].as_u64().unwrap(), "{mended}");
}
