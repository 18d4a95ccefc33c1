//! Real Lucee with no app and no Wheels.

use std::cell::Cell;
use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use engine::{Error, Job, Scope, Session, Settings, Watch, compile, running_engines};

/// Says that it started, then does as it is told.
#[derive(serde::Serialize)]
struct Misbehave {
    how: &'static str,
}

impl Job for Misbehave {
    const SOURCE: &'static str = r#"component {
        function perform(job, input) {
            job.emit({"text": "é ☃"});
            job.keepSecret("hunter2-hunter2");
            if (input.how == "throw") throw(message = "no hunter2-hunter2 at jdbc:x://u:pw@h/d?password=pw&a=1");
            if (input.how == "abort") abort;
            while (true) sleep(10);
        }
    }"#;
    type Event = serde_json::Value;
    type Output = ();

    fn scope(&self) -> Scope {
        Scope::Plain
    }
}

/// One test, because each engine costs seconds to start. It exits by itself once its folder is gone.
#[test]
fn compiles_files_and_survives_what_a_job_does() {
    if let Err(error) = engine::find_java() {
        return eprintln!("SKIPPED: {error}");
    }
    let home = tempfile::Builder::new().prefix("an engine's & home é ").tempdir().unwrap();
    let sources = [
        ("Good.cfc", "component extends=\"not.Here\" {\n function f() { return missing(); }\n}"),
        ("Bad.cfc", "component {\n\n function f() { return 1 +; }\n}"),
        ("good.cfm", "<cfoutput>#h(x)#</cfoutput><cfthrow message=\"never run\">"),
        ("bad.cfm", "<p>\n<cfset x = (1 + >"),
    ];
    let files = sources.map(|(name, text)| {
        fs::write(home.path().join(name), text).unwrap();
        home.path().join(name)
    });
    let errors = compile(home.path(), &files).unwrap();
    let places: Vec<_> = errors.iter().map(|error| (&error.path, error.line)).collect();
    assert_eq!(places, [(&files[1], 3), (&files[3], 2)], "{errors:?}");

    let [running] = &running_engines(home.path())[..] else { panic!("expected one engine") };
    for path in ["/", "/lucee/admin/server.cfm", "/wheelslsp/Job.cfc?method=start"] {
        let mut stream = TcpStream::connect(("127.0.0.1", running.port)).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\nHost: localhost:{}\r\n\r\n", running.port).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.1 403"), "{path} without the token: {response}");
    }

    let cancel = Cell::new(false);
    let watch = Watch { progress: &|_| {}, cancelled: &|| cancel.get() };
    let session = Session::open(&Settings::new(home.path()), watch).unwrap();
    assert_eq!(running_engines(home.path())[0].pid, running.pid, "the engine is shared");
    let thrown = session.run(&Misbehave { how: "throw" }, |event| assert_eq!(event["text"], "é ☃")).unwrap_err();
    assert_eq!(thrown.to_string(), "no *** at jdbc:x://u:***@h/d?password=***&a=1");
    assert!(matches!(session.run(&Misbehave { how: "abort" }, |_| {}), Err(Error::Aborted)));
    assert!(matches!(session.run(&Misbehave { how: "loop" }, |_| cancel.set(true)), Err(Error::Cancelled)));
    assert!(running_engines(home.path()).is_empty());
}
