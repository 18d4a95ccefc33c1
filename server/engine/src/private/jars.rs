//! The jars that make up the engine: pinned by hash, found in the local Maven repository or fetched with `mvn`.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::java::on_path;
use crate::{
    Error, Monitor,
    error::At,
    ids::sha256,
    lock::{create_private, lock},
};

/// The driver calls a few of Lucee's internals, so a new version needs the whole test suite.
pub const LUCEE_VERSION: &str = "7.0.2.106-RC";
const TOMCAT_VERSION: &str = "11.0.29";
const COPY_GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy";

struct Jar {
    group: &'static str,
    artifact: &'static str,
    version: &'static str,
    sha256: &'static str,
}

const SERVER: [Jar; 5] = [
    Jar {
        group: "org.lucee",
        artifact: "lucee",
        version: LUCEE_VERSION,
        sha256: "6f5dffc09a9d8748069cb291f466465020d76e46450b65594493032c0e3d6f8a",
    },
    Jar {
        group: "org.apache.tomcat.embed",
        artifact: "tomcat-embed-core",
        version: TOMCAT_VERSION,
        sha256: "45302cad046c8b8c51ba80b34f2a01d1c75a66792587c3ac5e8fda9ff8abf837",
    },
    Jar {
        group: "org.apache.tomcat",
        artifact: "tomcat-jsp-api",
        version: TOMCAT_VERSION,
        sha256: "fc1db6d37418417a589766b3c6db9de374330af266c9e24b52f8ca81da60584d",
    },
    Jar {
        group: "org.apache.tomcat",
        artifact: "tomcat-el-api",
        version: TOMCAT_VERSION,
        sha256: "b29f048dc5262e13dd4c2aa1939c0050c3da077650854fb9fbfd16725926c438",
    },
    Jar {
        group: "org.xerial",
        artifact: "sqlite-jdbc",
        version: "3.50.3.0",
        sha256: "a3f53a2aa15ae9425a9e793bbe9c8e5288febeb4b65ef5c1a4e80d4c2045cf08",
    },
];

/// The agent changes classes with this.
const ASM: Jar = Jar {
    group: "org.ow2.asm",
    artifact: "asm",
    version: "9.8",
    sha256: "876eab6a83daecad5ca67eb9fcabb063c97b5aeb8cf1fca7a989ecde17522051",
};

/// Compiles the agent.
const COMPILER: Jar = Jar {
    group: "org.eclipse.jdt",
    artifact: "ecj",
    version: "3.38.0",
    sha256: "97c566b120009c203a2fc8b291f4a9adbc171cf1ccb70f06f6b4e1828c00ce8e",
};

/// One release for each of H2's file formats.
const H2: [Jar; 4] = [
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "1.3.172",
        sha256: "6ca30e38ccaa0c6f4264ef013327ef9ba5303f4be3d8fdbce0c3ae6451178c1e",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "1.4.200",
        sha256: "3ad9ac4b6aae9cd9d3ac1c447465e1ed06019b851b893dd6a8d76ddb6d85bca6",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "2.1.214",
        sha256: "d623cdc0f61d218cf549a8d09f1c391ff91096116b22e2475475fce4fbe72bd0",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "2.3.232",
        sha256: "8dae62d22db8982c3dcb3826edb9c727c5d302063a67eef7d63d82de401f07d3",
    },
];

/// Where the checked jars are.
pub struct Jars {
    /// Lucee's first.
    server: Vec<PathBuf>,
    asm: PathBuf,
    pub(crate) compiler: PathBuf,
    /// By series, such as `1.4`.
    pub(crate) h2: Vec<(&'static str, PathBuf)>,
}

impl Jars {
    /// Fails with the first jar that is missing or damaged.
    fn find(home: &Path) -> Result<Self, &'static Jar> {
        let find = |jar: &'static Jar| jar.find(home).ok_or(jar);
        let series = |jar: &'static Jar| jar.version.rsplit_once('.').map_or(jar.version, |(series, _)| series);
        Ok(Self {
            server: SERVER.iter().map(find).collect::<Result<_, _>>()?,
            asm: find(&ASM)?,
            compiler: find(&COMPILER)?,
            h2: H2.iter().map(|jar| Ok((series(jar), find(jar)?))).collect::<Result<_, _>>()?,
        })
    }

