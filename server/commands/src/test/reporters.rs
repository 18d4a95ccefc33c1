//! The forms in which results are printed.

use std::time::Duration;

use engine::jobs::run_specs::Status;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;

use super::{
    presentation::{Presentation, Reporter},
    results::{Results, Spec},
};
use crate::{Form, Output, Problem, Style, Text, ci, counted, inert, runtime::write_problem};

/// The case that stands for a failure of the run itself.
const WHOLE_RUN: &str = "the specs run to their end";

impl Output for Results {
    const HOW_TO_NARROW: &'static str = "Pass a `filter`: a folder, a spec, or `path:line`.";

    fn summary(&self) -> String {
        if let Some(reason) = self.nothing_to_run {
            return reason.into();
        }
        if let Some(reason) = self.no_match.as_ref().or(self.cut_off.as_ref().filter(|_| self.nothing_ran())) {
            return reason.clone();
        }
        match (self.nothing_ran(), self.skipped) {
            (true, 0) => "No spec ran: the files hold no cases.".into(),
            (true, skipped) => format!("No spec ran: {skipped} skipped."),
            (false, _) => {
                let others = [(self.failed, "failed"), (self.errored, "errored"), (self.skipped, "skipped")];
                let others =
                    others.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}"));
                format!("{} passed{}.", self.passed, others.collect::<String>())
            }
        }
    }

    fn ok(&self) -> bool {
        (self.passed > 0 || self.nothing_to_run.is_some()) && self.failed + self.errored == 0 && self.cut_off.is_none()
    }

    fn form(&self) -> Form {
        self.presentation.form()
    }

    fn write(&self, text: &mut Text) {
        self.presentation.write(self, text);
    }

    fn problems(&self) -> Vec<Problem> {
        self.specs.iter().filter_map(Spec::problem).collect()
    }

    fn abridge(&mut self) {
        self.specs.retain(Spec::is_notable);
    }
}

impl Presentation {
    /// For a file of its own.
    pub fn document(&self, results: &Results) -> String {
        if self.form() == Form::Json {
            return ci::as_json(results).to_string();
        }
        let mut text = Text::default();
        self.write(results, &mut text);
        text.plain()
    }

    pub fn write(&self, results: &Results, text: &mut Text) {
        match self.reporter {
            Reporter::Text | Reporter::Simple => self.write_for_people(results, text),
            Reporter::Json => {}
            Reporter::Tap => _ = text.span(Style::Plain, as_tap(results)),
            Reporter::Junit => _ = text.span(Style::Plain, as_junit(results, &self.prefix)),
            Reporter::Lcov => {
                let lcov = results.coverage.as_ref().map(|coverage| coverage.as_lcov(&self.prefix));
                text.span(Style::Plain, lcov.unwrap_or_default());
            }
        }
    }

    fn write_for_people(&self, results: &Results, text: &mut Text) {
        if results.rebuilt {
            text.line(Style::Faint, "Emptied the test database, to rebuild it from the migrations.");
        }
        if !results.migrated.is_empty() {
            text.line(
                Style::Faint,
                format!("Applied {} to the test database.", counted(results.migrated.len(), "migration")),
            );
        }
        for spec in results.specs.iter().filter(|spec| self.verbose || spec.is_notable()) {
            let style = match spec.status {
                Status::Passed => Style::Good,
                Status::Skipped => Style::Warning,
                Status::Failed | Status::Errored => Style::Bad,
            };
            text.span(style, format!("  {:8}", spec.status.name())).line(Style::Plain, spec.full_name());
            if let Some(problem) = spec.problem() {
                write_problem(text, &problem);
                if self.ci {
                    text.line(Style::Plain, annotation(spec, &problem, &self.prefix));
                }
            }
            text.quotation(Style::Faint, "    | ", &spec.output);
        }
        results.coverage.iter().for_each(|coverage| coverage.write(text));
        if results.left_out > 0 && results.nothing_to_run.is_none() {
            text.line(Style::Faint, format!("Left out {}.", counted(results.left_out, "spec file")));
        }
        text.line(if results.ok() { Style::Good } else { Style::Bad }, results.summary());
    }
}

fn annotation(spec: &Spec, problem: &Problem, prefix: &str) -> String {
    let file = format!("{prefix}{}", problem.path);
    let properties = [("file", file), ("line", problem.line.to_string()), ("title", spec.full_name())];
    ci::annotation("error", &properties, &inert(&problem.message))
}

/// Why the run as a whole has failed, whatever its cases say.
fn failure_of_run(results: &Results) -> Option<String> {
    let is_empty = results.nothing_ran() && results.nothing_to_run.is_none();
    results.cut_off.clone().or_else(|| is_empty.then(|| results.summary())).map(|cause| inert(&cause))
}

