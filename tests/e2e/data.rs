//! `seed`, `db` and `request` on real Wheels and the private engine.

use serde_json::{Value, json};

use crate::support::{
    Sandbox,
    agent::Agent,
    postgres::{PASSWORD, Postgres},
};

pub const SEEDS: &str = "<cfscript>
seedOnce(modelName='Post', uniqueProperties='title', properties={title: 'First'});
</cfscript>";

/// Adds `/echo/...`: actions that show their input, throw on line 4, and redirect.
pub fn add_echo(app: &Sandbox) {
    let controller = "component extends='Controller' {
        function say() { renderText(SerializeJSON({'method': request.cgi.request_method, 'post': params.post ?: {}})); }
        function count() { renderText(model('Post').count()); }
        function fail() { return missingVariable; }
        function away() { redirectTo(route='posts'); }
        function long() { renderText(RepeatString('é', 100000)); }
        function tell() { renderText(env('WHEELS_RELOAD_PASSWORD')); }
    }";
    app.write("app/controllers/Echo.cfc", controller);
    app.replace("config/routes.cfm", ".wildcard()", ".wildcard(methods='get,post,put,patch,delete')");
    app.write(".env", "WHEELS_RELOAD_PASSWORD=\"open sesame&co\"\n");
}

/// What `request` does on either back end. The app has [`add_echo`] and is migrated.
pub fn check_requests(app: &Sandbox) {
    let request = |arguments: &[&str], exit| app.json(&[&["request"], arguments].concat(), exit);
    let page = request(&["get", "/posts"], 0);
    assert_eq!((&page["status"], &page["exception"]), (&json!(200), &Value::Null));
    assert!(page["headers"]["content-type"].as_str().unwrap().starts_with("text/html"), "{page}");
    assert_eq!(request(&["HEAD", "/"], 0)["body"], "");
    let moved = request(&["GET", "/echo/away"], 0);
    assert!(moved["status"] == 302 && moved["headers"]["location"].as_str().unwrap().ends_with("/posts"), "{moved}");

    assert_eq!(request(&["POST", "/echo/say"], 2)["error"]["code"], "needs_consent");
    let title = "<b>\"a&b=c\"</b> é#";
    let (field, body) = (format!("post[title]={title}"), json!({"post": {"title": title}}).to_string());
    for method in ["POST", "PUT", "PATCH", "DELETE"] {
        for input in [["--form", &field], ["--body", &body]] {
            let report = request(&[method, "/echo/say?x=1", "--yes", input[0], input[1]], 0);
            let echo: Value = serde_json::from_str(report["body"].as_str().unwrap()).unwrap();
            assert_eq!(echo, json!({"method": method, "post": {"title": title}}), "{input:?}");
        }
    }
    for key in ["form", "body"] {
        let arguments = json!({"method": "POST", "url": "/echo/say", "yes": true, key: {"post": {"title": title}}});
        let report = Agent::start(app).call("request", arguments)["structuredContent"].clone();
        let echo: Value = serde_json::from_str(report["body"].as_str().unwrap()).unwrap();
        assert_eq!(echo["post"]["title"], title, "{key}");
    }

    for input in [&["GET"][..], &["POST", "--yes"], &["POST", "--yes", "--body={}"]] {
        let failed = request(&[&input[..1], &["/echo/fail"], &input[1..]].concat(), 1);
        let thrown = &failed["exception"];
        assert_eq!(
            (&failed["status"], &failed["body"], &thrown["path"], &thrown["line"]),
            (&json!(500), &json!(""), &json!("app/controllers/Echo.cfc"), &json!(4)),
            "{failed}"
        );
        assert!(thrown["message"].as_str().unwrap().to_lowercase().contains("missingvariable"), "{failed}");
    }
    let lost = request(&["GET", "/no/such/page/here"], 1);
    assert_eq!(
        (&lost["status"], &lost["exception"]["type"], &lost["exception"]["path"]),
        (&json!(404), &json!("Wheels.RouteNotFound"), &Value::Null),
        "{lost}"
    );
    let long = request(&["GET", "/echo/long"], 0);
    assert!(long["bodyTruncated"] == true && long["body"].as_str().unwrap().len() <= 64 << 10);
    assert_eq!(request(&["GET", "/echo/tell"], 0)["body"].as_str().unwrap().trim(), "***");
}

pub fn posts(app: &Sandbox) -> u32 {
    app.json(&["request", "GET", "/echo/count"], 0)["body"].as_str().unwrap().trim().parse().unwrap()
}

