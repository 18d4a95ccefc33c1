//! `test`: brings the test database up to date, then runs the chosen specs on it.

mod coverage;
mod database;
mod not_run;
mod presentation;
mod record;
mod reporters;
mod results;
mod run;
mod select;
mod stamp;
mod watch;

use std::{num::NonZeroU32, time::Duration};

use coverage::Coverage;
use engine::{Database, jobs::run_specs::RunSpecs};
use presentation::{Presentation, Reporter};
use record::{Files, Record, Usage};
use results::Results;
use schemars::JsonSchema;
use select::Selected;
use serde::Deserialize;
use wheels::{BackendChoice, Snapshot};

use crate::{
    Command, Context, Effect, Error, Result, Verb,
    ci::{self, ReportFile},
    runtime::{self, BackendOptions, Runtime},
    verb,
};

const DEFAULT_TIMEOUT_SECONDS: u32 = 60;

pub const COMMAND: Command = Command {
    aliases: &["coverage=--coverage"],
    ..Command::new("test", "Run the app's specs on its test database.", &[verb::<Test>()])
};

/// Run the app's specs on the test database, which is migrated first. The development database is not touched. Each
/// failure comes with its file and line.
#[derive(Deserialize, JsonSchema)]
struct Test {
    /// What to run: a folder such as `models`, a spec's name or path, or `path:line` for one case.
    ///
    /// By default, every spec runs.
    filter: Option<String>,
    /// Run only cases whose title has this text.
    name: Option<String>,
    /// Run only the cases that failed last time.
    #[serde(default)]
    failed: bool,
    /// Run only specs that edits since their last pass can affect.
    #[serde(default)]
    changed: bool,
    /// Report which lines of the app ran.
    #[serde(default)]
    coverage: bool,
    /// Run again after each change, until you press Ctrl-C.
    #[serde(default)]
    watch: bool,
    /// How to print the results.
    #[serde(default)]
    reporter: Reporter,
    /// Write the reporter's output to this file, and print the results as text.
    output: Option<String>,
    /// List every case, not only those that fail.
    #[serde(default)]
    verbose: bool,
    /// Add a GitHub Actions annotation for each failure.
    #[serde(default)]
    ci: bool,
    /// Start a new engine, and rebuild the test database from the migrations.
    #[serde(default)]
    fresh: bool,
    /// Seconds allowed for one case. By default 60.
    timeout: Option<u32>,
    /// Use the test database (the default). Turning it off needs consent.
    ///
    /// With --no-test-db, the specs run on the development database.
    test_db: Option<bool>,
    /// Refuse to run unless the database is of this kind.
    ///
    /// An example is postgres.
    db: Option<String>,
    /// Run on the dev server, at this subpath.
    base_path: Option<String>,
    /// Not supported. In the official CLI, it runs the specs of Wheels itself.
    #[serde(default)]
    core: bool,
}

impl Verb for Test {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::RunsApp;
    const POSITIONALS: &'static [&'static str] = &["filter"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] =
        &[("directory", "filter"), ("v", "verbose"), ("format", "reporter")];
    const SHELL_FIELDS: &'static [&'static str] = &["watch", "output", "core"];
    const EXAMPLE: &'static [&'static str] = &["models"];
    type Output = Results;

    fn run(mut self, context: &Context) -> Result<Results> {
        if !self.watch {
            return self.run_once(context);
        }
        watch::watch(context, || {
            let results = self.run_once(context);
            (self.changed, self.failed, self.fresh) = (true, false, false);
            results
        })
    }
}

impl Test {
    fn run_once(&self, context: &Context) -> Result<Results> {
        let report_file = self.output.as_ref().map(|name| ReportFile::new(context, name)).transpose()?;
        let prefix = context.app().map(ci::repository_prefix).unwrap_or_default();
        let asked = Presentation { reporter: self.reporter, verbose: self.verbose, ci: self.ci, prefix };
        let reporter = if report_file.is_some() { Reporter::Text } else { self.reporter };
        let mut results = Results::new(Presentation { reporter, ..asked.clone() });
        if self.ci && !results.presentation.is_for_people() {
            context.warn(
                "Annotations would be mixed into this report, so none are printed. With `--output FILE` you get both.",
            );
        }
        let outcome = self.run_into(context, &mut results);
        // A program that reads only the report must also learn that the run failed.
        results.cut_off = outcome.as_ref().err().map(|error| {
            let places = error.problems().iter().map(|it| format!("\n{}:{}: {}", it.path, it.line, it.message));
            places.fold(error.message.clone(), |message, place| message + &place)
        });
        let written = report_file.map_or(Ok(()), |file| file.write(&asked.document(&results)));
        match outcome.and(written) {
            Ok(()) => Ok(results),
            Err(error) if results.specs.is_empty() && results.presentation.is_for_people() => Err(error),
            Err(error) => Err(error.with(results)),
        }
    }

