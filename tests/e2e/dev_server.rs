//! The dev server back end, against real Lucee servers with nothing of ours in them.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::mpsc,
    thread,
};

use serde_json::{Value, json};

use crate::{
    data::{SEEDS, add_echo, check_requests, posts},
    support::{Run, Sandbox, dev_server::DevServer},
};

const POSTS: &str = "20260101120000";
const NEXT: &str = "20260303000000";

fn on_server(app: &Sandbox, line: &str, exit: i32) -> Value {
    app.json(&line.split(' ').collect::<Vec<_>>(), exit)
}

fn says(value: &Value, text: &str) -> bool {
    value.to_string().contains(text)
}

fn migrates_and_seeds(app: &Sandbox) {
    let path = format!("app/migrator/migrations/{NEXT}_tags.cfc");
    let tags = "component extends='wheels.migrator.Migration' {
        function up() { execute('NOT SQL'); } function down() { dropTable('tags'); } }";
    app.write(&path, tags);
    // The bridge itself calls this a success.
    let failed = on_server(app, "migrate", 1);
    assert_eq!((&failed["migrated"], &failed["problems"][0]["path"]), (&json!([POSTS]), &json!(path)));
    assert!(says(&failed["warnings"], "wheels-lsp reload"), "{failed}");
    app.replace(&path, "NOT SQL", "CREATE TABLE tags (id INT)");
    assert_eq!(on_server(app, "migrate up", 0)["version"], NEXT);
    on_server(app, "migrate down", 2);
    assert_eq!(on_server(app, "migrate redo --yes", 0)["migrated"], json!([NEXT]));
    assert_eq!(on_server(app, "migrate down --yes", 0)["reverted"], json!([NEXT]));
    assert_eq!(on_server(app, "db status", 0)["pending"], json!([NEXT]));
    on_server(app, "migrate rename-system-tables", 0);

    on_server(app, "seed", 2);
    app.write("app/db/seeds.cfm", SEEDS);
    assert_eq!(on_server(app, "seed", 0)["created"], 1);
    assert_eq!(on_server(app, "seed --generate", 0)["created"], 10);
    assert_eq!(posts(app), 11);
    let reset = on_server(app, "db reset --drop --force", 0);
    assert_eq!((&reset["reverted"], &reset["migrated"]), (&json!([POSTS]), &json!([POSTS, NEXT])));
    assert_eq!(posts(app), 1);
}

fn runs_specs(app: &Sandbox) {
    let spec = "component extends='wheels.WheelsTest' { function run() { describe('rows', () => {
        it('writes', () => { model('Post').create(title='from a spec'); });
        it('fails', () => {
            expect(1).toBe(2);
        });
        xit('waits', () => {});
    }); } }";
    app.write("tests/specs/RowsSpec.cfc", spec);
    let report = on_server(app, "test Rows", 1);
    assert_eq!([&report["passed"], &report["failed"], &report["skipped"]], [1, 1, 1], "{report}");
    assert_eq!((&report["migrated"], &report["problems"][0]["line"]), (&json!([POSTS, NEXT]), &json!(4)));
    assert_eq!(on_server(app, "test tests/specs/RowsSpec.cfc:2", 0)["specs"][0]["declaredLine"], 2);
    assert_eq!(posts(app), 1);
    on_server(app, "test models --base-path=/", 0);
    on_server(app, "test Rows --no-test-db", 2);
    on_server(app, "test Rows --no-test-db --yes", 1);
    assert_eq!(posts(app), 2);

    // Wheels' runner would go ahead on the development database.
    app.replace("config/app.cfm", "blog_test", "blog_spare");
    on_server(app, "reload", 0);
    assert_eq!(on_server(app, "test Rows", 3)["error"]["code"], "no_database");
    assert_eq!(posts(app), 2);
}

fn reloads(app: &Sandbox) {
    app.replace("config/routes.cfm", "mapper()", "mapper().get(name='hello', to='echo##count')");
    on_server(app, "request GET /hello", 1);
    assert!(says(&on_server(app, "reload --password=wrong", 1), "did not restart"));
    on_server(app, "reload", 0);
    on_server(app, "request GET /hello", 0);

    let routes = app.read("config/routes.cfm");
    app.replace("config/routes.cfm", "mapper()", "mapper(");
    for _ in 0..2 {
        assert!(!says(&on_server(app, "reload", 1), "sesame"));
    }
    app.write("config/routes.cfm", routes);
    on_server(app, "reload", 0);
}

