//! A command that dies or cannot write. The shell's limit on the size of a file brings about both, at a known point.

use crate::support::{BINARY, Run, Sandbox};

/// Without `ignores_signal`, the process is killed when it writes past the limit. With it, the write fails.
fn generate_within_limit(app: &Sandbox, ignores_signal: bool) -> Run {
    let trap = if ignores_signal { "trap '' XFSZ;" } else { "" };
    let script = format!("{trap} ulimit -c 0; ulimit -f 64; exec \"$0\" generate scaffold Tag label");
    Run::of(app.inside("sh").args(["-c", &script, BINARY]))
}

fn app_with_long_routes() -> Sandbox {
    let app = Sandbox::blog();
    app.write("config/routes.cfm", app.read("config/routes.cfm") + &"\n".repeat(100_000));
    // This fills the caches, which are larger than the limit.
    app.json(&["generate", "scaffold", "Tag", "label", "--dry-run"], 0);
    app
}

#[apply(test!)]
fn a_write_that_fails_changes_nothing() {
    let app = app_with_long_routes();
    let before = app.files();
    let run = generate_within_limit(&app, true).expect(1);
    assert!(run.stderr.contains("config/routes.cfm") && run.stderr.contains("Nothing was changed"), "{}", run.stderr);
    assert!(app.files() == before && !app.root.join("app/views/tags").exists());
}

#[apply(test!)]
fn the_next_command_clears_up_after_a_killed_one() {
    let app = app_with_long_routes();
    let before = app.files();
    generate_within_limit(&app, false).expect(-1);
    let left = app.files();
    assert!(left.len() > before.len() && before.iter().all(|(path, bytes)| left[path] == *bytes));

    let report = app.json(&["generate", "scaffold", "Tag", "label"], 0);
    let created = report["changes"].as_array().unwrap().iter().filter(|change| change["action"] == "create");
    assert_eq!(app.files().len(), before.len() + created.count());
}