fn seeds_and_resets(app: &Sandbox) {
    let comments = "component extends='wheels.migrator.Migration' {
        function up() {
            var t = createTable(name='comments');
            t.integer(columnNames='postid', allowNull=false);
            t.string(columnNames='state,email', allowNull=false);
            t.string(columnNames='code', limit=3);
            t.decimal(columnNames='score', precision=6, scale=2);
            t.boolean(columnNames='shown');
            t.date(columnNames='day');
            t.timestamps();
            t.create();
            execute('CREATE TABLE links (postid INT REFERENCES posts(id))');
            execute('CREATE VIEW titles AS SELECT title FROM posts');
        }
    }";
    app.write("app/migrator/migrations/20260202000000_comments.cfc", comments);
    let model = "component extends='Model' { function config() {
        belongsTo('post'); enum(property='state', values='new,spam'); validatesFormatOf(property='email', type='email');
    } }";
    app.write("app/models/Comment.cfc", model);
    app.write("app/models/Search.cfc", "component extends='Model' { function config() { table(false); } }");
    add_echo(app);

    assert_eq!(app.json(&["db", "status", "--pending"], 0)["migrations"].as_array().unwrap().len(), 2);
    assert_eq!(app.json(&["db", "reset"], 2)["error"]["code"], "needs_consent");
    assert_eq!(app.json(&["db", "version"], 0)["version"], "0");
    let reset = app.json(&["db", "reset", "--force"], 0);
    assert_eq!((&reset["version"], &reset["seeded"]), (&json!("20260202000000"), &Value::Null));
    assert_eq!(app.json(&["db", "status", "--pending"], 0)["migrations"], json!([]));
    app.run(&["seed"]).expect(2);
    assert_eq!(posts(app), 0);

    // Whatever goes wrong in the second file, the first one's row goes too.
    app.write("app/db/seeds.cfm", SEEDS);
    let invalid = "seedOnce(modelName='Post', uniqueProperties='body', properties={body: 'untitled'});";
    for broken in [invalid, "x = = 1;", "throw('stop');"] {
        app.write("app/db/seeds/development.cfm", format!("<cfscript>\n{broken}\n</cfscript>"));
        let problem = &app.json(&["seed"], 1)["problems"][0];
        assert_eq!((&problem["path"], &problem["line"]), (&json!("app/db/seeds/development.cfm"), &json!(2)));
        assert_eq!(posts(app), 0);
    }
    app.write("app/db/seeds/development.cfm", SEEDS.replace("First", "Second"));
    assert_eq!(app.json(&["seed", "--environment=staging"], 0)["files"], json!(["app/db/seeds.cfm"]));
    assert_eq!(app.json(&["seed"], 0)["models"], json!([{"model": "Post", "created": 1, "skipped": 1}]));
    app.run(&["seed", "--environment=../seeds"]).expect(2);

    let invented = app.json(&["seed", "--generate"], 0);
    assert_eq!((&invented["created"], &invented["models"][0]["model"]), (&json!(20), &json!("Post")));
    app.replace("app/models/Comment.cfc", "type='email'", "type='creditcard'");
    assert!(app.json(&["seed", "mode=generate"], 1)["summary"].as_str().unwrap().contains("made-up Comment"));
    assert_eq!(app.json(&["db", "reset", "--force"], 0)["dropped"], json!([]));
    let question = app.json(&["db", "reset", "--drop"], 2);
    assert!(question["summary"].as_str().unwrap().contains("comments, links, posts, titles"), "{question}");
    assert_eq!(posts(app), 12);
    assert_eq!(app.json(&["db", "reset", "--drop", "--force"], 0)["seeded"]["created"], 2);
    assert_eq!(posts(app), 2);
    app.run(&["db", "reset", "--drop", "--force", "--skip-seed"]).expect(0);
    assert_eq!(posts(app), 0);
}

#[apply(test!)]
fn on_sqlite() {
    let app = Sandbox::blog_on_wheels();
    seeds_and_resets(&app);
    check_requests(&app);

    app.run(&["test", "models", "--db=sqlite"]).expect(0);
    assert!(app.run(&["test", "models", "--db=postgres"]).expect(2).stderr.contains("on SQLite"));
    app.replace(
        "tests/specs/models/PostSpec.cfc",
        "function run() {",
        "function run() { model('Post').create(title='x');",
    );
    app.run(&["test", "models", "--no-test-db", "--yes"]).expect(0);
    assert_eq!(posts(&app), 1);

    app.replace("config/settings.cfm", "</cfscript>", "set(csrfStore='cookie');</cfscript>");
    app.run(&["request", "POST", "/echo/say", "--yes"]).expect(0);
    app.write("app/events/onrequeststart.cfm", "<cflocation url='/login' addToken='false'>");
    assert_eq!(app.json(&["request", "GET", "/"], 0)["status"], 302);
    app.write("config/routes.cfm", "<cfscript>\nmapper(.end();</cfscript>");
    assert_eq!(app.json(&["request", "GET", "/"], 1)["problems"][0]["path"], "config/routes.cfm");
}

#[apply(test!)]
fn on_postgresql() {
    let app = Sandbox::blog_on_wheels();
    let postgres = Postgres::start(&["blog"]);
    postgres.serve_blog(&app);
    postgres.query("blog", "CREATE SCHEMA other; CREATE TABLE other.kept (id INT)");
    seeds_and_resets(&app);
    assert_eq!(postgres.query("blog", "SELECT count(*) FROM other.kept"), "0");

    app.replace("app/controllers/Echo.cfc", "env('WHEELS_RELOAD_PASSWORD')", &format!("'{PASSWORD}'"));
    assert!(!app.run(&["request", "GET", "/echo/tell"]).expect(0).stdout.contains(PASSWORD));
}

#[apply(test!)]
fn a_malformed_request_is_refused_before_anything_starts() {
    let app = Sandbox::blog();
    for arguments in [
        &["FETCH", "/"][..],
        &["GET", "https://example.com/"],
        &["GET", "/", "a=1"],
        &["POST", "/", "--body={"],
        &["POST", "/", "--form=a"],
        &["POST", "/", "--form=a=1", "--body={}"],
    ] {
        assert_eq!(app.json(&[&["request", "--yes"], arguments].concat(), 2)["error"]["code"], "bad_input");
    }
}
