//! A warm engine answers as a cold one.

use std::process::Stdio;

use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{RngSeed, TestRunner},
};
use serde_json::json;

use super::*;
use crate::support::wait_until;

/// Each place that could remember, as an expression that stores `now` there unless it holds something already.
const MEMORIES: [(&str, &str); 12] = [
    ("function", "cached()"),
    ("static", "app.lib.Memory::seen"),
    ("inherited", "new app.lib.Heir().recall()"),
    ("server", "server.seen = server.seen ?: now"),
    ("application", "application.seen = application.seen ?: now"),
    ("session", "session.seen = session.seen ?: now"),
    ("query", "queryExecute('SELECT MAX(title) AS seen FROM posts', [], {datasource: 'blog', cachedWithin: 1}).seen"),
    ("object", "fromObjectCache(now)"),
    ("include", "fromInclude()"),
    ("page", "fromPageCache(now)"),
    ("property", "fromProperty(now)"),
    ("database", "fromDatabaseInMemory(now)"),
];

const MEMORY: &str = r#"component {
    static { seen = fileRead(expandPath("/../now.txt")) & (server.system.environment.MOOD ?: ""); }

    function current() { return fileRead(expandPath("/../now.txt")) & (server.system.environment.MOOD ?: ""); }
    function cached() cachedWithin=1 { return current(); }
    function recall() { return static.seen; }
    function fromObjectCache(now) {
        if (!cacheKeyExists("seen")) cachePut("seen", now);
        return cacheGet("seen");
    }
    function fromInclude() {
        savecontent variable="local.text" { cfinclude(template="/app/lib/now.cfm", cachedWithin=1); }
        return local.text;
    }
    function fromPageCache(now) {
        savecontent variable="local.text" { cache action="content" key="seen" timespan=1 { writeOutput(now); } }
        return local.text;
    }
    function fromProperty(now) {
        var system = createObject("java", "java.lang.System");
        if (isNull(system.getProperty("seen"))) system.setProperty("seen", now);
        return system.getProperty("seen");
    }
    function fromDatabaseInMemory(now) {
        var options = {datasource: {class: "org.h2.Driver", connectionString: "jdbc:h2:mem:seen;DB_CLOSE_DELAY=-1"}};
        queryExecute("CREATE TABLE IF NOT EXISTS t AS SELECT '#now#' AS seen", [], options);
        return queryExecute("SELECT seen FROM t", [], options).seen;
    }
    function all() {
        var now = current();
        queryExecute("DELETE FROM posts", [], {datasource: "blog"});
        queryExecute("INSERT INTO posts (title) VALUES ('#now#')", [], {datasource: "blog"});
        var found = [];
        EXPRESSIONS
        return "VERSION:" & found.toList(" ");
    }
}"#;

fn app_with_memories() -> Sandbox {
    let app = Sandbox::blog_on_wheels();
    let cache = "this.cache.connections['ram'] = {class: 'lucee.runtime.cache.ram.RamCache', storage: false, default: 'object'};";
    app.replace("config/app.cfm", "// CLI-Appends-Here", cache);
    app.write("app/lib/Heir.cfc", "component extends='Memory' {}");
    app.write("app/lib/now.cfm", "<cfoutput>#current()#</cfoutput>");
    app.write("now.txt", "a");
    write_memory(&app, 0);
    action(&app, "answer = new app.lib.Memory().all();");
    spec(&app, "Memory", "fail(new app.lib.Memory().all());");
    app.json(&["migrate"], 0);
    app
}

fn write_memory(app: &Sandbox, version: u8) {
    let note = |(name, expression)| format!("var value = ({expression}); found.append('{name}=' & value);\n");
    let source = MEMORY.replace("EXPRESSIONS", &MEMORIES.map(note).concat());
    app.write("app/lib/Memory.cfc", source.replace("VERSION", &version.to_string()));
}

/// What the memories hold, in a spec or in a page.
fn recall(app: &Sandbox, in_spec: bool, mood: Option<&str>) -> String {
    let variables: Vec<_> = mood.map(|mood| ("MOOD", mood)).into_iter().collect();
    if in_spec {
        let report = with_variables(app, &variables, "test MemorySpec", 1);
        return report["specs"][0]["message"].as_str().unwrap().lines().next().unwrap().into();
    }
    answer(&with_variables(app, &variables, "request GET /trial/run", 0))
}

#[derive(Debug, Clone)]
enum Step {
    EditData(char),
    EditCode(u8),
    Run {
        in_spec: bool,
        mood: Option<&'static str>,
    },
    Migrate,
    /// A run whose `static` block throws.
    Break,
}

#[apply(test!)]
fn after_random_edits_variables_and_jobs_a_warm_run_equals_a_cold_one() {
    let mood = prop::option::of(prop::sample::select(vec!["X", "Y"]));
    let step = prop_oneof![
        2 => prop::char::range('b', 'z').prop_map(Step::EditData),
        1 => (1..9_u8).prop_map(Step::EditCode),
        4 => (any::<bool>(), mood).prop_map(|(in_spec, mood)| Step::Run { in_spec, mood }),
        1 => Just(Step::Migrate),
        1 => Just(Step::Break),
    ];
    let mut runner = TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(12), ..Default::default() });
    let app = app_with_memories();
    let (mut data, mut version) = ('a', 0);
    for _ in 0..3 {
        let steps = prop::collection::vec(&step, 14).new_tree(&mut runner).unwrap().current();
        let pid = engine_pid(&app);
        for step in &steps {
            match *step {
                Step::EditData(letter) => data = letter,
                Step::EditCode(number) => {
                    version = number;
                    write_memory(&app, version);
                }
                Step::Run { in_spec, mood } => {
                    let all = MEMORIES.map(|(name, _)| format!("{name}={data}{}", mood.unwrap_or_default()));
                    assert_eq!(recall(&app, in_spec, mood), format!("{version}:{}", all.join(" ")), "{steps:?}");
                }
                Step::Migrate => _ = app.json(&["migrate", "redo", "--yes"], 0),
                Step::Break => {
                    std::fs::remove_file(app.root.join("now.txt")).unwrap();
                    assert!(recall(&app, true, None).contains("now.txt"));
                }
            }
            app.write("now.txt", data.to_string());
        }
        let warm = recall(&app, true, Some("Z"));
        assert_eq!(engine_pid(&app), pid, "the engine stayed warm");
        app.json(&["engine", "stop"], 0);
        assert_eq!(recall(&app, true, Some("Z")), warm, "{steps:?}");
    }
}

