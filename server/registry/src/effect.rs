//! What a verb can do at worst.

/// In rising order of harm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Reads,
    /// Starts the app to read its database.
    ReadsDatabase,
    /// Changes the private engine, and nothing of the app.
    ManagesEngine,
    WritesFiles,
    /// Starts the app to read its database, and writes a file from that.
    CopiesDatabase,
    RunsApp,
    DeletesFiles,
    ChangesDatabase,
    ActsOnHosts,
}

impl Effect {
    pub const fn runs_cfml(self) -> bool {
        matches!(self, Self::ReadsDatabase | Self::CopiesDatabase | Self::RunsApp | Self::ChangesDatabase)
    }

    pub const fn changes_files(self) -> bool {
        matches!(self, Self::WritesFiles | Self::CopiesDatabase | Self::DeletesFiles)
    }

    pub fn is_read_only(self) -> bool {
        self <= Self::ReadsDatabase
    }

    pub fn is_destructive(self) -> bool {
        self >= Self::DeletesFiles
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Reads => "only reads",
            Self::ReadsDatabase => "reads the database",
            Self::ManagesEngine => "changes the private engine",
            Self::WritesFiles => "writes files",
            Self::CopiesDatabase => "reads the database and writes a file",
            Self::RunsApp => "runs the app",
            Self::DeletesFiles => "can delete files",
            Self::ChangesDatabase => "can change the database",
            Self::ActsOnHosts => "can act on remote hosts",
        }
    }
}
