//! Fetches the pinned jars that are not on this machine.

use std::{
    env,
    fs::{self, File},
    path::Path,
    process::{Command, Stdio},
};

use super::{java::on_path, pinned::Jar};
use crate::{Error, Monitor, download::download, error::At};

/// Names a Maven repository, for a machine without Maven.
pub const REPOSITORY_VARIABLE: &str = "WHEELS_LSP_MAVEN_URL";
const COPY_GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy";

fn named_repository() -> Option<String> {
    env::var(REPOSITORY_VARIABLE).ok().filter(|url| !url.is_empty())
}

pub fn can_fetch() -> bool {
    named_repository().is_some() || on_path("mvn").is_some()
}

pub fn fetch(jars: &[&Jar], folder: &Path, monitor: Monitor) -> Result<(), Error> {
    let megabytes = jars.iter().map(|jar| jar.bytes).sum::<u64>().div_ceil(1_000_000);
    let announce = || (monitor.progress)(&format!("Fetching the engine's jars ({megabytes} MB, once)"));
    if let Some(repository) = named_repository() {
        announce();
        return jars.iter().try_for_each(|jar| from_repository(jar, &repository, folder, monitor));
    }
    let maven = on_path("mvn").ok_or_else(|| Error::NoMaven(jars.iter().map(|jar| jar.file_name()).collect()))?;
    announce();
    with_maven(&maven, jars, folder, monitor)
}

fn from_repository(jar: &Jar, repository: &str, folder: &Path, monitor: Monitor) -> Result<(), Error> {
    monitor.pause()?;
    let url = format!("{}/{}", repository.trim_end_matches('/'), jar.path_in_repository());
    // The address may hold a password, so it is not repeated.
    let bytes = download(&url).map_err(|error| {
        Error::Fetch(format!("{} is not to be had at {REPOSITORY_VARIABLE}: {error}.", jar.file_name()))
    })?;
    fs::write(folder.join(jar.file_name()), bytes).at(folder)
}

/// Maven knows the user's mirrors, proxies and credentials.
fn with_maven(maven: &Path, jars: &[&Jar], folder: &Path, monitor: Monitor) -> Result<(), Error> {
    fs::write(folder.join("pom.xml"), pom(jars)).at(folder)?;
    let log_path = folder.join("maven.log");
    let log = File::create(&log_path).at(&log_path)?;
    let mut child = Command::new(maven)
        .args(["--batch-mode", "--quiet", "--update-snapshots", COPY_GOAL])
        .arg("-DoutputDirectory=.")
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone().at(&log_path)?)
        .stderr(log)
        .spawn()
        .at(maven)?;
    let status = loop {
        if let Some(status) = child.try_wait().at(maven)? {
            break status;
        }
        if let Err(cancelled) = monitor.pause() {
            let _ = child.kill().and_then(|()| child.wait());
            return Err(cancelled);
        }
    };
    if status.success() {
        return Ok(());
    }
    // Maven's output may quote a mirror's address with its password, so it is named and not repeated.
    Err(Error::Fetch(format!("Maven ended with {status}. Its output is in {}.", log_path.display())))
}

/// The jars are items to copy and not dependencies, of which Maven would keep one release each.
fn pom(jars: &[&Jar]) -> String {
    let item = |Jar { group, artifact, version, .. }: &Jar| {
        format!(
            "<artifactItem><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>\
             <overWrite>true</overWrite></artifactItem>"
        )
    };
    let items: String = jars.iter().copied().map(item).collect();
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>wheels-lsp</groupId><artifactId>engine</artifactId>\
         <version>1</version><build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId>\
         <configuration><artifactItems>{items}</artifactItems></configuration></plugin></plugins></build></project>"
    )
}
