//! `serve`, with a real browser and with plain HTTP.

use std::{
    io::{BufRead, BufReader},
    net::{TcpListener, TcpStream},
    process::Stdio,
};

use super::*;
use crate::{
    harm::h2::use_h2,
    support::{BINARY, Run, checkout, http::get, node, program, wait_until},
};

/// Returns its host and port.
fn start(app: &Sandbox) -> String {
    app.json(&["serve", "--detach", "--port=0"], 0)["url"].as_str().unwrap().replace("http://", "")
}

fn engine_ports(app: &Sandbox) -> Vec<u16> {
    column(&app.json(&["engine", "status"], 0)["engines"], "port")
        .iter()
        .map(|port| port.as_u64().unwrap() as u16)
        .collect()
}

#[apply(test!)]
fn a_browser_sees_each_edit_and_migration_by_itself() {
    let (node, chromium, app) = (node(), program("chromium"), Sandbox::blog_on_wheels());
    app.json(&["migrate"], 0);
    let script = checkout().join("tests/clients/serve.mjs");
    Run::of(app.inside(node).arg(script).arg(format!("http://{}", start(&app))).arg(chromium).arg(BINARY)).expect(0);
}

#[apply(test!)]
fn it_serves_files_and_pages_and_nothing_private() {
    let app = Sandbox::blog_on_wheels();
    use_h2(&app, "");
    app.write("public/css/site.css", "p {}");
    app.write(".env", "WHEELS_RELOAD_PASSWORD=open-sesame");
    app.write("config/development/settings.cfm", "<cfset set(reloadPassword='open-sesame')>");
    let address = start(&app);
    assert_eq!(app.json(&["serve", "status"], 0)["url"], format!("http://{address}"));
    assert!(get(&address, "/css/site.css", "").contains("text/css"));
    assert!(get(&address, "/posts", "").contains("Posts.cfc:4"));

    // One process at a time can have this database.
    add_posts(&app);
    assert!(get(&address, "/posts", "").contains("Post 4"));
    app.json(&["test"], 0);
    get(&address, "/?reload=true&password=open-sesame", "");
    assert!(get(&address, "/posts/2", "").contains("Post 2"));

    for path in ["/Application.cfc", "/../.env", "/%2e%2e/.env", "/wheelslsp/Job.cfc", "/wheelslsp/../launch.json"] {
        let response = get(&address, path, "");
        assert!(!response.starts_with("HTTP/1.1 200") && !response.contains("open-sesame"), "{path}: {response}");
    }
    assert!(get(&address, "/", "Host: example.com\r\n").starts_with("HTTP/1.1 403"));
    let launches = std::fs::read_dir(app.home().join("engine/servers")).unwrap().flatten();
    let launch =
        launches.map(|folder| folder.path()).find(|folder| folder.to_string_lossy().ends_with("-serve")).unwrap();
    let launch: Value = serde_json::from_slice(&std::fs::read(launch.join("launch.json")).unwrap()).unwrap();
    let with_token = get(&address, "/posts", &format!("X-Wheels-Lsp-Token: {}\r\n", launch["token"].as_str().unwrap()));
    assert!(with_token.contains("Post 4"), "{with_token}");

    assert_eq!(app.json(&["stop"], 0)["running"], false);
    assert!(TcpStream::connect(&address).is_err() && !engine_ports(&app).iter().any(|port| launch["port"] == *port));
}

#[apply(test!)]
fn a_port_in_use_is_named() {
    let (app, taken) = (Sandbox::blog_on_wheels(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    for command in ["serve", "start"] {
        let refused = app.json(&[command, "--port", &port], 2);
        assert_eq!(refused["summary"], format!("Port {port} is in use by another program."));
    }
    assert_eq!(app.json(&["serve", "status"], 0)["running"], false);
}

#[cfg(unix)]
#[apply(test!)]
fn no_engine_outlives_a_server_in_the_foreground() {
    let app = Sandbox::blog_on_wheels();
    for signal in ["-INT", "-KILL"] {
        let mut server = app.command(&["serve", "--port=0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(server.stdout.take().unwrap()).lines();
        assert!(said.next().unwrap().unwrap().starts_with("Serving the app at http://127.0.0.1:"));
        let port = engine_ports(&app)[0];
        Run::of(app.inside("kill").args([signal, &server.id().to_string()])).expect(0);
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_err());
        assert_eq!(server.wait().unwrap().success(), signal == "-INT");
        assert_eq!(app.json(&["serve", "status"], 0)["running"], false);
    }
}
