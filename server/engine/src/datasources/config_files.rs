//! Finds the files in which CFConfig and the official CLI keep a server's settings.

use std::path::PathBuf;

use super::{Variables, reading::file_named, server_files::ServerFiles};

/// CommandBox finds these in the web root, and its Docker images in the app's.
const USUAL_NAMES: [&str; 4] = ["CFConfig.json", ".cfconfig-server.json", ".cfconfig.json", ".cfconfig-web.json"];
/// The keys of `server.json` that name a CFConfig file.
const NAMING_KEYS: [&[&str]; 4] =
    [&["cfconfigFile"], &["cfconfig", "file"], &["cfconfig", "server"], &["cfconfig", "web"]];
/// The variables that do.
const NAMING_VARIABLES: [&str; 5] =
    ["cfconfigfile", "cfconfigserver", "cfconfigweb", "BOX_SERVER_CFCONFIGFILE", "BOX_SERVER_CFCONFIG_FILE"];

/// The files with a server's settings, of which a later one wins. One that is named need not exist.
pub fn of(files: &ServerFiles, variables: &Variables) -> Vec<PathBuf> {
    let folders = [files.root.clone(), files.web_root()];
    let usual = folders.iter().flat_map(|folder| USUAL_NAMES.map(|name| file_named(folder, name))).flatten();
    let by_variable = NAMING_VARIABLES
        .iter()
        .filter_map(|name| variables.get(name))
        .map(|name| Some(files.web_root().join(name)).filter(|path| path.exists()).unwrap_or_else(|| files.path(name)));
    let by_key = NAMING_KEYS.iter().filter_map(|keys| files.command_box.text(keys));
    let by_key = by_key.chain(files.lucee.text(&["configurationFile"]));
    let by_key = by_key.map(|name| files.path(&variables.expand(name).unwrap_or_else(|_| name.into())));
    usual.chain(by_variable).chain(by_key).chain(files.lucee.path.clone()).collect()
}
