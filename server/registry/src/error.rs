//! Why a verb was refused or could not finish.

use project::{DiscoverError, plan::PlanError};
use serde::{Deserialize, Serialize};
use wheels::InvalidFile;

use crate::{Output, Problem, output::Rendered};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Failed,
    Cancelled,
    /// A bug of ours.
    Internal,
    BadInput,
    NeedsConsent,
    Conflict,
    UnsavedChanges,
    Busy,
    NoApp,
    NoJava,
    NoEngine,
    NoFramework,
    NoDatabase,
    NoServer,
    NoProgram,
    NoNetwork,
}

impl Code {
    /// 1 ran and failed, 2 was refused with nothing changed, 3 lacks something.
    pub fn exit_code(self) -> u8 {
        use Code::*;
        match self {
            Failed | Cancelled | Internal => 1,
            BadInput | NeedsConsent | Conflict | UnsavedChanges | Busy => 2,
            NoApp | NoJava | NoEngine | NoFramework | NoDatabase | NoServer | NoProgram | NoNetwork => 3,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Error {
    pub code: Code,
    /// The cause.
    pub message: String,
    /// The way out.
    pub hint: String,
    #[serde(skip)]
    pub(crate) details: Option<Box<Rendered>>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), details: None }
    }

    pub fn bad_input(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::BadInput, message, hint)
    }

    /// `what` says what would happen. An editor shows it as the question.
    pub fn needs_consent(what: impl Into<String>) -> Self {
        Self::new(Code::NeedsConsent, what, "To go ahead, repeat the command with --yes (as a tool call: yes=true).")
    }

    /// An unknown name of some `kind`, with the nearest known one or else a list of them.
    pub fn unknown<S: AsRef<str>>(kind: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        const MOST_LISTED: usize = 50;
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(S::as_ref).collect();
        let hint = match project::nearest(name, known.iter().copied()) {
            Some(nearest) => format!("Did you mean `{nearest}`?"),
            None if known.is_empty() => "There are none.".into(),
            None if known.len() > MOST_LISTED => {
                format!("There are {}, such as: {}.", known.len(), known[..MOST_LISTED].join(", "))
            }
            None => format!("Choose from: {}.", known.join(", ")),
        };
        Self::bad_input(format!("Unknown {kind} `{name}`."), hint)
    }

    /// The failures with a place that were added with [`Self::with`].
    pub fn problems(&self) -> &[Problem] {
        self.details.as_ref().map_or(&[], |details| &details.problems)
    }

    /// Adds a result's keys, text and problems, such as what would be lost.
    pub fn with(self, details: impl Output) -> Self {
        Self { details: Some(Box::new(Rendered::of(&details))), ..self }
    }
}

/// `text` with a capital and a full stop.
fn sentence(text: impl ToString) -> String {
    format!("{}.", project::inflect::capitalize(&text.to_string()))
}

impl From<DiscoverError> for Error {
    fn from(error: DiscoverError) -> Self {
        let hint = match error {
            DiscoverError::NoApp(_) => {
                "Run this inside an app (a folder with config/routes.cfm), name one with --root, or start one with \
                 `wheels-lsp new NAME`."
            }
            DiscoverError::SeveralApps(..) => "Name one with --root.",
        };
        Self::new(Code::NoApp, sentence(error), hint)
    }
}

impl From<PlanError> for Error {
    fn from(error: PlanError) -> Self {
        let (code, hint) = match error {
            PlanError::Exists(_) => {
                (Code::Conflict, "Choose another name, or pass --force to replace it; the old file goes to the trash.")
            }
            PlanError::Stale(_) => (Code::Conflict, "Nothing was changed. Run the command again."),
            PlanError::Outside(_) => {
                (Code::BadInput, "Use a path inside the app, with no symbolic link that leads out of it.")
            }
            PlanError::Busy => return Self::new(Code::Busy, sentence(error), "Wait for it to finish, and try again."),
            PlanError::Device { .. } => (Code::BadInput, "Choose another name."),
            PlanError::Io { ref source, .. } if project::plan::is_in_use(source) => (
                Code::Failed,
                "Nothing was changed. Close the program that has the file open, or check the file's permissions.",
            ),
            PlanError::Io { .. } => {
                (Code::Failed, "Nothing was changed. Check the permissions and the free space there.")
            }
        };
        Self::new(code, format!("{error}."), hint)
    }
}

impl From<InvalidFile> for Error {
    fn from(InvalidFile { place, reason }: InvalidFile) -> Self {
        let message = format!("{}:{} cannot be used: {reason}", place.path, place.line);
        Self::bad_input(message, "Correct that line, or delete the file.")
    }
}
