//! An upgrade that is killed. `strace` ends the process as it is about to make its Nth rename.

use super::{apply, apps, run_with};
use crate::support::{BINARY, Run, program};

#[apply(test!)]
fn a_kill_at_any_step_loses_no_file() {
    let strace = program("strace");
    let whole = apps::on_wheels_2();
    apply(&whole);
    for step in 1.. {
        let app = apps::on_wheels_2();
        let before = app.files();
        run_with(&app, "4.0.5", &["info"]);
        let inject = format!("inject=rename,renameat,renameat2:signal=KILL:when={step}");
        let mut command = app.inside(&strace);
        command.args(["-f", "-o", "/dev/null", "-e", "trace=rename,renameat,renameat2", "-e", &inject]);
        command
            .args([BINARY, "upgrade", "apply", "--yes"])
            .env("WHEELS_FRAMEWORK_PATH", app.root.join("../new-wheels"));
        if Run::of(&mut command).stdout.contains("Moved the app") {
            assert!(step > 15, "only {step} steps were tried");
            return;
        }
        // Any command that may change files first undoes the half.
        app.run(&["fix", "--rules=lone-hash"]).expect(0);
        assert!(app.files() == before, "after a kill at rename {step}: {:#?}", app.files().keys());
        if step % 8 == 0 {
            apply(&app);
            assert!(app.files() == whole.files(), "after a kill at rename {step}");
        }
    }
}
