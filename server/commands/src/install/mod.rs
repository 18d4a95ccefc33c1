//! `install`: puts Wheels into a clone that lacks it.

mod archive;
mod framework;
mod others;
pub(crate) mod place;
mod range;
mod release;
mod source;
mod wanted;

use project::Dependency;
use schemars::JsonSchema;
use serde::Deserialize;

use self::wanted::Wanted;
pub(crate) use self::{
    framework::Framework,
    range::Range,
    release::{Release, known_releases},
    source::FrameworkSource,
};
use crate::{Changes, Command, Context, Effect, Error, Result, Verb, packages::remove_empty_folders, verb};

pub const COMMAND: Command = Command::new("install", "Install Wheels in an app that lacks it.", &[verb::<Install>()]);

/// Install the version of Wheels that box.json asks for. Replacing another version needs consent.
#[derive(Deserialize, JsonSchema)]
struct Install {
    /// Install this version or range instead, such as 4.0.5.
    wheels: Option<String>,
}

impl Verb for Install {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::DeletesFiles;
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        let dependencies = app.dependencies().map_err(|reason| {
            Error::bad_input(format!("box.json cannot be read: {reason}."), "Fix it, and try again.")
        })?;
        let declared = dependencies.iter().find(|dependency| dependency.is_wheels());
        let folder = match app.framework().and_then(|installed| app.relative(&installed)) {
            Some(folder) => folder,
            None => wanted::folder(app, declared)?,
        };
        let installed = match app.framework() {
            Some(installed) => Some(Framework::known_to_be_at(installed)),
            None => Framework::at(&app.absolute(&folder)),
        };
        let wanted = match &self.wheels {
            Some(named) => Wanted::named(named)?,
            None => match Wanted::by(app, declared) {
                // What came from an address cannot be judged, so it stays.
                Err(_) if installed.is_some() => Wanted::guessed(app),
                wanted => wanted?,
            },
        };

        if let Some(installed) = installed.as_ref().filter(|it| wanted.is_guess || it.fits(&wanted.range)) {
            return context.change_app(|plan| {
                plan.note(format!("{installed} is already in {folder}."));
                others::note_missing(plan, app, &dependencies);
                Ok(())
            });
        }
        let source = source_for(context, &folder, installed.as_ref(), &wanted)?;
        // What changes in a folder that exists depends on the new files, so even a dry run needs them.
        let copy = if app.absolute(&folder).exists() { source.fetched(context)? } else { source.folder(context)? };
        let changes = context.change_app(|plan| {
            place::mirror(plan, app, &copy, &folder)?;
            plan.note(format!("{} This is {source}.", wanted.reason));
            others::note_missing(plan, app, &dependencies);
            Ok(())
        })?;
        if !context.is_dry_run() {
            tidy_up(context, &folder, installed.is_some(), declared)?;
        }
        // The diff of a whole framework helps nobody.
        Ok(changes.without_diffs())
    }
}

/// Everything that can refuse comes before the download.
fn source_for(
    context: &Context,
    folder: &str,
    installed: Option<&Framework>,
    wanted: &Wanted,
) -> Result<FrameworkSource> {
    let app = context.app()?;
    place::require_own(app, folder)?;
    let source = FrameworkSource::find(context, &wanted.range)?;
    match installed {
        Some(installed) => {
            let what = format!("This would replace {installed} in {folder} with {source}");
            let question = format!("{} {what}. The old files go to the trash.", wanted.reason);
            context.require_consent(Error::needs_consent(question), ())?;
        }
        None => place::require_vacant(app, folder)?,
    }
    Ok(source)
}

fn tidy_up(context: &Context, folder: &str, has_replaced: bool, declared: Option<&Dependency>) -> Result<()> {
    let app = context.app()?;
    if has_replaced {
        remove_empty_folders(&app.absolute(folder));
    }
    if app.framework().is_none() {
        context.warn(format!("The other commands look for Wheels only in vendor/wheels and wheels, not in {folder}."));
    }
    let installed = Framework::known_to_be_at(app.absolute(folder));
    if let Some(range) = declared.and_then(wanted::declared_range).filter(|range| !installed.fits(range)) {
        context.warn(format!("box.json still asks for {range}. To keep {installed}, change it there."));
    }
    Ok(())
}
