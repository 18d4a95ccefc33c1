//! Drop-in tools: the user's own CFML components, served as MCP tools.

mod declaration;
mod literal;
mod run;
mod settings;

use std::{
    collections::{HashMap, HashSet},
    fs,
    hash::{BuildHasher, RandomState},
    path::PathBuf,
    sync::{Mutex, PoisonError},
    time::Duration,
};

pub use declaration::DropInTool;
use literal::Reading;
use registry::CommandList;
use serde_json::Value;

use crate::{Caller, Code, Error, Result, Workspace};

/// A folder of tools. It is read afresh for each request, so there is nothing to restart.
pub struct DropIns {
    folder: PathBuf,
    time_limit: Duration,
    /// No tool may take the name of one of these.
    built_in: CommandList,
    hasher: RandomState,
    /// What the engine said of the files that are not all literals, by the hash of what that depends on.
    described: Mutex<HashMap<u64, Result<Value>>>,
    reported: Mutex<HashSet<String>>,
}

#[derive(Hash)]
struct ToolFile {
    /// The file's name.
    file: String,
    text: Result<String, String>,
}

#[derive(Default)]
pub struct Catalog {
    pub tools: Vec<DropInTool>,
    /// Why each of the files that were left out was.
    pub problems: Vec<String>,
}

impl DropIns {
    /// Changes whenever a tool may have.
    pub fn revision(&self) -> u64 {
        self.hasher.hash_one(self.sources())
    }

    pub fn list(&self, workspace: &Workspace, caller: &Caller) -> Catalog {
        self.read_until(|_| false, workspace, caller)
    }

    /// The error is what there is instead.
    pub fn find(&self, name: &str, workspace: &Workspace, caller: &Caller) -> Result<DropInTool, Catalog> {
        let is_meant = |tool: &DropInTool| tool.name.eq_ignore_ascii_case(name);
        let mut catalog = self.read_until(is_meant, workspace, caller);
        catalog.tools.pop_if(|last| is_meant(last)).ok_or(catalog)
    }

    /// The problems that this has not returned before, for a log.
    pub fn unreported(&self, mut problems: Vec<String>) -> Vec<String> {
        let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
        problems.retain(|problem| reported.insert(problem.clone()));
        problems
    }

    fn read_until(&self, is_enough: impl Fn(&DropInTool) -> bool, workspace: &Workspace, caller: &Caller) -> Catalog {
        let sources = self.sources();
        let mut readings: Vec<_> =
            sources.iter().map(|source| (source, source.text.as_deref().map(literal::read))).collect();
        // Calling a tool of literals must not wait for the engine to describe the others.
        readings.sort_by_key(|(_, reading)| matches!(reading, Ok(Reading::Computed { .. })));

        let mut catalog = Catalog::default();
        for (source, reading) in readings {
            let declared = match reading {
                Err(error) => Err(format!("It cannot be read: {error}.")),
                Ok(Reading::NoTool) => continue,
                Ok(_) if source.file.matches('.').count() > 1 => {
                    Err("Lucee cannot load a file with two dots in its name.".into())
                }
                Ok(Reading::Literal(declared)) => Ok(declared),
                Ok(Reading::Computed { has_own_base }) => {
                    let key = self.hasher.hash_one((source, has_own_base.then_some(&sources)));
                    self.described(key, &source.file, workspace, caller).map_err(|error| error.message)
                }
            };
            if declared.as_ref().is_ok_and(Value::is_null) {
                continue;
            }
            match declared.and_then(|declared| catalog.admit(&source.file, declared, self.built_in, caller)) {
                Ok(tool) if is_enough(tool) => break,
                Ok(_) => {}
                Err(cause) => catalog.problems.push(format!("{} is not served. {cause}", source.file)),
            }
        }
        catalog
    }

    fn described(&self, key: u64, file: &str, workspace: &Workspace, caller: &Caller) -> Result<Value> {
        let mut described = self.described.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = described.get(&key) {
            return known.clone();
        }
        let outcome = self.describe(file, &workspace.context(caller, None));
        // A missing Java, unlike a fault in the file, can be mended without an edit.
        if outcome.as_ref().err().is_none_or(|error: &Error| error.code == Code::Failed) {
            described.insert(key, outcome.clone());
        }
        outcome
    }

    fn sources(&self) -> Vec<ToolFile> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut sources: Vec<_> = entries
            .map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
            .filter(|(file, path)| !file.starts_with('.') && file.to_lowercase().ends_with(".cfc") && path.is_file())
            .map(|(file, path)| ToolFile { file, text: project::text::read(&path).map_err(|error| error.to_string()) })
            .collect();
        sources.sort_by(|a, b| a.file.cmp(&b.file));
        sources
    }
}

impl Catalog {
    fn admit(
        &mut self,
        file: &str,
        declared: Value,
        built_in: CommandList,
        caller: &Caller,
    ) -> Result<&DropInTool, String> {
        let tool = DropInTool::checked(file, declared)?;
        if built_in.find(&tool.name, caller.surface).is_ok() {
            return Err(format!("`{}` is the name of a built-in tool. Choose another.", tool.name));
        }
        if let Some(first) = self.tools.iter().find(|first| first.name.eq_ignore_ascii_case(&tool.name)) {
            return Err(format!("`{}` is already the name of the tool in {}. Choose another.", tool.name, first.file));
        }
        self.tools.push(tool);
        Ok(&self.tools[self.tools.len() - 1])
    }
}
