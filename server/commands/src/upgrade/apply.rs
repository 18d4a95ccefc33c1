use std::path::PathBuf;

use project::{App, WheelsVersion, plan::Plan};
use rules::steps::V3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Snapshot;

use super::{
    addresses, baseline,
    findings::{self, Comparison},
    manifests,
    moves::Moves,
    paths, patterns,
    record::{Aftermath, Record},
    review::{Item, Review},
    routes, start_up,
    workbench::{FRAMEWORK, Workbench},
};
use crate::{
    Changes, Context, Effect, Error, Output, Result, Style, Text, Verb, counted,
    install::{Framework, FrameworkSource, Range, Release, place},
    journey::{self, Journey, NEWEST_MAJOR, UNNUMBERED},
    packages::remove_empty_folders,
};

const OLD_FRAMEWORK: &str = "wheels";

/// Move the app to Wheels 4, and list what is left to do by hand. It moves the files, installs Wheels, writes the
/// start-up files and applies the safe fixes, all or nothing. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Apply {
    /// The version of Wheels to go to. By default 4.
    to: Option<String>,
    /// The version that the code was written for, if another is installed.
    from: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Upgraded {
    #[serde(flatten)]
    changes: Changes,
    #[serde(flatten)]
    outcome: Option<Outcome>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    current_version: String,
    target_version: String,
    /// With the paths and lines that the files have after the upgrade.
    review: Vec<Item>,
    #[serde(flatten)]
    aftermath: Aftermath,
    /// The old path and the new of each folder, and of each file that moves alone.
    #[serde(skip)]
    moves: Vec<(String, String)>,
}

impl Verb for Apply {
    const NAME: &'static str = "apply";
    const EFFECT: Effect = Effect::DeletesFiles;
    const EXAMPLE: &'static [&'static str] = &["--dry-run"];
    type Output = Upgraded;

    fn run(self, context: &Context) -> Result<Upgraded> {
        let app = context.app()?;
        let mut journey = Journey::new(app, self.from.as_deref(), self.to.as_deref())?;
        if journey.to.major != NEWEST_MAJOR {
            let hint = format!("Leave `to` out. `fix --to={}` only makes the changes to the code.", journey.to.major);
            return Err(Error::bad_input(format!("`upgrade apply` goes only to Wheels {NEWEST_MAJOR}."), hint));
        }
        if !journey.has_steps() {
            let changes = context.change_app(|plan| {
                plan.note(format!(
                    "The app is on Wheels {}. Name a newer version in `to`, or in `from` the older one that its code \
                     is written for.",
                    crate::reports::version(app)
                ));
                Ok(())
            })?;
            return Ok(Upgraded { changes, outcome: None });
        }
        let framework = NewFramework::find(context, app, &journey, self.to.as_deref())?;
        journey.to = framework.version.unwrap_or(if self.to.is_some() { journey.to } else { UNNUMBERED });

        let mut planned = None;
        let changes = context.change_app(|plan| {
            let upgrade = Upgrade::plan(plan, app, journey, &framework)?;
            context.require_consent_to_files(upgrade.question(plan), plan)?;
            planned = Some(upgrade);
            Ok(())
        })?;
        if let Some(upgrade) = planned.as_ref().filter(|_| !context.is_dry_run()) {
            let vacated = upgrade.outcome.moves.iter().map(|(old, _)| old.as_str()).chain([OLD_FRAMEWORK, FRAMEWORK]);
            vacated.for_each(|folder| remove_empty_folders(&app.absolute(folder)));
            upgrade.record.save(app);
        }
        Ok(Upgraded { changes: folded(changes), outcome: planned.map(|upgrade| upgrade.outcome) })
    }
}

/// The thousand files of a framework are one line to a reader.
fn folded(changes: Changes) -> Changes {
    changes.folded(OLD_FRAMEWORK).folded(FRAMEWORK)
}

struct NewFramework {
    folder: PathBuf,
    version: Option<WheelsVersion>,
    /// `None` when the app has it already.
    origin: Option<String>,
}

impl NewFramework {
    /// Even a dry run needs its files, to check the app against them.
    fn find(context: &Context, app: &App, journey: &Journey, to: Option<&str>) -> Result<Self> {
        let range = journey::range(to)?;
        let is_ahead = |it: &Framework| it.version.map_or(journey.from.major < it.major, |own| journey.from < own);
        if let Some(installed) = Framework::at(&app.absolute(FRAMEWORK)).filter(|it| it.fits(&range) && is_ahead(it)) {
            return Ok(Self { folder: installed.folder, version: installed.version, origin: None });
        }
        place::require_own(app, FRAMEWORK)?;
        if Framework::at(&app.absolute(FRAMEWORK)).is_none() {
            place::require_vacant(app, FRAMEWORK)?;
        }
        // A copy on this machine will do, unless it is no newer than the app's.
        let exactly = Range::parse(&journey.to.to_string()).ok_or_else(|| journey::unknown(&journey.to.to_string()))?;
        let source = match FrameworkSource::find_elsewhere(if journey.from.major == NEWEST_MAJOR {
            &exactly
        } else {
            &range
        })? {
            FrameworkSource::Release(_) => FrameworkSource::Release(Release::within(&exactly)?),
            local => local,
        };
        let folder = source.fetched(context)?;
        Ok(Self { version: WheelsVersion::in_framework(&folder), folder, origin: Some(source.to_string()) })
    }

