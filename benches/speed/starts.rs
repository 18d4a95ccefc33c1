//! A `test` of the sample blog that has to start the engine. Each function takes our program and an earlier release.

use std::{
    fs,
    path::{self, Path},
    process::Command,
};

use crate::{
    support::{Run, Sandbox},
    timing::{medians, time},
};

const ROUNDS: usize = 15;

/// With the engine stopped, and the per-user folder kept.
pub fn cold(programs: [&str; 2]) -> [f64; 2] {
    let users = programs.map(User::who_has_tested);
    taking_turns(|which| users[which].test(&users[which].app))
}

/// With an empty per-user folder, and an app that has no test database yet.
pub fn very_first(programs: [&str; 2]) -> [f64; 2] {
    taking_turns(|which| {
        let user = User::new(programs[which]);
        user.test(&user.app)
    })
}

/// The same, but the per-user folder has served another app.
pub fn second_app(programs: [&str; 2]) -> [f64; 2] {
    let users = programs.map(User::who_has_tested);
    taking_turns(|which| {
        // Otherwise the start would be charged for removing the folder of the last app.
        _ = fs::remove_dir_all(users[which].app.home().join("engine/servers"));
        users[which].test(&Sandbox::blog_on_wheels())
    })
}

fn taking_turns(measure: impl Fn(usize) -> f64) -> [f64; 2] {
    medians(ROUNDS, [&mut || measure(0), &mut || measure(1)])
}

struct User<'a> {
    program: &'a Path,
    /// Its per-user folder is this user's.
    app: Sandbox,
}

impl<'a> User<'a> {
    fn new(program: &'a str) -> Self {
        Self { program: Path::new(program), app: Sandbox::blog_on_wheels() }
    }

    /// Installing does what a first run would leave to the background, where it would disturb the next measure.
    fn who_has_tested(program: &'a str) -> Self {
        let user = Self::new(program);
        Run::of(user.command(&user.app).args(["engine", "install"])).expect(0);
        user.test(&user.app);
        user
    }

    /// Times a `test`, and then stops the engine.
    fn test(&self, app: &Sandbox) -> f64 {
        let taken = time(|| _ = Run::of(self.command(app).arg("test")).expect(0));
        Run::of(self.command(app).args(["engine", "stop"])).expect(0);
        taken
    }

    fn command(&self, app: &Sandbox) -> Command {
        let mut command = app.inside(path::absolute(self.program).unwrap());
        command.env("WHEELS_LSP_HOME", self.app.home()).env_remove(engine::PREPARED_VARIABLE);
        command
    }
}
