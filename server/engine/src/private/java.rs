//! Finds Java.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs, io};

use super::bundle::Bundle;
use crate::Error;

/// Names a Java to use in place of any other.
pub const JAVA_VARIABLE: &str = "WHEELS_LSP_JAVA_HOME";
const OLDEST: u32 = 17;

/// The one that the user chose for wheels-lsp, the bundle's, that of `JAVA_HOME`, or the one on `PATH`. The bundle's
/// comes before the last two, since those are set for other programs and are often too old.
pub fn find_java() -> Result<PathBuf, Error> {
    if let Some(chosen) = folder_in(JAVA_VARIABLE) {
        let cause = format!("{JAVA_VARIABLE} names {}, which has no bin/java.", chosen.display());
        return java_in(&chosen).ok_or(Error::NoJava(cause));
    }
    Bundle::own().map(Bundle::java).filter(|java| java.is_file()).map_or_else(system_java, Ok)
}

/// What tells one Java from another. The bundles of an editor and of an agent count as one, so they share an engine.
pub(crate) fn identity() -> String {
    match (folder_in(JAVA_VARIABLE), Bundle::own()) {
        (None, Some(bundle)) => fs::read_to_string(bundle.folder.join("java/release")).unwrap_or_default(),
        (chosen, _) => format!("{:?}", chosen.or_else(|| folder_in("JAVA_HOME"))),
    }
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

fn java_in(home: &Path) -> Option<PathBuf> {
    which::which(home.join("bin").join("java")).ok()
}

fn system_java() -> Result<PathBuf, Error> {
    let home = folder_in("JAVA_HOME");
    home.as_deref().and_then(java_in).or_else(|| on_path("java")).ok_or_else(|| {
        Error::NoJava(match home {
            Some(home) => format!("Java was not found in JAVA_HOME ({}) or on PATH.", home.display()),
            None => "Java was not found: JAVA_HOME is not set and `java` is not on PATH.".to_owned(),
        })
    })
}

/// What [`find_java`] finds, once it has shown that it runs and is new enough. macOS has a `java` even where no Java is installed.
pub fn working_java() -> Result<PathBuf, Error> {
    let java = find_java()?;
    verify(&java).map(|()| java)
}

pub(crate) fn verify(java: &Path) -> Result<(), Error> {
    let (status, said) = ask_version(java).map_err(|error| Error::unrunnable(java, &error))?;
    if !status.success() {
        // The first line repeats Java's option variables, which may hold passwords.
        let cause = said.lines().find(|line| !line.contains("Picked up ")).unwrap_or_default();
        return Err(Error::NoJava(format!("{} is no working Java. {cause}", java.display()).trim_end().into()));
    }
    let version = said.split_once(" version \"").map_or("", |(_, version)| version);
    match version.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default().parse() {
        Ok(..OLDEST) => Err(Error::NoJava(format!("{} is older than Java {OLDEST}.", java.display()))),
        _ => Ok(()),
    }
}

/// Through a file, as a process that Java leaves behind would hold a pipe open. Under Wine, one does.
fn ask_version(java: &Path) -> io::Result<(ExitStatus, String)> {
    let answer = tempfile::NamedTempFile::new()?;
    let mut command = java_command(java);
    let status =
        command.arg("-version").stdin(Stdio::null()).stdout(Stdio::null()).stderr(answer.reopen()?).status()?;
    Ok((status, String::from_utf8_lossy(&fs::read(answer.path())?).into()))
}

pub(crate) fn java_command(java: &Path) -> Command {
    let mut command = Command::new(crate::system::java_path(java));
    let locale =
        ["LC_ALL", "LC_CTYPE", "LANG"].iter().find_map(|name| env::var(name).ok().filter(|set| !set.is_empty()));
    if cfg!(target_os = "linux") && !locale.is_some_and(|locale| locale.to_lowercase().contains("utf")) {
        // Java decodes file names by the locale.
        command.env("LC_ALL", "C.UTF-8");
    }
    command
}

/// Passes over entries such as `.`, through which a project could supply the program.
pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let mut folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders.find_map(|folder| which::which(folder.join(program)).ok())
}

/// For a JVM that should have come up.
pub(super) fn ended_early(java: &Path, status: ExitStatus, log: PathBuf) -> Error {
    let launch = || Error::Launch { cause: format!("{} ended with {status}.", java.display()), log };
    verify(java).err().unwrap_or_else(launch)
}
