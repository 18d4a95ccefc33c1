//! Commands that run the sample blog, on a warm engine.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use crate::{
    support::Sandbox,
    timing::{medians, percentile, time},
};

const WARM_UP: usize = 30;
const ROUNDS: usize = 21;

/// What is measured, the value and what it is compared to, and the target.
type Row = (&'static str, [f64; 2], f64);

pub fn measure() -> [Row; 4] {
    let app = Sandbox::blog_on_wheels();
    app.json(&["migrate"], 0);
    let eval = against_engine(&app, &["eval", "model('Post').count()"]);
    let request = against_engine(&app, &["request", "GET", "/posts"]);
    let mut plain = || time(|| _ = app.json(&["test"], 0));
    let without_probes = warm_median(&mut plain);
    // From its first use on, the engine's classes keep their probes.
    let with_coverage = warm_median(&mut || time(|| _ = app.json(&["test", "--coverage"], 0)));
    app.json(&["engine", "stop"], 0);
    [
        ("A warm `eval`, against the engine's own time", eval, 1.5),
        ("A warm `request`, against the engine's own time", request, 1.5),
        ("`test --coverage`, against `test`", [with_coverage, without_probes], 3.0),
        ("An edited view under `serve`, against twice an unedited one plus compiling", edited_view(&app), 1.0),
    ]
}

fn warm_median(measure: &mut dyn FnMut() -> f64) -> f64 {
    medians(WARM_UP, [&mut *measure]);
    medians(ROUNDS, [measure])[0]
}

fn against_engine(app: &Sandbox, arguments: &[&str]) -> [f64; 2] {
    let run = |_| {
        let mut own = None;
        let total = time(|| own = app.json(arguments, 0)["engineDurationMs"].as_f64());
        (total, own.unwrap())
    };
    let (totals, own): (Vec<_>, Vec<_>) =
        (0..WARM_UP + ROUNDS).map(run).collect::<Vec<_>>().into_iter().skip(WARM_UP).unzip();
    [percentile(0.5, totals), percentile(0.5, own)]
}

/// The view times its own first include of a copy of itself, which is what compiling it takes.
fn edited_view(app: &Sandbox) -> [f64; 2] {
    const VIEW: &str = "app/views/posts/index.cfm";
    let view = app.read(VIEW);
    let stopwatch = "<cfset posts = model('Post').findAll()><cfset started = getTickCount('nano')>\
                     <cfinclude template='copy.cfm'><cfoutput>took:#(getTickCount('nano') - started) / 1000000#:</cfoutput>";
    app.write("app/views/main/index.cfm", stopwatch);
    app.write("app/views/main/copy.cfm", &view);
    let address = app.json(&["serve", "--detach", "--port=0"], 0)["url"].as_str().unwrap().replace("http://", "");
    let edit = |path: &str| app.write(path, app.read(path) + " ");
    let mut unedited = || time(|| _ = get(&address, "/posts"));
    let mut edited = || {
        edit(VIEW);
        time(|| _ = get(&address, "/posts"))
    };
    let mut compiling = || {
        edit("app/views/main/copy.cfm");
        get(&address, "/").split("took:").nth(1).unwrap().split(':').next().unwrap().parse().unwrap()
    };
    medians(WARM_UP, [&mut unedited, &mut edited, &mut compiling]);
    let [unedited, edited, compiling] = medians(ROUNDS, [&mut unedited, &mut edited, &mut compiling]);
    [edited, 2.0 * unedited + compiling]
}

fn get(address: &str, path: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    stream
        .write_all(format!("GET {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").as_bytes())
        .unwrap();
    stream.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 200"), "{response}");
    response
}
