//! Runs the tests as libtest does, except that a test can find out at run time that it must be ignored.

use std::{
    backtrace::{Backtrace, BacktraceStatus},
    cell::RefCell,
    env, fs, panic,
    process::ExitCode,
    thread,
};

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use crate::support::{checkout, files_in, needs::Ignored};

/// Declares a test: write `#[apply(test!)]` in place of libtest's attribute.
macro_rules! test {
    ($(#[$attribute:meta])* fn $name:ident() $body:block) => {
        $(#[$attribute])*
        fn $name() $body

        inventory::submit! {
            crate::harness::Test { path: concat!(module_path!(), "::", stringify!($name)), body: $name }
        }
    };
}

pub struct Test {
    /// Starts with the crate's name.
    pub path: &'static str,
    pub body: fn(),
}

inventory::collect!(Test);

thread_local! {
    /// The last panic of the test that this thread runs. `None` on every other thread.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub fn main() -> ExitCode {
    let mut trials: Vec<_> = inventory::iter::<Test>().map(trial).collect();
    trials.sort_by(|left, right| left.name().cmp(right.name()));
    let arguments = arguments(env::args(), &trials);
    keep_panics_for_the_report();
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn trial(test: &'static Test) -> Trial {
    let name = test.path.split_once("::").map_or(test.path, |(_, name)| name);
    Trial::ignorable_test(name, move || run(name, test.body))
}

/// Each test has a thread of its name, so no thread-local value passes from one to the next.
fn run(name: &str, body: fn()) -> Result<Completion, Failed> {
    let runner = thread::Builder::new().name(name.into()).spawn(move || {
        PANIC.set(Some(String::new()));
        let Err(payload) = panic::catch_unwind(body) else { return Ok(Completion::Completed) };
        match payload.downcast::<Ignored>() {
            Ok(ignored) => Ok(Completion::ignored_with(ignored.reason)),
            Err(_) => Err(PANIC.take().unwrap_or_default().into()),
        }
    });
    runner?.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn keep_panics_for_the_report() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        PANIC.with_borrow_mut(|kept| {
            let Some(kept) = kept else { return print(panic) };
            let backtrace = Backtrace::capture();
            *kept = match backtrace.status() {
                BacktraceStatus::Captured => format!("{panic}\n{backtrace}"),
                _ => panic.to_string(),
            };
        });
    }));
}

/// libtest takes any number of filters and libtest-mimic takes one, so the tests to leave out are named to it instead.
fn arguments(line: impl IntoIterator<Item = String>, trials: &[Trial]) -> Arguments {
    const WITH_VALUE: [&str; 6] = ["--skip", "--test-threads", "--color", "--format", "--logfile", "-Z"];
    let (mut options, mut filters) = (Vec::<String>::new(), Vec::new());
    for word in line {
        let is_filter = !word.starts_with('-') && options.last().is_some_and(|last| !WITH_VALUE.contains(&&**last));
        if is_filter { filters.push(word) } else { options.push(word) }
    }
    let given = Arguments::from_iter(options);
    if filters.is_empty() {
        return given;
    }
    let each: Vec<_> = filters.into_iter().map(|filter| Arguments { filter: Some(filter), ..given.clone() }).collect();
    let unwanted = trials.iter().filter(|trial| each.iter().all(|one| one.is_filtered_out(trial)));
    Arguments { exact: true, skip: unwanted.map(|trial| trial.name().into()).collect(), ..given }
}

#[apply(test!)]
fn a_test_passes_fails_or_is_ignored_with_its_reason() {
    assert!(matches!(run("passes", || {}), Ok(Completion::Completed)));

    let Ok(Completion::Ignored { reason }) = run("lacks", || crate::support::ignore("no tea")) else { panic!() };
    assert_eq!(reason.as_deref(), Some("no tea"));

    let Err(failed) = run("fails", || assert_eq!("tea".len(), 4, "too short")) else { panic!() };
    let message = failed.message().unwrap();
    assert!(message.contains("harness.rs:") && message.contains("too short"), "{message}");
}

#[apply(test!)]
fn filters_choose_as_in_libtest() {
    let trials = ["a::one", "a::one_more", "b::two", "c::three"].map(|name| Trial::test(name, || Ok(())));
    for (line, expected) in [
        ("e2e", "a::one a::one_more b::two c::three"),
        ("e2e one two", "a::one a::one_more b::two"),
        ("e2e one --skip more --test-threads 1 three", "a::one c::three"),
        ("e2e --exact a::one two", "a::one"),
        ("e2e --skip=a::", "b::two c::three"),
    ] {
        let arguments = arguments(line.split(' ').map(String::from), &trials);
        let chosen: Vec<_> = trials.iter().filter(|trial| !arguments.is_filtered_out(trial)).map(Trial::name).collect();
        assert_eq!(chosen.join(" "), expected, "{line}");
    }
}

/// Without libtest, the compiler drops such a function in silence.
#[apply(test!)]
fn no_test_has_the_attribute_of_libtest() {
    let folder = checkout().join("tests/e2e");
    for path in files_in(&folder).iter().filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let source = fs::read_to_string(folder.join(path)).unwrap();
        let has_one = source.lines().any(|line| line.trim_start().starts_with("#[test]"));
        assert!(!has_one, "{} has a test that never runs. Mark it with #[apply(test!)].", path.display());
    }
}
