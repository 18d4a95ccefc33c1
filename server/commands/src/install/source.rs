//! Finds a copy of Wheels whose version fits: one on this machine, or else a release.

use std::{
    env, fmt,
    path::{Path, PathBuf},
};

use project::App;

use super::{Range, framework::Framework, release::Release};
use crate::{Code, Context, Error, Result};

pub enum FrameworkSource {
    Local(Framework),
    Release(Release),
}

impl FrameworkSource {
    pub fn find(context: &Context, range: &Range) -> Result<Self> {
        let enclosing = context.directory().ancestors().find_map(App::at).and_then(|app| app.framework());
        Self::find_beside(enclosing, range)
    }

    /// Passes over the copy of the app at hand, which is to be replaced.
    pub fn find_elsewhere(range: &Range) -> Result<Self> {
        Self::find_beside(None, range)
    }

    fn find_beside(enclosing: Option<PathBuf>, range: &Range) -> Result<Self> {
        if let Some(folder) = env::var_os("WHEELS_FRAMEWORK_PATH").filter(|path| !path.is_empty()).map(PathBuf::from) {
            return named(&folder, range).map(Self::Local);
        }
        let homes = env::var_os("LUCLI_HOME")
            .map(PathBuf::from)
            .into_iter()
            .chain(env::home_dir().map(|home| home.join(".wheels")));
        let folders = enclosing.into_iter().chain(homes.map(|home| home.join("modules/wheels/vendor/wheels")));
        match folders.filter_map(|folder| Framework::at(&folder)).find(|framework| framework.fits(range)) {
            Some(framework) => Ok(Self::Local(framework)),
            None => Release::within(range).map(Self::Release),
        }
    }

    /// Any copy of Wheels 4 on this machine, or else the release that is best for an app with no past.
    pub fn for_new_app(context: &Context) -> Result<Self> {
        Ok(match Self::find(context, &Range::of_major(4))? {
            Self::Release(_) => Self::Release(Release::for_new_apps()),
            local => local,
        })
    }

    /// The folder to copy. A dry run downloads nothing, so it may not exist then.
    pub fn folder(&self, context: &Context) -> Result<PathBuf> {
        match self {
            Self::Release(release) if context.is_dry_run() => release.folder(),
            _ => self.fetched(context),
        }
    }

    /// The folder to copy, which exists.
    pub fn fetched(&self, context: &Context) -> Result<PathBuf> {
        match self {
            Self::Local(framework) => Ok(framework.folder.clone()),
            Self::Release(release) => release.unpacked(context),
        }
    }
}

fn named(folder: &Path, range: &Range) -> Result<Framework> {
    let content = match Framework::at(folder) {
        Some(framework) if framework.fits(range) => return Ok(framework),
        Some(other) => format!("holds {other}, and {range} is needed"),
        None => "does not hold Wheels".into(),
    };
    let message = format!("WHEELS_FRAMEWORK_PATH is {}, which {content}.", folder.display());
    let hint = format!("Point it at the vendor/wheels folder of Wheels {range}, or unset it to download a release.");
    Err(Error::new(Code::NoFramework, message, hint))
}

impl fmt::Display for FrameworkSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Local(framework) => write!(formatter, "{framework}, from {}", framework.folder.display()),
            Self::Release(release) => write!(formatter, "the release of Wheels {}", release.name),
        }
    }
}