fn as_tap(results: &Results) -> String {
    let failure = failure_of_run(results);
    let count = results.specs.len() + usize::from(failure.is_some());
    let mut tap = format!("TAP version 13\n1..{count}\n");
    for (number, spec) in (1..).zip(&results.specs) {
        let name = spec.full_name().replace('\\', "\\\\").replace('#', "\\#");
        tap += &match (spec.problem(), spec.status) {
            // JSON strings are YAML too.
            (Some(Problem { path, line, message }), _) => format!(
                "not ok {number} - {name}\n  ---\n  message: {}\n  at: {}\n  ...\n",
                json!(inert(&message)),
                json!(format!("{path}:{line}"))
            ),
            (None, Status::Skipped) => format!("ok {number} - {name} # SKIP\n"),
            (None, _) => format!("ok {number} - {name}\n"),
        };
    }
    if let Some(cause) = failure {
        tap += &format!("not ok {count} - {WHOLE_RUN}\nBail out! {}\n", cause.replace('\n', " "));
    }
    tap
}

fn as_junit(results: &Results, prefix: &str) -> String {
    let mut report = quick_junit::Report::new("wheels-lsp test");
    for file in results.specs.chunk_by(|a, b| a.path == b.path) {
        let mut suite = TestSuite::new(&file[0].path);
        suite.add_test_cases(file.iter().map(|spec| junit_case(spec, prefix)));
        report.add_test_suite(suite);
    }
    if let Some(cause) = failure_of_run(results) {
        // A reader of the file alone must not take it for a pass.
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(cause);
        let mut suite = TestSuite::new("wheels-lsp test");
        suite.add_test_case(TestCase::new(WHOLE_RUN, status));
        report.add_test_suite(suite);
    }
    report.to_string().expect("XML can always be written to memory")
}

fn junit_case(spec: &Spec, prefix: &str) -> TestCase {
    let mut status = match spec.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Skipped => TestCaseStatus::skipped(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Errored => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    if let Some(Problem { path, line, message }) = spec.problem() {
        let message = inert(&message);
        status.set_description(format!("{prefix}{path}:{line}\n{message}")).set_message(message);
    }
    let mut case = TestCase::new(spec.full_name(), status);
    case.set_classname(super::select::without_extension(&spec.path).replace('/', "."));
    if !spec.output.is_empty() {
        case.set_system_out(inert(&spec.output));
    }
    case.set_time(Duration::from_millis(spec.duration_ms));
    let file = format!("{prefix}{}", spec.path);
    case.extra.extend([("file".into(), file.into()), ("line".into(), spec.line.to_string().into())]);
    case
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(reporter: Reporter, statuses: &[Status]) -> String {
        let spec = |status: &Status| Spec {
            name: "is <1> # SKIP\nok 9".into(),
            suites: vec!["Cart: a,b".into()],
            status: *status,
            path: "tests/specs/CartSpec.cfc".into(),
            line: 7,
            declared_line: 5,
            message: (*status == Status::Failed).then(|| "Expected \"1\" & 5%\nbut no".into()),
            duration_ms: 3,
            output: String::new(),
            ends_file: false,
        };
        let mut text = Text::default();
        let mut results = Results::new(Presentation { reporter, ci: true, ..Presentation::default() });
        statuses.iter().for_each(|status| results.add(spec(status)));
        results.write(&mut text);
        text.plain()
    }

    #[test]
    fn titles_and_messages_stay_text_in_every_form() {
        let statuses = [Status::Failed, Status::Skipped];
        let name = r"Cart: a,b > is <1> \# SKIP ok 9";
        let details =
            "  ---\n  message: \"Expected \\\"1\\\" & 5%\\nbut no\"\n  at: \"tests/specs/CartSpec.cfc:7\"\n  ...";
        let tap = format!("TAP version 13\n1..2\nnot ok 1 - {name}\n{details}\nok 2 - {name} # SKIP");
        assert_eq!(printed(Reporter::Tap, &statuses), tap);

        let junit = printed(Reporter::Junit, &statuses);
        assert!(
            junit.contains("is &lt;1&gt;") && junit.contains("&amp; 5%") && junit.contains("failures=\"1\""),
            "{junit}"
        );

        let annotation = "::error file=tests/specs/CartSpec.cfc,line=7,title=Cart%3A a%2Cb > is <1> # SKIP ok 9::\
                          Expected \"1\" & 5%25%0Abut no";
        assert!(printed(Reporter::Text, &statuses).lines().any(|line| line == annotation));
    }

    #[test]
    fn no_form_passes_a_run_of_nothing() {
        assert!(printed(Reporter::Tap, &[Status::Skipped]).contains("Bail out!"));
        assert!(printed(Reporter::Junit, &[]).contains("errors=\"1\""));
    }
}
