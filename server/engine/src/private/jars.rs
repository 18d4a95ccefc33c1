//! Finds the engine's jars. They are pinned by hash, so a copy is good whoever put it on this machine.

use std::path::{Path, PathBuf};

use super::{
    bundle::Bundle,
    fetch::fetch,
    installed,
    pinned::{ASM, COMPILER, DRIVERS, Jar, ORACLE, PDF_LOGGING, SERVER},
};
use crate::{
    Error, Monitor,
    ids::sha256_of_file,
    lock::{create_private, lock},
};

/// Where the checked jars are.
pub struct Jars {
    /// Lucee's first.
    server: Vec<PathBuf>,
    asm: PathBuf,
    pub(crate) compiler: PathBuf,
    /// The engine starts without it.
    pub(crate) pdf_logging: Option<PathBuf>,
    /// Those that are on this machine, by name.
    pub(crate) drivers: Vec<(&'static str, PathBuf)>,
}

impl Jars {
    /// `None` if one that the engine needs to start is missing or damaged.
    fn find(home: &Path) -> Option<Self> {
        Some(Self {
            server: SERVER.iter().map(|jar| jar.find(home)).collect::<Option<_>>()?,
            asm: ASM.find(home)?,
            compiler: COMPILER.find(home)?,
            pdf_logging: PDF_LOGGING.find(home),
            drivers: DRIVERS.iter().filter_map(|(name, jar)| Some((*name, jar.find(home)?))).collect(),
        })
    }

    pub fn lucee(&self) -> &Path {
        &self.server[0]
    }

    pub fn class_path(&self) -> impl Iterator<Item = &PathBuf> {
        self.server.iter().chain([&self.asm])
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        let drivers = self.drivers.iter().map(|(_, path)| path);
        self.class_path().chain([&self.compiler]).chain(&self.pdf_logging).chain(drivers)
    }
}

impl Jar {
    fn own_copy(&self, home: &Path) -> PathBuf {
        home.join("jars").join(self.file_name())
    }

    fn in_local_repository(&self) -> Option<PathBuf> {
        let path = format!(".m2/repository/{}", self.path_in_repository());
        Some(std::env::home_dir()?.join(path.split('/').collect::<PathBuf>()))
    }

    fn in_bundle(&self) -> Option<PathBuf> {
        Bundle::own().map(|bundle| bundle.jars().join(self.file_name()))
    }

    /// The bundle's copy, our own, the one in Maven's usual local repository, and those of other tools.
    fn candidates(&self, home: &Path) -> impl Iterator<Item = PathBuf> {
        let known = [self.in_bundle(), Some(self.own_copy(home)), self.in_local_repository()];
        known.into_iter().flatten().chain(installed::files_of_size(self.bytes))
    }

    fn is_at(&self, path: &Path) -> bool {
        if self.in_bundle().is_some_and(|bundled| bundled == path) {
            // It came with this program and under the same checksum, and hashing it would slow each start.
            return path.metadata().is_ok_and(|file| file.len() == self.bytes);
        }
        self.has_hash(path)
    }

    fn has_hash(&self, path: &Path) -> bool {
        sha256_of_file(path).is_ok_and(|hash| hash == self.sha256)
    }

    fn find(&self, home: &Path) -> Option<PathBuf> {
        self.candidates(home).find(|path| self.is_at(path))
    }
}

/// Whether the engine can start without fetching anything.
pub fn is_installed(home: &Path) -> bool {
    Jars::find(home).is_some()
}

/// Lucee's jar, if it is on this machine. Its hash is not checked, so it may be read but not run.
pub fn lucee_jar(home: &Path) -> Option<PathBuf> {
    SERVER[0].candidates(home).find(|path| path.is_file())
}

/// Fetches the jars if the engine cannot start without that.
pub fn install(home: &Path, monitor: Monitor) -> Result<Jars, Error> {
    Jars::find(home).map_or_else(|| install_all(home, monitor), Ok)
}

/// Fetches each jar that is missing, also the drivers that few apps need.
pub fn install_all(home: &Path, monitor: Monitor) -> Result<Jars, Error> {
    let folder = home.join("jars");
    create_private(&folder)?;
    let _lock = lock(&folder.join("lock"), "Waiting for another process to fetch the engine", monitor)?;
    let all = SERVER.iter().chain([&ASM, &COMPILER, &PDF_LOGGING]).chain(DRIVERS.map(|(_, jar)| jar));
    let altered = |jar: &Jar| jar.in_bundle().filter(|path| jar.is_at(path) && !jar.has_hash(path));
    if let Some(path) = all.clone().find_map(altered) {
        return Err(Error::DamagedBundle(path));
    }
    let missing: Vec<_> = all.filter(|jar| jar.find(home).is_none()).collect();
    if !missing.is_empty() {
        fetch(&missing, &folder, monitor).map_err(|error| why_missing(&missing, home, error))?;
    }
    if let Some(damaged) = missing.iter().find(|jar| jar.find(home).is_none()) {
        let own = damaged.own_copy(home);
        // Maven would copy a damaged one from its local repository again.
        let in_repository = damaged.in_local_repository().filter(|path| path.exists());
        return Err(Error::DamagedJar(in_repository.unwrap_or(own)));
    }
    Jars::find(home).ok_or(Error::DamagedJar(folder))
}

/// Says more than the `error` of fetching can: a download holds each jar but Oracle's driver.
fn why_missing(missing: &[&Jar], home: &Path, error: Error) -> Error {
    if matches!(error, Error::Cancelled) {
        return error;
    }
    match (missing.iter().find(|jar| jar.artifact != ORACLE.artifact), Bundle::own()) {
        (Some(jar), Some(bundle)) => Error::DamagedBundle(bundle.jars().join(jar.file_name())),
        (Some(_), None) => error,
        (None, _) if ORACLE.own_copy(home).exists() => Error::DamagedJar(ORACLE.own_copy(home)),
        (None, _) => Error::NoOracleDriver {
            coordinates: format!("{}:{}:{}", ORACLE.group, ORACLE.artifact, ORACLE.version),
            place: ORACLE.own_copy(home),
            cause: match error {
                Error::NoMaven(_) => "Maven, which would fetch it, is not on PATH.".into(),
                other => other.to_string(),
            },
        },
    }
}
