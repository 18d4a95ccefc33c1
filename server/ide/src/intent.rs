//! What the user may want done. The registry turns an intent into a command.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Model,
    Controller,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    /// `attributes` are those that the code already passes, as `name:type`.
    GenerateModel {
        name: String,
        attributes: Vec<String>,
    },
    GenerateSpec {
        subject: Subject,
        name: String,
    },
    RunSpecFile {
        path: String,
    },
    RunSuite {
        path: String,
        line: u32,
        title: String,
    },
    RunCase {
        path: String,
        line: u32,
        title: String,
    },
    MigrateToLatest,
    MigrateUp,
    MigrateDown,
}
