//! The verbs that change `vendor/`. Everything is downloaded and checked first, and then applied as one plan.

use project::plan::Plan;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    archive::{self, Contents},
    installed,
    loading::{self, Obstacle},
    registry::{Registry, check_name},
    release::{Release, age},
    version::{Wheels, is_range},
};
use crate::{Changes, Code, Context, Effect, Error, Output, Result, Style, Text, Verb};

/// Install NAME or NAME@RANGE in vendor/.
#[derive(Deserialize, JsonSchema)]
pub struct Add {
    /// The package's name, with an optional range of versions after `@`.
    name: String,
}

impl Verb for Add {
    const NAME: &'static str = "add";
    const ALIASES: &'static [&'static str] = &["install"];
    const EFFECT: Effect = Effect::DeletesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["wheels-hotwire@^1"];
    type Output = Swapped;

    fn run(self, context: &Context) -> Result<Swapped> {
        let (name, wanted) = self.name.split_once('@').map_or((&*self.name, None), |(name, it)| (name, Some(it)));
        if let Some(text) = wanted.filter(|text| !is_range(text)) {
            return Err(Error::bad_input(format!("`{text}` is not a version range."), "Write 1.2.0 or ^1.2."));
        }
        let wheels = Wheels::of(context.app()?);
        let manifest = Registry::new()?.require(context, check_name(name)?)?;
        swap(context, vec![Swap::to(context, name, Some(manifest.choose(&wheels, wanted)?))?])
    }
}

/// Update to the newest version that suits the app. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Update {
    /// The package to update.
    name: Option<String>,
    /// Update every package.
    #[serde(default)]
    all: bool,
}

impl Verb for Update {
    const NAME: &'static str = "update";
    const EFFECT: Effect = Effect::DeletesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["--all"];
    type Output = Swapped;

    fn run(self, context: &Context) -> Result<Swapped> {
        let app = context.app()?;
        let names = match (self.name, self.all) {
            (Some(name), false) => installed::require(app, &name).map(|()| vec![name])?,
            (None, true) => installed::names(app),
            _ => return Err(Error::bad_input("`packages update` needs a name or `all`.", "Give one of them.")),
        };
        let (registry, wheels, mut swaps) = (Registry::new()?, Wheels::of(app), Vec::new());
        for name in &names {
            let manifest = if self.all { registry.manifest(name)? } else { Some(registry.require(context, name)?) };
            let Some(manifest) = manifest else {
                context.warn(format!("{name} is not in the registry, and stays as it is."));
                continue;
            };
            let release = match manifest.choose(&wheels, None) {
                Err(error) if self.all => {
                    context.warn(format!("{} It stays as it is.", error.message));
                    continue;
                }
                chosen => chosen?,
            };
            if age(&installed::version(app, name).unwrap_or_default()) < age(&release.version) {
                swaps.push(Swap::to(context, name, Some(release))?);
            }
        }
        swap(context, swaps)
    }
}

/// Delete a package. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Remove {
    /// The package to delete.
    name: String,
}

impl Verb for Remove {
    const NAME: &'static str = "remove";
    const EFFECT: Effect = Effect::DeletesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["wheels-hotwire"];
    type Output = Swapped;

    fn run(self, context: &Context) -> Result<Swapped> {
        installed::require(context.app()?, &self.name)?;
        swap(context, vec![Swap::to(context, &self.name, None)?])
    }
}

#[derive(Serialize, JsonSchema)]
struct Swap {
    name: String,
    from: Option<String>,
    to: Option<String>,
    #[serde(skip)]
    contents: Contents,
}

impl Swap {
    fn to(context: &Context, name: &str, release: Option<&Release>) -> Result<Self> {
        release.inspect(|release| context.progress(format!("Downloading {name} {}", release.version)));
        Ok(Self {
            name: name.into(),
            from: installed::version(context.app()?, name),
            to: release.map(|release| release.version.clone()),
            contents: release.map(|release| archive::fetch(name, release)).transpose()?.unwrap_or_default(),
        })
    }

    fn without_contents(&self) -> Self {
        Self { name: self.name.clone(), from: self.from.clone(), to: self.to.clone(), contents: Default::default() }
    }

