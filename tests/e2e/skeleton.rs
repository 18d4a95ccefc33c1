//! What a new app's `public/Application.cfc` does, on real Wheels. The sample app has the same file.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{Run, Sandbox, dev_server::DevServer, http::get};

/// The class file of `public class NAME {}`, without a constructor.
fn empty_class(name: &str) -> Vec<u8> {
    let mut bytes = vec![0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 52, 0, 5];
    for (index, name) in [(1, name), (3, "java/lang/Object")] {
        bytes.extend([1, 0, name.len() as u8]);
        bytes.extend(name.bytes());
        bytes.extend([7, 0, index]);
    }
    bytes.extend([0, 0x21, 0, 2, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0]);
    bytes
}

fn jar_with(class: &str) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(format!("{class}.class"), SimpleFileOptions::default()).unwrap();
    writer.write_all(&empty_class(class)).unwrap();
    writer.finish().unwrap().into_inner()
}

fn value_of(app: &Sandbox, code: &str) -> Value {
    Run::of(app.command(&["eval", code, "--json"]).env("FROM_SHELL", "shell")).expect(0).json()["value"].take()
}

#[apply(test!)]
fn it_loads_java_classes_and_env_files() {
    let app = Sandbox::blog_on_wheels();
    app.write("plugins/Stamp/Stamp.cfc", "component { function init() { this.version = '4.0'; return this; } }");
    app.write("plugins/Stamp/lib/stamp.jar", jar_with("demo/InJar"));
    app.write("plugins/Stamp/classes/Loose.class", empty_class("Loose"));
    app.write("vendor/wheels/resources/java/bundled.jar", jar_with("demo/Bundled"));
    let load = "['demo.InJar', 'Loose', 'demo.Bundled'].map((name) => isObject(createObject('java', name)))";
    assert_eq!(value_of(&app, load), json!([true, true, true]));

    let lines = [
        "\u{feff}WHEELS_ENV=testing",
        "# NOTE=1",
        "export ADDRESS = \"${SITE}/${FROM_SHELL}/${UNSET}?a=b\"",
        "SITE=base",
        "LOOP=${LOOP}x",
        "FLAG=TRUE",
        "PORT=81",
        "PIN=007",
        "RATE=1.0",
    ];
    app.write(".env", lines.join("\r\n"));
    app.write(".env.testing", r#"{"SITE": "${PORT}.test"}"#);
    let expected = json!({
        "wheels_env": "testing", "address": "81.test/shell/${UNSET}?a=b", "site": "81.test", "loop": "${LOOP}x",
        "flag": true, "port": 81, "pin": "007", "rate": "1.0",
    });
    assert_eq!(value_of(&app, "application.env"), expected);
}

#[apply(test!)]
fn on_a_server_it_runs_every_event_and_guards_reloading() {
    let app = Sandbox::blog_on_wheels();
    app.write(".env", "WHEELS_RELOAD_PASSWORD=Sesame");
    let actions = "function state() { renderText('<#application.applicationName#|#get('environment')#>'); }
        function quit() { abort; }";
    app.write("app/controllers/Trial.cfc", format!("component extends='Controller' {{ {actions} }}"));
    for event in ["onabort", "onapplicationend"] {
        let note = app.root.join(event).display().to_string();
        app.write(&format!("app/events/{event}.cfm"), format!("<cfset fileWrite('{note}', '')>"));
    }
    // Wheels has this file since 4.0.6.
    app.write("vendor/wheels/events/testcontext.cfm", "<cfif url.keyExists('apart')><cfset this.name &= '2'></cfif>");
    let server = DevServer::start(&app);
    let address = format!("127.0.0.1:{}", server.port);
    let page = |query: &str, headers: &str| get(&address, &format!("/trial/state?{query}"), headers);
    let redirect = |response: String| {
        let location = response.lines().find_map(|line| line.strip_prefix("location: "));
        location.or(response.lines().find_map(|line| line.strip_prefix("Location: "))).map(String::from)
    };

    let first = page("", "");
    assert!(first.contains("<blog|development>") && first.contains("HttpOnly") && !first.contains("Secure"), "{first}");
    assert!(page("", "X-Forwarded-Proto: https\r\n").contains("Secure"));
    assert!(page("apart", "").contains("<blog2|development>"));
    assert!(get(&address, "/", "").contains("wheels-debugbar"));
    get(&address, "/trial/quit", "");
    assert!(app.root.join("onabort").exists() && !app.root.join("onapplicationend").exists());

    assert_eq!(redirect(page("reload=true", "")), None);
    assert_eq!(redirect(page("a=1&reload=true", "X-Wheels-Reload-Password: Sesame\r\n")).unwrap(), "/trial/state?a=1");
    assert!(app.root.join("onapplicationend").exists());

    let switch = redirect(page("reload=testing&password=Sesame", "")).unwrap();
    get(&address, &switch, "");
    assert!(page("", "").contains("<blog|testing>"));
    // Wheels allows no switch away from there, so this only restarts the app.
    assert_eq!(redirect(page("reload=maintenance&password=Sesame", "")).unwrap(), "/trial/state");

    for _ in 0..5 {
        assert_eq!(redirect(page("reload=true&password=sesame", "")), None);
    }
    assert_eq!(redirect(page("reload=true&password=Sesame", "")), None);
}
