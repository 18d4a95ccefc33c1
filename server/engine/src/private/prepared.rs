//! What is made once and serves every engine: the agent, a snapshot of Lucee's folder, a store of the engines' own
//! work such as the compiled pages of Wheels, and an archive of classes.
//!
//! A bundle brings all four. What it lacks is made in the per-user folder. Only the agent is needed to start.

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Child,
    thread,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use super::{
    agent::{self, Agent},
    bundle::Bundle,
    class_archive::ClassArchive,
    folder::Folder,
    jvm::{self, Jvm},
    rehearsal::{self, Rehearsal, Start},
    snapshot,
};
use crate::{
    Error, LUCEE_VERSION, Monitor,
    error::At,
    find_java,
    ids::{random_id, sha256},
    install,
    lock::{create_private, lock},
};

/// Names the folder to prepare in, in place of the one in the per-user folder.
pub const PREPARED_VARIABLE: &str = "WHEELS_LSP_PREPARED";

const SNAPSHOT: &str = "lucee.zip";
const BUNDLED_CLASSES: &str = "classes.jsa";
const STORE: &str = "store";
const REHEARSALS: &str = "rehearsals";
const WAITING: &str = "Waiting for another process to prepare the engine";

/// A Java that can write no archive is not asked at every start.
const RETRY_AFTER: Duration = Duration::from_secs(24 * 60 * 60);
/// Each Java and each version of this program has an archive of its own, and each version its own store.
const KEEP_CLASSES: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// The modification time of a bundle's jars, in seconds. Java refuses an archive if one has changed.
const BUNDLE_TIME: Duration = Duration::from_secs(1_700_000_000);

pub struct Prepared {
    pub jvm: Jvm,
    /// Where this user's files go.
    own: PathBuf,
    bundled: Option<PathBuf>,
    /// Sums up the Java and the jars, which an archive of classes is bound to.
    stamp: String,
    /// Where that archive is or will be.
    classes: PathBuf,
}

/// Does now what would be done beside the first start.
pub fn prepare(home: &Path, monitor: Monitor) -> Result<(), Error> {
    let prepared = Prepared::find(home, monitor)?;
    let _lock = lock(&prepared.own.join("lock"), WAITING, monitor)?;
    if prepared.is_complete() {
        return Ok(());
    }
    (monitor.progress)("Starting Lucee once, so that later starts are quick");
    let (java, mut child) = (&prepared.jvm.java, prepared.rehearse(Start::Now)?);
    let status = loop {
        match child.try_wait().at(java)? {
            Some(status) => break status,
            None => monitor.pause().inspect_err(|_| _ = child.kill())?,
        }
    };
    prepared.collect();
    // Some Javas cannot write an archive, which is no fault.
    tracing::info!(%status, is_complete = prepared.is_complete(), log = ?prepared.log(), "rehearsal finished");
    Ok(())
}

impl Prepared {
    /// Fetches the jars and builds the agent, if that is needed.
    pub fn find(home: &Path, monitor: Monitor) -> Result<Self, Error> {
        let (java, jars) = (find_java()?, install(home, monitor)?);
        let sources = (agent::SOURCES, agent::RESOURCES, rehearsal::FILES, jvm::OPTIONS, LUCEE_VERSION);
        let version = &sha256(format!("{sources:?}").as_bytes())[..16];
        let named = env::var_os(PREPARED_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let own = named.unwrap_or_else(|| home.join("prepared")).join(version);
        create_private(&own)?;
        let own = std::path::absolute(&own).at(&own)?;
        let bundled = Bundle::own().map(|bundle| bundle.folder.join("prepared").join(version));

        let agent = match bundled.iter().chain([&own]).filter(|it| can_hold_agent(it)).find_map(|it| Agent::find(it)) {
            Some(agent) => agent,
            None if !can_hold_agent(&own) => return Err(Error::UnusableHome(home.to_owned())),
            None => {
                let _lock = lock(&own.join("lock"), WAITING, monitor)?;
                (monitor.progress)("Preparing the engine (once)");
                Agent::find(&own).map_or_else(|| Agent::build(&own, &java, &jars), Ok)?
            }
        };
        let stores = bundled.iter().chain([&own]).map(|folder| folder.join(STORE)).collect();
        let jvm = Jvm { java, jars, agent, stores };
        let is_being_packed = bundled.as_ref().is_some_and(|bundled| is_same_folder(bundled, &own));
        let bundled_classes = bundled.as_ref().map(|folder| folder.join(BUNDLED_CLASSES));
        let bundled_classes = bundled_classes.filter(|file| (is_being_packed || file.exists()) && is_as_packed(&jvm));
        let stamp = stamp_of(&jvm);
        let bundled_classes = bundled_classes.filter(|_| !refusal(&own, &stamp).exists());
        let classes = bundled_classes.unwrap_or_else(|| own.join(format!("{stamp}.jsa")));
        let prepared = Self { jvm, own, bundled, stamp, classes };
        if let Some(_lock) = prepared.try_lock() {
            prepared.collect();
        }
        Ok(prepared)
    }

    pub fn classes(&self) -> Option<ClassArchive<'_>> {
        let version = self.version_of_classes().filter(|_| self.jvm.can_name_agent())?;
        let is_verified = fs::read(self.verification()).is_ok_and(|verified| verified == version.as_bytes());
        Some(ClassArchive { file: &self.classes, is_verified })
    }

    /// For an archive with which an engine has started.
    pub fn trust_classes(&self) {
        if let Some(version) = self.version_of_classes() {
            let _ = fs::write(self.verification(), version);
        }
    }

