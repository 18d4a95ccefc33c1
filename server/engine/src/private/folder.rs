//! An engine's server folder: Lucee's files and configuration, the driver, and the files that clients share.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::error::At;
use crate::lock::create_private;
use crate::{EngineConfig, Error};

/// Where each embedded file goes.
pub const FILES: [(&str, &str); 17] = [
    ("conf/Catalina/localhost/rewrite.config", include_str!("../../driver/server/rewrite.config")),
    ("driver/index.cfm", include_str!("../../driver/index.cfm")),
    ("driver/Job.cfc", include_str!("../../driver/Job.cfc")),
    ("driver/Boot.cfc", include_str!("../../driver/Boot.cfc")),
    ("driver/Datasources.cfc", include_str!("../../driver/Datasources.cfc")),
    ("driver/AppDatabase.cfc", include_str!("../../driver/AppDatabase.cfc")),
    ("driver/Ledger.cfc", include_str!("../../driver/Ledger.cfc")),
    ("driver/Tables.cfc", include_str!("../../driver/Tables.cfc")),
    ("driver/Cleaner.cfc", include_str!("../../driver/Cleaner.cfc")),
    ("driver/SavedSession.cfc", include_str!("../../driver/SavedSession.cfc")),
    ("driver/Values.cfc", include_str!("../../driver/Values.cfc")),
    ("driver/SettingsProbe.cfc", include_str!("../../driver/SettingsProbe.cfc")),
    ("driver/app/Application.cfc", include_str!("../../driver/app/Application.cfc")),
    ("driver/app/entry.cfm", include_str!("../../driver/app/entry.cfm")),
    ("driver/tools/Tool.cfc", TOOL),
    // The names that it has in Lucee's MCP extension.
    ("driver/tools/org/lucee/extension/mcp/Tool.cfc", TOOL),
    ("driver/tools/org/lucee/extension/mcp/tools/Tool.cfc", TOOL),
];
const TOOL: &str = include_str!("../../driver/tools/Tool.cfc");

/// Emptied at each launch. The last two are Lucee's: pages that `cfcache` kept, and spooled mail and tasks.
const SCRATCH: [&str; 6] =
    ["tmp", "jobs", "empty", "driver/copies", "lucee-server/context/cache", "lucee-server/context/remote-client"];

/// Lucee would run one that was left here at each start, outside any job and its guards.
const START_LISTENER: &str = "lucee-server/context/context/Server.cfc";

const CONFIG: &str = "lucee-server/context/.CFConfig.json";
/// That file as Lucee left it after installing its extensions, before any app could save settings there.
const PRISTINE_CONFIG: &str = "pristine-config.json";

