//! Where the tools come from. Only the user can say so: nothing here reads a file of the project.

use std::{
    io,
    num::NonZeroU64,
    path::{Path, PathBuf},
    time::Duration,
};

use registry::CommandList;
use serde::Deserialize;

use super::DropIns;
use crate::{Caller, Error, Result, Surface, Workspace, home};

const USUAL_TIME_LIMIT: Duration = Duration::from_secs(30);

/// `settings.toml` in the per-user folder.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct UserSettings {
    tools: Option<PathBuf>,
    tool_timeout_seconds: Option<NonZeroU64>,
}

impl DropIns {
    /// The folder that `--tools` named, else the one in the user's settings, else none.
    pub fn chosen(named: Option<&Path>, built_in: CommandList, caller: &Caller) -> Result<Option<Self>> {
        let home = home().ok();
        let file = home.as_ref().map(|home| home.join("settings.toml"));
        let settings = file.as_deref().map(read).transpose()?.unwrap_or_default();
        // Were it relative to the working directory, every cloned project could supply tools.
        let in_settings = home.zip(settings.tools).map(|(home, folder)| home.join(folder));
        let Some(folder) = named.map(|folder| resolve(folder, caller)).or(in_settings) else { return Ok(None) };
        let folder = project::real_path(&folder).ok().filter(|folder| folder.is_dir()).ok_or_else(|| {
            let origin = file
                .filter(|_| named.is_none())
                .map_or("--tools".into(), |file| format!("`tools` in {}", file.display()));
            Error::bad_input(
                format!("{} is not a folder.", folder.display()),
                format!("Create it, or correct {origin}."),
            )
        })?;
        Ok(Some(Self {
            folder,
            time_limit: settings
                .tool_timeout_seconds
                .map_or(USUAL_TIME_LIMIT, |limit| Duration::from_secs(limit.get())),
            built_in,
            hasher: Default::default(),
            described: Default::default(),
            reported: Default::default(),
        }))
    }
}

/// Clients start the server wherever they were started, so a relative path may also start at the app's root.
fn resolve(folder: &Path, caller: &Caller) -> PathBuf {
    let from_here = caller.directory.join(folder);
    if from_here.is_dir() || caller.surface != Surface::Mcp {
        return from_here;
    }
    Workspace::default().context(caller, None).app().map_or(from_here, |app| app.root().join(folder))
}

fn read(file: &Path) -> Result<UserSettings> {
    let unusable = |cause: String| {
        Error::bad_input(format!("{} cannot be read: {cause}", file.display()), "Correct it, or delete it.")
    };
    match project::text::read(file) {
        Ok(text) => toml::from_str(&text).map_err(|error| unusable(error.to_string())),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(UserSettings::default())
        }
        Err(error) => Err(unusable(error.to_string())),
    }
}
