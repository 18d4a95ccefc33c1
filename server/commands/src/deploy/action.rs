//! The official deploy verbs, and what each can do.

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Leaves the hosts as they are.
    Looks,
    Changes,
}

const LOOKING: [&str; 6] = ["config", "init", "version", "docs", "audit", "details"];
const CHANGING: [&str; 7] = ["deploy", "redeploy", "rollback", "setup", "remove", "bootstrap", "exec"];
/// These take a second verb. Any that is not known to only look counts as a change.
const GROUPS: [&str; 8] = ["app", "proxy", "registry", "build", "accessory", "prune", "server", "lock"];
const LOOKING_IN_GROUP: [&str; 5] = ["details", "logs", "containers", "images", "status"];
const SECRET: [&str; 4] = ["secrets", "fetch-secrets", "extract-secrets", "print-secrets"];

pub struct Action {
    pub words: Vec<String>,
    pub reach: Reach,
}

impl Action {
    pub fn parse(verb: &str, rest: &[String]) -> Result<Self> {
        let verb = verb.to_ascii_lowercase();
        let second = rest.first().map(|word| word.to_ascii_lowercase());
        let reach = match (verb.as_str(), second.as_deref()) {
            (verb, _) if SECRET.contains(&verb) => {
                let message = format!("`deploy {verb}` prints secrets, which never belong in a result or a log.");
                return Err(Error::bad_input(message, "Run it with the official `wheels` itself."));
            }
            // The official CLI takes the word `server` for a command of its own.
            ("server", Some(inner @ ("exec" | "bootstrap"))) => return Self::parse(inner, &rest[1..]),
            (verb, None) if GROUPS.contains(&verb) || ["rollback", "exec"].contains(&verb) => {
                let message = format!("`deploy {verb}` needs a second word that says what to do.");
                return Err(Error::bad_input(message, "`deploy docs` lists the official CLI's help topics."));
            }
            (verb, Some(second)) if GROUPS.contains(&verb) && verb != "prune" && LOOKING_IN_GROUP.contains(&second) => {
                Reach::Looks
            }
            (verb, _) if LOOKING.contains(&verb) => Reach::Looks,
            (verb, _) if CHANGING.contains(&verb) || GROUPS.contains(&verb) => Reach::Changes,
            _ => return Err(Error::unknown("deploy action", &verb, [&CHANGING[..], &LOOKING, &GROUPS].concat())),
        };
        let action = Self { words: [&[verb], rest].concat(), reach };
        if reach == Reach::Looks {
            action.require_plain_words()?;
        }
        Ok(action)
    }

    /// The official CLI reads `-x` and `key=value` as options, and those can replace the verb or undo a dry run.
    fn require_plain_words(&self) -> Result<()> {
        match self.words.iter().find(|word| word.starts_with('-') || word.contains('=')) {
            Some(word) => Err(Error::bad_input(
                format!("The official CLI would read `{word}` as an option."),
                "Give options by name; `wheels-lsp deploy --help` lists them.",
            )),
            None => Ok(()),
        }
    }

    pub fn dry_run_flag(&self) -> Result<String> {
        if self.words[0] == "init" {
            return Err(Error::bad_input("The official `deploy init` has no dry run.", "Run it without one."));
        }
        self.require_plain_words().map(|()| "--dry-run".into())
    }
}
