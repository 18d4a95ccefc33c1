//! The folder that a download has beside the program, with a Java runtime and the jars. `scripts/package` fills it.

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

#[derive(Debug)]
pub struct Bundle {
    pub folder: PathBuf,
}

impl Bundle {
    /// A folder, or a file that holds the path of one. Unlike a folder, a file can be replaced while engines run.
    pub const NAME: &str = "wheels-lsp-bundle";

    /// That of the running program. One that Cargo installed has none.
    pub fn own() -> Option<&'static Self> {
        static OWN: LazyLock<Option<Bundle>> = LazyLock::new(|| Bundle::beside(&env::current_exe().ok()?));
        OWN.as_ref()
    }

    /// The one beside `program` or, if that is a link, beside what it leads to.
    pub fn beside(program: &Path) -> Option<Self> {
        let program = if program.is_symlink() { dunce::canonicalize(program).ok()? } else { program.to_owned() };
        let entry = program.with_file_name(Self::NAME);
        let folder = match fs::read_to_string(&entry) {
            Ok(named) => program.parent()?.join(named.lines().next()?),
            Err(_) => entry,
        };
        folder.is_dir().then_some(Self { folder })
    }

    pub fn java(&self) -> PathBuf {
        self.folder.join("java").join("bin").join(format!("java{EXE_SUFFIX}"))
    }

    pub fn jars(&self) -> PathBuf {
        self.folder.join("jars")
    }
}