    fn install(&self, plan: &mut Plan, app: &App, review: &mut Review) -> Result<()> {
        if let Some(origin) = &self.origin {
            place::mirror(plan, app, &self.folder, FRAMEWORK)?;
            plan.note(format!("This installs {origin}."));
        }
        if Framework::at(&app.absolute(OLD_FRAMEWORK)).is_some() {
            match place::require_own(app, OLD_FRAMEWORK) {
                Ok(()) => place::delete(plan, app, OLD_FRAMEWORK)?,
                Err(_) => review.must(OLD_FRAMEWORK, 1, "The old Wheels is a link or a Git submodule. Remove it."),
            }
        }
        Ok(())
    }
}

struct Upgrade {
    outcome: Outcome,
    record: Record,
}

impl Upgrade {
    fn plan(plan: &mut Plan, app: &App, journey: Journey, framework: &NewFramework) -> Result<Self> {
        let before = Snapshot::of(journey.start(app));
        let mut review = Review::default();
        let moves = Moves::of(&before, &journey, &mut review);
        let mut bench = Workbench::copy(app, &moves)?;

        paths::follow(&mut bench, &before, &journey, &mut review)?;
        start_up::write(&mut bench, &before, &journey, &mut review)?;
        patterns::follow(&mut bench, &mut review)?;
        let (fixes, mut left) = findings::mend(&mut bench, &journey)?;
        let converted = routes::convert(&mut bench, &journey, &mut review)?;
        left.retain(|finding| !converted.iter().any(|path| *path == *finding.source.path));
        manifests::update(&mut bench, &journey, &mut review)?;
        if journey.crosses(V3) {
            manifests::mend_rewrite_rules(&mut bench)?;
        }

        bench.add_framework(&framework.folder)?;
        let after = Snapshot::of(bench.app()?);
        let is_begun = framework.origin.is_none();
        let comparison = Comparison::of(&before, &after, &moves)?;
        baseline::carry(&mut bench, &comparison)?;
        review.add_findings(left.iter().chain(comparison.new_findings(is_begun)));
        let record = Record { from: journey.from.to_string(), addresses: addresses::of(&before) };
        let aftermath = Aftermath::new(&record, &after);
        aftermath.add_to(&mut review, &after);

        bench.plan(plan, &mut review)?;
        framework.install(plan, app, &mut review)?;
        plan.note(format!("It makes {} in the code.", counted(fixes, "fix")));
        journey.general_changes().into_iter().chain(journey.unknown_steps()).for_each(|note| plan.note(note));
        let (current_version, target_version) = (journey.from.to_string(), journey.to.to_string());
        let moves = moves.pairs().map(|(old, new)| (old.into(), new.into())).collect();
        let outcome = Outcome { current_version, target_version, review: review.sorted(), aftermath, moves };
        Ok(Self { outcome, record })
    }

    fn question(&self, plan: &Plan) -> Error {
        let Outcome { current_version, target_version, .. } = &self.outcome;
        let changes = folded(Changes::preview(plan).without_diffs());
        Error::needs_consent(format!(
            "This would upgrade the app from Wheels {current_version} to {target_version}. A dry run shows the diff, \
             and what is replaced or deleted goes to the trash."
        ))
        .with(Upgraded { changes, outcome: Some(self.outcome.clone()) })
    }
}

impl Output for Upgraded {
    fn summary(&self) -> String {
        let Some(Outcome { current_version, target_version, review, .. }) = &self.outcome else {
            return self.changes.summary();
        };
        let done = if self.changes.are_applied() { "Moved" } else { "Dry run: would move" };
        let places = counted(review.len(), "place");
        format!(
            "{done} the app from Wheels {current_version} to {target_version}, with {places} to review. It has not been run."
        )
    }

    fn write(&self, text: &mut Text) {
        for (old, new) in self.outcome.iter().flat_map(|outcome| &outcome.moves) {
            text.span(Style::Warning, "  move    ")
                .span(Style::Plain, new)
                .line(Style::Faint, format!(" (from {old})"));
        }
        self.changes.write_without_moves(text);
        if let Some(outcome) = &self.outcome {
            outcome.review.iter().for_each(|item| item.write(text));
            outcome.aftermath.write(text);
            text.line(Style::Strong, self.summary());
        }
    }

    fn abridge(&mut self) {
        self.changes.abridge();
        self.changes.keep_first(20);
        self.outcome.iter_mut().for_each(|outcome| outcome.aftermath.abridge());
    }
}