#[apply(test!)]
fn a_cached_query_serves_only_its_own_database() {
    let app = Sandbox::blog_on_wheels();
    app.json(&["migrate"], 0);
    evaluate(&app, "model('Post').create(title='Mine').id");
    let count = "queryExecute('SELECT * FROM posts', [], {datasource: 'blog', cachedWithin: 1}).recordCount";
    for _ in 0..2 {
        assert_eq!(evaluate(&app, count), "1");
        run_spec(&app, &format!("expect({count}).toBe(0);"), 0);
    }
}

#[apply(test!)]
fn settings_that_the_app_saves_do_not_outlive_it() {
    let app = Sandbox::blog_on_wheels();
    let has_mapping = "fileExists(expandPath('/saved/index.cfm'))";
    let save = "configImport(data: {mappings: {'/saved': {physical: expandPath('/'), primary: 'physical'}}}, type: 'server', password: 'secret-one');";
    run_spec(&app, save, 0);
    run_spec(&app, &format!("expect({has_mapping}).toBeFalse();"), 0);

    let pid = engine_pid(&app);
    app.write("lib/new.jar", "");
    run_spec(&app, "", 0);
    assert_ne!(engine_pid(&app), pid, "Java never loads a library twice");
}

#[apply(test!)]
fn no_thread_outlives_its_job() {
    let app = Sandbox::blog_on_wheels();
    app.json(&["migrate"], 0);
    let beat = format!("fileAppend('{}', '.')", app.root.join("beats").display());
    let beats = || std::fs::read(app.root.join("beats")).unwrap_or_default().len();
    let is_silent = || {
        let before = beats();
        run_spec(&app, "sleep(300);", 0);
        beats() == before
    };
    let polite = format!("while (true) {{ {beat}; sleep(5); }}");
    let stubborn = format!("while (true) {{ try {{ {beat}; sleep(5); }} catch (any e) {{}} }}");
    let timer = String::from(
        "createObject('java', 'java.util.concurrent.Executors').newScheduledThreadPool(1).scheduleAtFixedRate(
            createDynamicProxy(new app.lib.Beat(), ['java.lang.Runnable']), 0, 100,
            createObject('java', 'java.util.concurrent.TimeUnit').MILLISECONDS);",
    );
    app.write("app/lib/Beat.cfc", format!("component {{ function run() {{ {beat}; }} }}"));
    let starts = [
        format!("thread name='t' {{ {polite} }}"),
        format!("thread name='t' {{ {stubborn} }}"),
        format!("runAsync(() => {{ {polite} }});"),
        timer,
    ];
    for start in starts {
        let before = beats();
        run_spec(
            &app,
            &format!(
                "{start} while (!fileExists('{0}') || len(fileRead('{0}')) <= {before}) sleep(5);",
                app.root.join("beats").display()
            ),
            0,
        );
        assert!(is_silent(), "{start}");
    }

    // A driver's own thread is no reason for a new engine.
    let pid = engine_pid(&app);
    run_spec(&app, "createObject('java', 'com.mysql.cj.jdbc.Driver', 'com.mysql.cj').init();", 0);
    assert_eq!(engine_pid(&app), pid);

    if cfg!(unix) {
        // `cfexecute` would wait for the program.
        let in_background = |script: &str| {
            format!("createObject('java', 'java.lang.ProcessBuilder').init(['sh', '-c', '{script}']).start();")
        };
        action(&app, &in_background("sleep 0.5; touch finished"));
        app.json(&RUN_ACTION, 0);
        assert!(app.root.join("finished").exists());
        let endless = in_background("while true; do echo >> beats; sleep 0.05; done");
        assert_says(&run_spec(&app, &endless, 0)["warnings"], "A program that the app started");
        assert!(is_silent());
    }

    // A page's thread gets the time to finish what it began.
    action(&app, "thread name='t' { sleep(500); model('Post').create(title='Late'); }");
    assert_eq!(app.json(&RUN_ACTION, 0)["warnings"], json!(null));
    assert_eq!(evaluate(&app, "model('Post').count()"), "1");
    action(&app, &format!("thread name='t' {{ {polite} }}"));
    assert_says(&app.json(&RUN_ACTION, 0)["warnings"], "was still running");

    action(&app, &stubborn);
    let before = beats();
    let mut client = app.command(&RUN_ACTION).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| beats() > before);
    client.kill().unwrap();
    client.wait().unwrap();
    wait_until(|| engine_pid(&app).is_null());
}

#[apply(test!)]
fn a_page_that_begins_as_lucee_looks_for_slow_ones_is_not_stopped() {
    let body = "var factory = getPageContext().getCFMLFactory();
        request.isLooking = true;
        thread name='looking' factory=factory { while (request.isLooking) attributes.factory.checkTimeout(); }
        try { for (var i = 0; i < 50; i++) visit('/').assertOk(); } finally { request.isLooking = false; }";
    run_spec(&Sandbox::blog_on_wheels(), body, 0);
}
