//! Finds a copy of Wheels for a new app.

use std::{
    env,
    path::{Path, PathBuf},
};

use project::App;

use super::release;
use crate::{Code, Context, Error, Result};

pub struct Source {
    pub folder: PathBuf,
    /// For the user.
    pub origin: String,
}

pub fn source(context: &Context) -> Result<Source> {
    let local = |folder: PathBuf| Source { origin: folder.display().to_string(), folder };
    if let Some(folder) = env::var_os("WHEELS_FRAMEWORK_PATH").filter(|path| !path.is_empty()).map(PathBuf::from) {
        if is_wheels_4(&folder) {
            return Ok(local(folder));
        }
        let message = format!("WHEELS_FRAMEWORK_PATH is {}, which does not hold Wheels 4.", folder.display());
        let hint = "Point it at the vendor/wheels folder of a Wheels 4 app or checkout, or unset it.";
        return Err(Error::new(Code::NoFramework, message, hint));
    }
    let homes = env::var_os("LUCLI_HOME")
        .map(PathBuf::from)
        .into_iter()
        .chain(env::home_dir().map(|home| home.join(".wheels")));
    let enclosing = context.directory().ancestors().find_map(App::at).and_then(|app| app.framework());
    match enclosing
        .into_iter()
        .chain(homes.map(|home| home.join("modules/wheels/vendor/wheels")))
        .find(|folder| is_wheels_4(folder))
    {
        Some(installed) => Ok(local(installed)),
        None => Ok(Source { folder: release::unpacked(context)?, origin: format!("release {}", release::VERSION) }),
    }
}

/// The skeleton needs version 4, which is the first to have `BuildInfo.cfc`.
pub fn is_wheels_4(folder: &Path) -> bool {
    ["Model.cfc", "BuildInfo.cfc"].iter().all(|name| folder.join(name).is_file())
}
