//! Real Lucee with no app and no Wheels.

use std::cell::Cell;
use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use engine::{EngineConfig, Error, Job, JobScope, Monitor, PrivateEngine, compile, running_engines};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::support::java;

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

    fn scope(&self) -> JobScope {
        JobScope::Plain
    }
}

/// Sends each text, given as UTF-16 units, back as an event.
#[derive(serde::Serialize)]
struct Echo {
    texts: Vec<Vec<u16>>,
}

impl Job for Echo {
    const SOURCE: &'static str = r#"component {
        function perform(job, input) {
            for (var units in input.texts) job.emit({"text": units.reduce((text, unit) => text & chr(unit), "")});
            return true;
        }
    }"#;
    type Event = serde_json::Value;
    type Output = bool;

    fn scope(&self) -> JobScope {
        JobScope::Plain
    }
}

/// CFML's strings can hold half of a surrogate pair, as after `left()` on an emoji.
fn any_text_arrives_as_an_event(session: &PrivateEngine) {
    let awkward = ["\\", "\"", "\n", "\r", "\u{1b}", "\u{2028}", "😀", "ud83d", "\\ude00", "1e5", "true", "#"];
    let piece = prop_oneof![
        prop::sample::select(awkward.to_vec()).prop_map(|text| text.encode_utf16().collect()),
        prop_oneof![0xd800..=0xdfff_u16, 1..=u16::MAX].prop_map(|unit| vec![unit]),
    ];
    let text = prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat());
    let config =
        ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(text, 1..500), |texts| {
        let expected: Vec<_> = texts.iter().map(|units| String::from_utf16_lossy(units)).collect();
        let mut received = Vec::new();
        session.run(&Echo { texts }, |event| received.push(event["text"].clone()))?;
        prop_assert_eq!(received, expected);
        Ok(())
    });
    outcome.unwrap();
}

/// One test, because each engine costs seconds to start. It exits by itself once its folder is gone.
#[apply(test!)]
fn compiles_files_and_survives_what_a_job_does() {
    java();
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
    let watch = Monitor { cancelled: &|| cancel.get(), ..Monitor::NONE };
    let session = PrivateEngine::open(&EngineConfig::new(home.path()), watch).unwrap();
    assert_eq!(running_engines(home.path())[0].pid, running.pid, "the engine is shared");
    any_text_arrives_as_an_event(&session);
    let thrown = session.run(&Misbehave { how: "throw" }, |event| assert_eq!(event["text"], "é ☃")).unwrap_err();
    assert_eq!(thrown.to_string(), "no *** at jdbc:x://u:***@h/d?password=***&a=1");
    assert!(matches!(session.run(&Misbehave { how: "abort" }, |_| {}), Err(Error::Aborted)));
    assert!(matches!(session.run(&Misbehave { how: "loop" }, |_| cancel.set(true)), Err(Error::Cancelled)));
    assert!(running_engines(home.path()).is_empty());
}