    pub fn class_path(&self) -> impl Iterator<Item = &PathBuf> {
        self.server.iter().chain([&self.asm])
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.class_path().chain([&self.compiler]).chain(self.h2.iter().map(|(_, path)| path))
    }
}

impl Jar {
    fn file_name(&self) -> String {
        format!("{}-{}.jar", self.artifact, self.version)
    }

    /// Our own copy, then the one in Maven's usual local repository.
    fn candidates(&self, home: &Path) -> impl Iterator<Item = PathBuf> {
        let in_repository = std::env::home_dir().map(|user| {
            let folders = [".m2", "repository"].into_iter().chain(self.group.split('.'));
            user.join(folders.chain([self.artifact, self.version]).collect::<PathBuf>())
        });
        [Some(home.join("jars")), in_repository].into_iter().flatten().map(|folder| folder.join(self.file_name()))
    }

    fn is_at(&self, path: &Path) -> bool {
        fs::read(path).is_ok_and(|bytes| sha256(&bytes) == self.sha256)
    }

    fn find(&self, home: &Path) -> Option<PathBuf> {
        self.candidates(home).find(|path| self.is_at(path))
    }
}

/// Whether the engine can start without fetching anything.
pub fn is_installed(home: &Path) -> bool {
    Jars::find(home).is_ok()
}

/// Lucee's jar, if it is on this machine. Its hash is not checked, so it may be read but not run.
pub fn lucee_jar(home: &Path) -> Option<PathBuf> {
    SERVER[0].candidates(home).find(|path| path.is_file())
}

/// Fetches the jars if need be.
pub fn install(home: &Path, monitor: Monitor) -> Result<Jars, Error> {
    if let Ok(jars) = Jars::find(home) {
        return Ok(jars);
    }
    let maven = on_path("mvn").ok_or(Error::NoMaven)?;
    let folder = home.join("jars");
    create_private(&folder)?;
    let _lock = lock(&folder.join("lock"), "Waiting for another process to fetch the engine", monitor)?;
    if let Ok(jars) = Jars::find(home) {
        return Ok(jars);
    }
    (monitor.progress)("Fetching Lucee, Tomcat and the database drivers with Maven (about 100 MB, once)");
    fetch(&maven, &folder, monitor)?;
    let damaged =
        |jar: &Jar| Error::DamagedJar(jar.candidates(home).filter(|path| path.exists()).last().unwrap_or_default());
    Jars::find(home).map_err(damaged)
}

/// Maven knows the user's mirrors, proxies and credentials, so it does the download.
fn fetch(maven: &Path, folder: &Path, monitor: Monitor) -> Result<(), Error> {
    fs::write(folder.join("pom.xml"), pom()).at(folder)?;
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
    Err(Error::Fetch(format!("it ended with {status}. Its output is in {}.", log_path.display())))
}

/// The jars are items to copy and not dependencies, of which Maven would keep one release each.
fn pom() -> String {
    let item = |Jar { group, artifact, version, .. }: &Jar| {
        format!(
            "<artifactItem><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>\
             <overWrite>true</overWrite></artifactItem>"
        )
    };
    let items: String = SERVER.iter().chain([&ASM, &COMPILER]).chain(&H2).map(item).collect();
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>wheels-lsp</groupId><artifactId>engine</artifactId>\
         <version>1</version><build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId>\
         <configuration><artifactItems>{items}</artifactItems></configuration></plugin></plugins></build></project>"
    )
}
