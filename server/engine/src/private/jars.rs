//! The jars that make up the engine. They are pinned by hash, so a copy is good whoever put it on this machine.

use std::path::{Path, PathBuf};

use super::{bundle::Bundle, fetch::fetch, installed};
use crate::{
    Error, Monitor,
    ids::sha256_of_file,
    lock::{create_private, lock},
};

/// The driver calls a few of Lucee's internals, so a new version needs the whole test suite.
pub const LUCEE_VERSION: &str = "7.0.2.106-RC";
const TOMCAT_VERSION: &str = "11.0.29";

pub struct Jar {
    pub group: &'static str,
    pub artifact: &'static str,
    pub version: &'static str,
    pub bytes: u64,
    sha256: &'static str,
}

const SERVER: [Jar; 5] = [
    Jar {
        group: "org.lucee",
        artifact: "lucee",
        version: LUCEE_VERSION,
        bytes: 65_208_894,
        sha256: "6f5dffc09a9d8748069cb291f466465020d76e46450b65594493032c0e3d6f8a",
    },
    Jar {
        group: "org.apache.tomcat.embed",
        artifact: "tomcat-embed-core",
        version: TOMCAT_VERSION,
        bytes: 3_708_366,
        sha256: "45302cad046c8b8c51ba80b34f2a01d1c75a66792587c3ac5e8fda9ff8abf837",
    },
    Jar {
        group: "org.apache.tomcat",
        artifact: "tomcat-jsp-api",
        version: TOMCAT_VERSION,
        bytes: 73_156,
        sha256: "fc1db6d37418417a589766b3c6db9de374330af266c9e24b52f8ca81da60584d",
    },
    Jar {
        group: "org.apache.tomcat",
        artifact: "tomcat-el-api",
        version: TOMCAT_VERSION,
        bytes: 97_861,
        sha256: "b29f048dc5262e13dd4c2aa1939c0050c3da077650854fb9fbfd16725926c438",
    },
    Jar {
        group: "org.xerial",
        artifact: "sqlite-jdbc",
        version: "3.50.3.0",
        bytes: 14_346_720,
        sha256: "a3f53a2aa15ae9425a9e793bbe9c8e5288febeb4b65ef5c1a4e80d4c2045cf08",
    },
];

/// The agent changes classes with this.
const ASM: Jar = Jar {
    group: "org.ow2.asm",
    artifact: "asm",
    version: "9.8",
    bytes: 126_113,
    sha256: "876eab6a83daecad5ca67eb9fcabb063c97b5aeb8cf1fca7a989ecde17522051",
};

/// Compiles the agent.
const COMPILER: Jar = Jar {
    group: "org.eclipse.jdt",
    artifact: "ecj",
    version: "3.38.0",
    bytes: 3_285_717,
    sha256: "97c566b120009c203a2fc8b291f4a9adbc171cf1ccb70f06f6b4e1828c00ce8e",
};

/// One release for each of H2's file formats.
const H2: [Jar; 4] = [
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "1.3.172",
        bytes: 1_549_098,
        sha256: "6ca30e38ccaa0c6f4264ef013327ef9ba5303f4be3d8fdbce0c3ae6451178c1e",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "1.4.200",
        bytes: 2_303_679,
        sha256: "3ad9ac4b6aae9cd9d3ac1c447465e1ed06019b851b893dd6a8d76ddb6d85bca6",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "2.1.214",
        bytes: 2_543_012,
        sha256: "d623cdc0f61d218cf549a8d09f1c391ff91096116b22e2475475fce4fbe72bd0",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "2.3.232",
        bytes: 2_651_157,
        sha256: "8dae62d22db8982c3dcb3826edb9c727c5d302063a67eef7d63d82de401f07d3",
    },
];

const ORACLE: Jar = Jar {
    group: "com.oracle.database.jdbc",
    artifact: "ojdbc11",
    version: "23.26.4.0.0",
    bytes: 8_828_929,
    sha256: "df977e9291499cd4ceee7d577462c285987dd2ad0216637c0865eb98956a9e6e",
};

/// The engine starts without these. `agent/Drivers.java` asks for each by its name.
const DRIVERS: [(&str, &Jar); 5] =
    [("h2.1.3", &H2[0]), ("h2.1.4", &H2[1]), ("h2.2.1", &H2[2]), ("h2.2.3", &H2[3]), ("oracle", &ORACLE)];

/// Where the checked jars are.
pub struct Jars {
    /// Lucee's first.
    server: Vec<PathBuf>,
    asm: PathBuf,
    pub(crate) compiler: PathBuf,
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
        self.class_path().chain([&self.compiler]).chain(self.drivers.iter().map(|(_, path)| path))
    }
}

impl Jar {
    pub fn file_name(&self) -> String {
        format!("{}-{}.jar", self.artifact, self.version)
    }

    pub fn path_in_repository(&self) -> String {
        format!("{}/{}/{}/{}", self.group.replace('.', "/"), self.artifact, self.version, self.file_name())
    }

    fn own_copy(&self, home: &Path) -> PathBuf {
        home.join("jars").join(self.file_name())
    }

    fn in_local_repository(&self) -> Option<PathBuf> {
        let path = format!(".m2/repository/{}", self.path_in_repository());
        Some(std::env::home_dir()?.join(path.split('/').collect::<PathBuf>()))
    }

    /// The bundle's copy, our own, the one in Maven's usual local repository, and those of other tools.
    fn candidates(&self, home: &Path) -> impl Iterator<Item = PathBuf> {
        let bundled = Bundle::own().map(|bundle| bundle.jars().join(self.file_name()));
        let known = [bundled, Some(self.own_copy(home)), self.in_local_repository()];
        known.into_iter().flatten().chain(installed::files_of_size(self.bytes))
    }

    fn is_at(&self, path: &Path) -> bool {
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
    let all = SERVER.iter().chain([&ASM, &COMPILER]).chain(DRIVERS.map(|(_, jar)| jar));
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
