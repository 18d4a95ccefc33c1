//! Java's command line.

use std::{
    env,
    ffi::OsString,
    fs::File,
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use url::Url;

use super::{
    agent::{self, Agent},
    class_archive::{self, ClassArchive, path_option},
    folder::Folder,
    jars::Jars,
    java::java_command,
};
use crate::{
    EngineConfig, Error,
    datasources::process_variables,
    error::At,
    system::{detach, java_path},
};

pub const OPTIONS: &[&str] = &[
    // Jobs are short, so a quick start matters more than peak speed.
    "-XX:TieredStopAtLevel=1",
    "-XX:C1MaxInlineSize=15",
    // Methods are compiled sooner than by default, as the first job leaves a processor free for that.
    "-XX:Tier0InvokeNotifyFreqLog=5",
    "-XX:Tier3InvocationThreshold=100",
    "-XX:Tier3MinInvocationThreshold=50",
    "-XX:Tier3CompileThreshold=1000",
    // Not below 10,000, or Java compiles a huge method of Lucee for the sake of a loop that runs once.
    "-XX:Tier3BackEdgeThreshold=12000",
    "-XX:+UseSerialGC",
    // A start then collects garbage once. With more, it would wait for fresh memory, and the engine would keep that.
    "-XX:NewSize=96m",
    "-XX:SurvivorRatio=14",
    // Otherwise each thread takes megabytes of that at a time.
    "-XX:TLABSize=128k",
    "-XX:-ResizeTLAB",
    // Java also collects garbage when a part of either of these fills.
    "-XX:MetaspaceSize=128m",
    "-XX:ReservedCodeCacheSize=240m",
    // Otherwise Java keeps a file of counters for monitoring tools.
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    "-Xmx1g",
    // `-javaagent` implies it, and an archive must be made with the same modules.
    "--add-modules=java.instrument",
    // Otherwise Java generates classes for the methods that Lucee calls by reflection.
    "-Djdk.reflect.useNativeAccessorOnly=true",
    // Otherwise Lucee's OSGi framework resolves bundles in a pool of threads, which slows a start.
    "-Dfelix.resolver.parallelism=1",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-Dlucee.enable.bundle.download=false",
    "-Dlucee.admin.enabled=false",
];

const JAVA_VARIABLES: [&str; 4] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "TZ"];

const ENGINE_CLASS: &str = "wheelslsp.agent.Server";
const REHEARSAL_CLASS: &str = "wheelslsp.agent.Rehearsal";

/// With its key, a line of a manifest may have 72 bytes.
const MANIFEST_WIDTH: usize = 58;

/// Whether Java or Lucee reads this variable once, as it starts. The app sees each one as its job's caller has it.
pub fn is_read_at_start(variable: &str) -> bool {
    JAVA_VARIABLES.contains(&variable) || variable.starts_with("LUCEE_")
}

/// What an engine runs on.
pub struct Jvm {
    pub java: PathBuf,
    pub jars: Jars,
    pub agent: Agent,
    /// The folders of `agent/Store.java`. It adds to the last.
    pub stores: Vec<PathBuf>,
}