#[apply(test!)]
fn every_command_works_on_the_apps_own_server() {
    let app = Sandbox::blog_on_wheels();
    add_echo(&app);
    // As in the official templates, the app's folders are found from the page that was asked for.
    app.replace("public/Application.cfc", "this.projectDir & folder", "ExpandPath('../' & folder)");
    let server = DevServer::start(&app);
    app.use_port(server.port);
    app.write("wheels-lsp.toml", "backend = \"server\"\n");

    migrates_and_seeds(&app);
    check_requests(&app);
    runs_specs(&app);
    reloads(&app);
    assert_eq!(app.root.join("public").read_dir().unwrap().count(), 2, "a file was left in the web root");
    assert_eq!(app.json(&["engine", "status"], 0)["engines"], json!([]), "the private engine was not used");

    // Another app, with the same password, names this server's port.
    let other = Sandbox::blog();
    add_echo(&other);
    other.use_port(server.port);
    for line in ["reload", "migrate down --yes --backend=server"] {
        assert_eq!(on_server(&other, line, 3)["error"]["code"], "no_server");
    }

    // Even without Java, the server is used only when it is chosen.
    app.write("wheels-lsp.toml", "");
    let without_java = |line: &[&str]| Run::of(app.command(line).arg("--json").env("PATH", "").env_remove("JAVA_HOME"));
    app.json(&["engine", "stop"], 0);
    for line in [&["migrate"][..], &["test"], &["seed", "--generate"]] {
        assert_eq!(without_java(line).expect(3).json()["error"]["code"], "no_java");
    }
    let report = without_java(&["db", "version", "--backend=server"]).expect(0).json();
    assert_eq!((&report["version"], &report["database"]["name"]), (&json!(NEXT), &json!("db/development.sqlite")));

    let drop_posts = "component extends='wheels.migrator.Migration' { function up() { dropTable('posts'); } }";
    app.write("app/migrator/migrations/20270101000000_drop.cfc", drop_posts);
    assert_eq!(on_server(&app, "migrate --backend=server", 2)["losses"], json!(["posts"]));
    std::fs::remove_file(app.root.join("app/migrator/migrations/20270101000000_drop.cfc")).unwrap();

    let private = on_server(&app, "migrate down --yes", 0);
    assert!(says(&private["warnings"], "wheels-lsp reload"), "{private}");
    drop(server);
    assert_eq!(on_server(&app, "migrate", 0)["warnings"], Value::Null);
    assert_eq!(on_server(&app, "reload", 3)["error"]["code"], "no_server");
}

/// Answers everything as a willing bridge would, and passes on the head of each request.
fn eager_server() -> (u16, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, (sender, heads)) = (listener.local_addr().unwrap().port(), mpsc::channel());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let head = lines.collect::<Vec<_>>().join("\n");
            let body = json!({"success": true, "echo": head}).to_string();
            _ = sender.send(head);
            _ = write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len());
        }
    });
    (port, heads)
}

#[apply(test!)]
fn a_server_without_proof_gets_no_password() {
    let (app, (port, heads)) = (Sandbox::blog(), eager_server());
    add_echo(&app);
    app.use_port(port);
    app.write("wheels-lsp.toml", "backend = 'server'");
    let before = app.files();
    for line in ["reload", "migrate", "seed --generate", "db reset --force", "test", "request POST /posts --yes"] {
        assert_eq!(on_server(&app, line, 3)["error"]["code"], "no_server", "{line}");
    }
    assert!(app.files() == before);

    app.write("wheels-lsp.toml", format!("server-url = 'http://localhost:{port}/shop'"));
    on_server(&app, "reload", 3);
    let heads: Vec<_> = heads.try_iter().filter(|head| !head.is_empty()).collect();
    assert_eq!(heads.len(), 7);
    assert!(heads[6].starts_with("GET /shop/files/wheels-lsp-"), "{heads:?}");
    assert!(heads.iter().all(|head| head.starts_with("GET ") && !head.contains("sesame")), "{heads:?}");

    app.write("config/environment.cfm", "<cfset set(environment='production')>");
    assert_eq!(on_server(&app, "reload", 2)["error"]["code"], "needs_consent");
}

#[apply(test!)]
fn test_flags_that_cannot_be_honoured_are_refused_with_the_reason() {
    let app = Sandbox::blog();
    assert!(says(&on_server(&app, "test --core", 2), "framework's own suite"));
    assert!(says(&on_server(&app, "test --base-path=/a --backend=private", 2), "subpath"));
    assert_eq!(on_server(&app, "test --no-test-db", 2)["error"]["code"], "needs_consent");
}