    fn in_words(&self, past: bool) -> String {
        let (present, done, rest) = match (&self.from, &self.to) {
            (Some(from), Some(to)) => ("replace", "replaced", format!("{from} with {to}")),
            (Some(from), None) => ("remove", "removed", from.clone()),
            (None, to) => ("install", "installed", to.clone().unwrap_or_default()),
        };
        format!("{} {} {rest}", if past { done } else { present }, self.name).trim_end().into()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Swapped {
    packages: Vec<Swap>,
    #[serde(flatten)]
    changes: Changes,
    #[serde(skip)]
    is_done: bool,
}

/// Refuses swaps after which Wheels would not load a new package, or one that it loads now.
fn require_loadable(context: &Context, swaps: &[Swap]) -> Result<()> {
    let app = context.app()?;
    let (wheels, mut manifests) = (Wheels::of(app), installed::manifests(app));
    let before = loading::obstacles(&wheels, &manifests);
    for swap in swaps {
        match swap.contents.files.get("package.json") {
            Some(bytes) => manifests.insert(swap.name.clone(), project::text::decode(bytes)),
            None => manifests.remove(&swap.name),
        };
    }
    for (name, obstacle) in loading::obstacles(&wheels, &manifests) {
        let cause = obstacle.cause();
        if swaps.iter().any(|swap| swap.name == name) {
            let message = format!("Wheels would not load {name}: {cause}.");
            return Err(Error::new(Code::Conflict, message, obstacle.way_out()));
        }
        match obstacle {
            _ if before.contains_key(&name) => {}
            Obstacle::ReplacedBy(_) => context.warn(format!("Wheels will no longer load {name}: {cause}.")),
            _ => {
                let message = format!("Wheels would no longer load {name}: {cause}.");
                return Err(Error::new(Code::Conflict, message, format!("Update or remove {name} first.")));
            }
        }
    }
    if wheels.major < 4 && swaps.iter().any(|swap| swap.to.is_some()) {
        context.warn(format!("Wheels {} has no package loader. Packages load from Wheels 4 on.", wheels.name()));
    }
    Ok(())
}

fn swap(context: &Context, packages: Vec<Swap>) -> Result<Swapped> {
    let app = context.app()?;
    require_loadable(context, &packages)?;
    let make =
        |plan: &mut Plan| packages.iter().try_for_each(|it| installed::replace(plan, app, &it.name, &it.contents));
    if packages.iter().any(|swap| swap.from.is_some()) {
        let mut plan = Plan::new(app.root());
        make(&mut plan)?;
        let preview = Swapped {
            packages: packages.iter().map(Swap::without_contents).collect(),
            changes: Changes::preview(&plan).without_diffs(),
            is_done: false,
        };
        let what = format!("This would {}. The old files go to the trash.", preview.in_words());
        context.require_consent_to_files(Error::needs_consent(what).with(preview), &plan)?;
    }
    // The diff of a whole package helps nobody.
    let changes = context.change_app(make)?.without_diffs();
    let is_done = !context.is_dry_run();
    for swap in packages.iter().filter(|_| is_done) {
        installed::remove_empty_folders(&app.absolute(&format!("vendor/{}", swap.name)));
    }
    Ok(Swapped { packages, changes, is_done })
}

impl Swapped {
    fn in_words(&self) -> String {
        self.packages.iter().map(|swap| swap.in_words(self.is_done)).collect::<Vec<_>>().join(", and ")
    }
}

impl Output for Swapped {
    fn summary(&self) -> String {
        match (self.packages.is_empty(), self.is_done) {
            (true, _) => "Nothing to update.".into(),
            (false, true) => format!("{}.", project::inflect::capitalize(&self.in_words())),
            (false, false) => format!("Would {}.", self.in_words()),
        }
    }

    fn write(&self, text: &mut Text) {
        self.changes.write(text);
        text.line(Style::Plain, self.summary());
        if self.is_done && !self.packages.is_empty() {
            text.line(Style::Faint, "A running dev server sees this after `wheels-lsp reload`.");
        }
    }
}