impl Jvm {
    /// Each jar that an archive of classes depends on.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.class_path().chain([&self.agent.hooks_jar])
    }

    /// On Windows, Java turns a short name of the agent back into the long one, and loses what the code page lacks.
    /// The way round that allows no archive of classes.
    pub fn can_name_agent(&self) -> bool {
        !cfg!(windows) || self.agent.jar.as_os_str().is_ascii()
    }

    /// Runs an engine, with the archive of `classes` if there is one.
    pub fn engine(
        &self,
        settings: &EngineConfig,
        folder: &Folder,
        port: u16,
        classes: Option<ClassArchive>,
    ) -> Result<Command, Error> {
        let mut command = self.server(folder, port, &folder.log())?;
        command.args(classes.into_iter().flat_map(|archive| class_archive::options_to_read(&self.java, archive)));
        let launcher = folder.join("launcher.jar");
        command
            .args(self.jars.drivers.iter().map(|(name, jar)| path_option(&format!("-Dwheelslsp.driver.{name}="), jar)))
            .arg(format!("-Dwheelslsp.owned={}", settings.role.is_owned()))
            // Otherwise a spec's visit() could be sent to the dev server, and so to the development database.
            .arg(format!("-Dwheels.testClient.baseUrl=http://127.0.0.1:{port}"))
            .args(self.under_agent(&launcher).at(&launcher)?)
            // Relative SQLite paths start from the app's root.
            .current_dir(settings.app.as_ref().map_or(folder.path(), |app| &app.root))
            .stdin(if settings.role.is_owned() { Stdio::piped() } else { Stdio::null() });
        Ok(command)
    }

    /// Runs a rehearsal, which ends by writing the archive of `classes`. Java writes none under an agent.
    pub fn rehearsal(&self, folder: &Folder, classes: &Path, log: &Path) -> Result<Command, Error> {
        let mut command = self.server(folder, 0, log)?;
        if let (true, Some(parent), Some(name)) = (self.can_name_agent(), classes.parent(), classes.file_name()) {
            // Only what exists has a short name.
            command.args(class_archive::options_to_write(&self.java, &java_path(parent).join(name)));
        }
        // What it leaves serves every later caller, whatever their variables are.
        for (name, _) in process_variables().filter(|(name, _)| is_read_at_start(name)) {
            command.env_remove(name);
        }
        command.arg("-cp").arg(self.joined_class_path().at(folder.path())?).arg(REHEARSAL_CLASS);
        // Windows cannot remove the working folder of a process.
        command.current_dir(log.parent().unwrap_or(folder.path())).stdin(Stdio::null());
        Ok(command)
    }

    fn server(&self, folder: &Folder, port: u16, log: &Path) -> Result<Command, Error> {
        let stores: Vec<_> = self.stores.iter().map(|path| path.to_string_lossy()).collect();
        folder.write("stores", &stores.join("\n"))?;
        let output = File::create(log).at(log)?;
        let hooks = if self.can_name_agent() { &self.agent.hooks_jar } else { &self.agent.hooks_folder };
        let mut command = java_command(&self.java);
        command
            .args(OPTIONS)
            .arg(path_option("-Xbootclasspath/a:", hooks))
            .arg(path_option("-Dcatalina.base=", folder.path()))
            .arg(path_option("-Dcatalina.home=", folder.path()))
            // Engines that share a temporary folder collide at their first start.
            .arg(path_option("-Djava.io.tmpdir=", &folder.join("tmp")))
            .args(folder_for_libraries(folder).map(|path| path_option("-Dorg.sqlite.tmpdir=", &path)))
            .arg(format!("-Dwheelslsp.port={port}"))
            .stdout(output.try_clone().at(log)?)
            .stderr(output);
        detach(&mut command);
        Ok(command)
    }

    /// The end of an engine's command line. It may write `launcher`.
    fn under_agent(&self, launcher: &Path) -> io::Result<Vec<OsString>> {
        if self.can_name_agent() {
            let agent = path_option("-javaagent:", &self.agent.jar);
            return Ok(vec![agent, "-cp".into(), self.joined_class_path()?, ENGINE_CLASS.into()]);
        }
        let urls = self.class_path().filter_map(|jar| Url::from_file_path(jar).ok());
        let class_path = urls.map(String::from).collect::<Vec<_>>().join(" ");
        let lines: Vec<_> = class_path.as_bytes().chunks(MANIFEST_WIDTH).map(String::from_utf8_lossy).collect();
        let manifest = format!(
            "Main-Class: {ENGINE_CLASS}\nLauncher-Agent-Class: wheelslsp.agent.Agent\nCan-Retransform-Classes: true\n\
             Class-Path: {}\n",
            lines.join("\n ")
        );
        agent::pack(launcher, Path::new(""), &[], &[("META-INF/MANIFEST.MF", &manifest)])?;
        Ok(vec!["-jar".into(), java_path(launcher).into()])
    }

    fn class_path(&self) -> impl Iterator<Item = &PathBuf> {
        self.jars.class_path().chain([&self.agent.jar])
    }

    fn joined_class_path(&self) -> io::Result<OsString> {
        env::join_paths(self.class_path().map(|jar| java_path(jar))).map_err(io::Error::other)
    }
}

/// Where SQLite's driver unpacks its DLL, if not in `folder`: Java loads none from a path outside the code page.
/// Every user may create files in the system's temporary folder, and only their owner can change them.
fn folder_for_libraries(folder: &Folder) -> Option<PathBuf> {
    let is_needed = cfg!(windows) && !folder.path().to_string_lossy().is_ascii();
    Some(Path::new(&env::var_os("SystemRoot").filter(|_| is_needed)?).join("Temp"))
}