#[derive(Debug, Clone)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn of(settings: &EngineConfig) -> Self {
        Self(settings.server_folder())
    }

    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn all(home: &Path) -> impl Iterator<Item = Self> {
        fs::read_dir(home.join("servers")).into_iter().flatten().flatten().map(|entry| Self(entry.path()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn join(&self, relative: &str) -> PathBuf {
        self.0.join(relative)
    }

    pub fn log(&self) -> PathBuf {
        self.join("engine.log")
    }

    /// The root of the app that this folder serves.
    pub fn app_root(&self) -> Option<PathBuf> {
        fs::read_to_string(self.join("app-root")).ok().map(PathBuf::from)
    }

    pub fn web_root(&self, settings: &EngineConfig) -> PathBuf {
        settings.app.as_ref().map_or_else(|| self.join("empty"), |app| app.web_root.clone())
    }

    /// Leaves a file that is already right untouched, so that Lucee need not compile it again.
    pub fn write(&self, relative: &str, text: &str) -> Result<(), Error> {
        let path = self.join(relative);
        if fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            return Ok(());
        }
        path.parent().map_or(Ok(()), create_private)?;
        fs::write(&path, text).at(&path)
    }

    pub fn lucee(&self) -> PathBuf {
        self.join("lucee-server")
    }

    /// Whether Lucee has come up here. Until then, nothing tells its own state from what an app has left.
    pub fn has_started(&self) -> bool {
        self.settings_in(PRISTINE_CONFIG).is_some()
    }

    /// Makes the folder ready for a launch.
    pub fn prepare(&self, settings: &EngineConfig) -> Result<(), Error> {
        for scratch in SCRATCH.map(|name| self.join(name)) {
            let _ = fs::remove_dir_all(&scratch);
            create_private(&scratch)?;
        }
        let _ = fs::remove_file(self.join(START_LISTENER));
        for (relative, text) in FILES {
            self.write(relative, text)?;
        }
        self.write("web-root", &self.web_root(settings).to_string_lossy())?;
        if let Some(app) = &settings.app {
            self.write("app-root", &app.root.to_string_lossy())?;
        }
        self.configure_lucee(settings)
    }

    /// Gives Lucee an OSGi bundle that it would otherwise download.
    pub fn add_bundle(&self, jar: &Path) -> Result<(), Error> {
        let bundles = self.lucee().join("bundles");
        create_private(&bundles)?;
        let copy = bundles.join(jar.file_name().unwrap_or_default());
        if copy.exists() { Ok(()) } else { fs::copy(jar, &copy).map(drop).at(&copy) }
    }

    /// Called once Lucee is up, and before any job.
    pub fn keep_pristine_config(&self) -> Result<(), Error> {
        if self.has_started() {
            return Ok(());
        }
        fs::copy(self.join(CONFIG), self.join(PRISTINE_CONFIG)).map(drop).at(self.path())
    }

    fn settings_in(&self, file: &str) -> Option<Value> {
        serde_json::from_slice(&fs::read(self.join(file)).ok()?).ok().filter(Value::is_object)
    }

    fn configure_lucee(&self, settings: &EngineConfig) -> Result<(), Error> {
        let installed = self.settings_in(PRISTINE_CONFIG).or_else(|| self.settings_in(CONFIG));
        let mut config = installed.unwrap_or_else(|| json!({}));
        let web_root = self.web_root(settings);
        let root = settings.app.as_ref().map_or(&web_root, |app| &app.root);
        config["mode"] = json!("single");
        config["cgiScopeReadOnly"] = json!(false);
        config["inspectTemplate"] = json!("once");
        config["templateCharset"] = json!("UTF-8");
        config["listenerType"] = json!("modern");
        config["listenerMode"] = json!("curr2root");
        // Lucee would drop all but the errors that an app writes with `writeLog()`.
        config["loggers"]["application"] = json!({
            "appender": "resource",
            "appenderArguments": { "path": "{lucee-config}/logs/application.log" },
            "level": "info",
            "layout": "classic",
        });
        add_ram_files(&mut config);
        config["mappings"] = json!({
            "/wheelslsp": {
                "physical": self.join("driver").to_string_lossy(),
                "listenerType": "none",
                "listenerMode": "curr2root",
            },
            "/wheelslspapp": { "physical": web_root.to_string_lossy() },
            "/wheelslsproot": { "physical": root.to_string_lossy() },
        });
        self.write(CONFIG, &config.to_string())
    }
}

/// Lucee offers `ram://` only if its settings list it, as those of a new server do.
fn add_ram_files(config: &mut Value) {
    let mut providers = config["resourceProviders"].as_array().cloned().unwrap_or_default();
    providers.retain(|provider| provider["scheme"] != "ram");
    providers.push(json!({
        "scheme": "ram",
        "class": "lucee.commons.io.res.type.cache.CacheResourceProvider",
        "arguments": "case-sensitive:true;lock-timeout:1000;",
    }));
    config["resourceProviders"] = providers.into();
}

/// Each folder takes about 200 MB, so those of deleted apps go.
pub fn remove_abandoned(home: &Path) {
    for folder in Folder::all(home) {
        if folder.app_root().is_some_and(|root| matches!(root.try_exists(), Ok(false))) {
            let _ = fs::remove_dir_all(folder.path());
        }
    }
}