    fn run_into(&self, context: &Context, results: &mut Results) -> Result<()> {
        self.refuse_contradictions(context)?;
        let database = if self.test_db == Some(false) { Database::Development } else { Database::Test };
        let filter = self.filter.as_deref().unwrap_or_default().trim();
        // A run sees the disk, and not an editor's unsaved edits.
        let saved = Snapshot::of(context.app()?.clone());
        if filter.is_empty() {
            results.not_run = not_run::files(&saved);
            not_run::in_words(&saved, &results.not_run).into_iter().for_each(|warning| context.warn(warning));
        }
        let files = match select::select(&saved, &context.caller().directory, filter)? {
            Ok(files) => files,
            Err(no_match) => {
                results.no_match = Some(no_match);
                return Ok(());
            }
        };
        let seconds = self.timeout.or(runtime::options(context)?.spec_timeout_seconds.map(NonZeroU32::get));
        let time_limit = Duration::from_secs(seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS).into());
        let requested = BackendOptions {
            requires_server: self.base_path.is_some(),
            needs_new_engine: self.fresh,
            subpath: self.base_path.clone(),
            ..BackendOptions::default()
        };
        let work = |runtime: &Runtime| {
            self.refuse_on_dev_server(runtime)?;
            self.db.as_deref().map(|kind| database::require_kind(runtime, database, kind)).transpose()?;
            let job = RunSpecs {
                database,
                files: Vec::new(),
                time_limit,
                populate: None,
                name: self.name.clone().unwrap_or_default(),
                measures_coverage: self.measures_coverage(),
                shows_ledger_first: false,
                lists_tables: false,
            };
            self.run_and_record(runtime, &saved, job, files, results)
        };
        let question = |name: &str| {
            format!("The specs would run on {name}, which is the development database, and may change it.")
        };
        match database {
            Database::Test => Runtime::with_options(context, requested, work),
            Database::Development => Runtime::with_consent_to_change(context, requested, question, work),
        }
    }

    fn run_and_record(
        &self,
        runtime: &Runtime,
        saved: &Snapshot,
        job: RunSpecs,
        selected: Vec<Selected>,
        results: &mut Results,
    ) -> Result<()> {
        let no_sources = Default::default();
        let files = Files::new(saved, runtime.backend.private().map_or(&no_sources, |engine| engine.sources()));
        let mut record = Record::load(runtime.app)?;
        let (count, selected) = (selected.len(), self.narrow(selected, &record, &files));
        results.left_out = count - selected.len();
        if selected.is_empty() {
            results.nothing_to_run = Some(match self.changed {
                true => "No spec ran: each has passed, and nothing that it uses has changed since.",
                false => "No spec ran: none failed when it last ran.",
            });
            return Ok(());
        }
        let is_on_test_database = job.database == Database::Test;
        let mut usage = Usage::default();
        let outcome = run::run(runtime, job, &selected, self.fresh, results, &mut usage);
        if outcome.is_err() && results.specs.is_empty() {
            return outcome;
        }
        results.engine_ms = runtime.backend.job_millis();
        for specs in results.specs.chunk_by(|one, next| one.path == next.path) {
            let is_narrowed = |file: &Selected| file.only.is_some() || !file.titles.is_empty() || self.name.is_some();
            let is_whole = selected.iter().any(|file| file.path == specs[0].path && !is_narrowed(file));
            record.note_outcomes(&specs[0].path, specs, is_whole, &files);
            if is_whole && is_on_test_database {
                record.note_inputs(saved, &specs[0].path, &usage, &files);
            }
        }
        record.save(runtime.app)?;
        if self.measures_coverage() {
            let lines_run = runtime.backend.activity().lines_run;
            for path in lines_run.last().into_iter().flat_map(|run| &run.unmeasured) {
                runtime.context.warn(format!("{path} is too large to measure, so the coverage leaves it out."));
            }
            results.coverage = Some(Coverage::new(saved, &lines_run));
        }
        if let Some(name) = self.name.as_ref().filter(|_| results.specs.is_empty()) {
            results.no_match = Some(format!("No case has `{name}` in its title. `--verbose` lists the titles."));
        }
        outcome
    }

    /// With no record of a run, nothing is known to pass.
    fn narrow(&self, mut selected: Vec<Selected>, record: &Record, files: &Files) -> Vec<Selected> {
        if self.changed {
            selected.retain(|file| record.may_be_affected(&file.path, files));
        } else if self.failed && !record.is_empty() {
            selected = selected.into_iter().filter_map(|file| record.only_failed(file, files)).collect();
        }
        selected
    }

    fn measures_coverage(&self) -> bool {
        self.coverage || matches!(self.reporter, Reporter::Lcov)
    }

    fn refuse_on_dev_server(&self, runtime: &Runtime) -> Result<()> {
        let needs = [
            (self.fresh, "start afresh for one run"),
            (self.measures_coverage(), "measure coverage"),
            (self.name.is_some(), "choose cases by name"),
        ];
        match needs.iter().find(|(is_needed, _)| *is_needed && runtime.backend.server().is_some()) {
            Some((_, what)) => Err(Error::bad_input(format!("A dev server cannot {what}."), "Use --backend=private.")),
            None => Ok(()),
        }
    }

    fn refuse_contradictions(&self, context: &Context) -> Result<()> {
        if self.core {
            return Err(Error::bad_input(
                "`core` is the framework's own suite, which needs the databases and set-up of a Wheels checkout.",
                "Run `wheels test --core` there.",
            ));
        }
        if self.base_path.is_some() && context.backend() == Some(BackendChoice::Private) {
            let message = "`base_path` is a dev server's subpath, and the private engine has none.";
            return Err(Error::bad_input(message, "Leave one of the two out."));
        }
        if self.timeout == Some(0) {
            return Err(Error::bad_input("`timeout` is 0, so no case could run.", "Give a number of seconds above 0."));
        }
        Ok(())
    }
}
