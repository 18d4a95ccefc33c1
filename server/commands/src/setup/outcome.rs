//! What `setup` reports.

use schemars::JsonSchema;
use serde::Serialize;

use super::client::Client;
use crate::{Changes, Output, Problem, Style, Text, counted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Connect,
    Check,
    Remove,
}

#[derive(Serialize, JsonSchema)]
pub struct Outcome {
    #[serde(flatten)]
    pub changes: Changes,
    pub clients: Vec<Client>,
    /// The program that `setup` names in an entry.
    pub command: String,
    /// What the server listed. Empty when it was not started.
    pub tools: Vec<String>,
    #[serde(skip)]
    pub names_user_copy: bool,
    #[serde(skip)]
    pub goal: Goal,
    #[serde(skip)]
    pub writes: bool,
    #[serde(skip)]
    pub has_changes: bool,
    #[serde(skip)]
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub start_failure: Option<String>,
}

impl Outcome {
    fn client_titles(&self) -> String {
        let titles: Vec<_> = self.clients.iter().map(|client| client.title()).collect();
        match titles.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
            _ => titles.concat(),
        }
    }

    fn is_out_of_date(&self) -> bool {
        self.goal == Goal::Check && self.has_changes
    }

    fn is_dry_run(&self) -> bool {
        !self.writes && self.goal != Goal::Check
    }

    fn verdict(&self) -> String {
        let (clients, tools) = (self.client_titles(), counted(self.tools.len(), "tool"));
        match (self.problems.first(), &self.start_failure) {
            (Some(Problem { path, line, message }), _) => format!("Not done: {path}:{line}: {message}"),
            _ if self.is_out_of_date() => "The set-up is missing or out of date. Run `wheels-lsp setup`.".into(),
            (None, Some(failure)) => failure.clone(),
            _ if self.is_dry_run() || self.goal == Goal::Remove && !self.has_changes => self.changes.summary(),
            _ if self.goal == Goal::Remove => "Removed the `wheels` server from the agents' settings.".into(),
            _ if self.has_changes => format!("Set up {clients}: the server starts and lists {tools}."),
            _ => format!("Already set up for {clients}: the server starts and lists {tools}."),
        }
    }

    fn user_copy_notice(&self) -> Option<String> {
        let notice = "wheels-lsp is not on PATH, so the files name a copy that only you have";
        let advice = "Before you commit them, put wheels-lsp on PATH and run setup again.";
        self.names_user_copy.then(|| format!("{notice}, {}. {advice}", self.command))
    }
}

impl Output for Outcome {
    fn summary(&self) -> String {
        [self.verdict()].into_iter().chain(self.user_copy_notice()).collect::<Vec<_>>().join(" ")
    }

    fn ok(&self) -> bool {
        self.problems.is_empty() && self.start_failure.is_none() && !self.is_out_of_date()
    }

    fn write(&self, text: &mut Text) {
        self.changes.write(text);
        for Problem { path, line, message } in self.problems.iter().skip(1) {
            text.line(Style::Bad, format!("{path}:{line}: {message}"));
        }
        if !self.ok() {
            text.line(Style::Bad, self.verdict());
        } else if !self.is_dry_run() {
            text.line(Style::Strong, self.verdict());
        }
        if !self.tools.is_empty() {
            text.line(Style::Faint, format!("Tools: {}", self.tools.join(", ")));
        }
        if let Some(notice) = self.user_copy_notice() {
            text.line(Style::Warning, notice);
        }
        if self.writes && self.has_changes && self.goal == Goal::Connect {
            for step in self.clients.iter().filter_map(|client| client.next_step()) {
                text.line(Style::Plain, step);
            }
        }
    }

    fn problems(&self) -> Vec<Problem> {
        self.problems.clone()
    }
}