    fn version_of_classes(&self) -> Option<String> {
        let file = fs::metadata(&self.classes).ok()?;
        Some(format!("{:?}", (&self.classes, file.len(), file.modified().ok()?)))
    }

    fn verification(&self) -> PathBuf {
        self.own.join(format!("{}.verified", self.stamp))
    }

    /// For an archive that kept an engine from starting. A bundle stays as it is, and this user gets another.
    pub fn discard_classes(&self) {
        if self.classes.starts_with(&self.own) {
            let _ = fs::remove_file(&self.classes);
        } else {
            let _ = File::create(refusal(&self.own, &self.stamp));
        }
    }

    /// Replaces Lucee's files in `folder`. Without a good snapshot none are left, and Lucee installs itself.
    pub fn install_lucee(&self, folder: &Folder) {
        let _ = fs::remove_dir_all(folder.lucee());
        for file in self.snapshots() {
            let Err(error) = snapshot::unpack(&file, self.jvm.jars.lucee(), &folder.lucee()) else { return };
            tracing::warn!(?file, %error, "the snapshot of Lucee could not be unpacked");
            let _ = fs::remove_dir_all(folder.lucee());
            if file.starts_with(&self.own) {
                let _ = fs::remove_file(file);
            }
        }
    }

    /// Has what is missing made in the background. A later start finds it.
    pub fn complete_later(&self) {
        let Some(_lock) = self.try_lock() else { return };
        if self.is_complete() || age(&self.log()).is_some_and(|age| age < RETRY_AFTER) {
            return;
        }
        match self.rehearse(Start::Later) {
            Ok(mut child) => _ = thread::spawn(move || child.wait()),
            Err(error) => tracing::warn!(%error, "the rehearsal did not start"),
        }
    }

    fn is_complete(&self) -> bool {
        self.snapshots().next().is_some() && (self.classes.exists() || !self.jvm.can_name_agent())
    }

    fn snapshots(&self) -> impl Iterator<Item = PathBuf> {
        self.bundled.iter().chain([&self.own]).map(|folder| folder.join(SNAPSHOT)).filter(|file| file.exists())
    }

    fn log(&self) -> PathBuf {
        self.own.join(format!("{}.log", self.stamp))
    }

    fn try_lock(&self) -> Option<File> {
        lock(&self.own.join("lock"), WAITING, Monitor { cancelled: &|| true, ..Monitor::NONE }).ok()
    }

    fn rehearse(&self, start: Start) -> Result<Child, Error> {
        self.remove_old_classes();
        // An earlier one may still be running in the background.
        let folder = Folder::at(self.own.join(REHEARSALS).join(&random_id()[..8]));
        Rehearsal(folder).begin(&self.jvm, &self.classes, &self.log(), start)
    }

    /// Takes the snapshot from a rehearsal that has finished, and clears up. The caller holds the lock.
    fn collect(&self) {
        for rehearsal in Rehearsal::all_in(&self.own.join(REHEARSALS)) {
            let Some(lucee) = rehearsal.finished_lucee() else {
                if age(rehearsal.0.path()).is_some_and(|age| age > RETRY_AFTER) {
                    rehearsal.remove();
                }
                continue;
            };
            if let Err(error) = snapshot::take(&lucee, self.jvm.jars.lucee(), &self.own.join(SNAPSHOT)) {
                tracing::warn!(%error, "the snapshot of Lucee could not be taken");
            }
            rehearsal.remove();
        }
    }

    /// One that is still in use is made again.
    fn remove_old_classes(&self) {
        let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        for file in self.own.parent().into_iter().flat_map(entries).flat_map(|version| entries(&version)) {
            if age(&file).is_none_or(|age| age < KEEP_CLASSES) {
                continue;
            }
            if file.extension().is_some_and(|it| it == "jsa") {
                let _ = fs::remove_file(file);
            } else if file.ends_with(STORE) && !file.starts_with(&self.own) {
                let _ = fs::remove_dir_all(file);
            }
        }
    }
}

/// The file which says that Java refused the bundle's archive.
fn refusal(own: &Path, stamp: &str) -> PathBuf {
    own.join(format!("{stamp}.refused"))
}

/// Java takes what follows a `=` for the agent's options.
fn can_hold_agent(folder: &Path) -> bool {
    !folder.to_string_lossy().contains('=')
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

/// Whether Java and each jar are the bundle's, with the time that they had when it was packed. A zip loses those
/// times, so they are put back where the bundle can be written.
fn is_as_packed(jvm: &Jvm) -> bool {
    let time = UNIX_EPOCH + BUNDLE_TIME;
    let has_time = |jar: &Path| {
        let set_time = || File::options().read(true).write(cfg!(windows)).open(jar)?.set_modified(time);
        modified(jar) == Some(time) || set_time().is_ok()
    };
    Bundle::own().is_some_and(|bundle| {
        jvm.java == bundle.java() && jvm.files().all(|jar| jar.starts_with(&bundle.folder) && has_time(jar))
    })
}

fn stamp_of(jvm: &Jvm) -> String {
    let files = jvm.files().chain([&jvm.java]).map(|file| (file.canonicalize().ok(), modified(file)));
    sha256(format!("{:?}", files.collect::<Vec<_>>()).as_bytes())[..16].to_owned()
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

fn age(path: &Path) -> Option<Duration> {
    Some(modified(path)?.elapsed().unwrap_or_default())
}
