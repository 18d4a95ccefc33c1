//! Decides what happens to each file.

use project::{
    plan::Plan,
    text::{TextFile, decode},
};

use super::{
    client::{Client, ConfigFile},
    entry::{self, Document, Flaw, Owner},
    json::Json,
    outcome::Goal,
    program::Program,
    toml::Toml,
};
use crate::{Problem, Result};

/// What planning found, beside the changes.
#[derive(Default)]
pub struct Merge {
    /// The files whose `wheels` entry is another server's.
    pub rivals: Vec<&'static str>,
    /// What keeps a client from using its file.
    pub problems: Vec<Problem>,
    /// Each way in which the files start the server.
    pub argument_lists: Vec<Vec<String>>,
}

struct Target<'a> {
    client: Client,
    path: &'static str,
    file: &'a TextFile,
}

impl Merge {
    pub fn plan(plan: &mut Plan, clients: &[Client], program: &Program, goal: Goal) -> Result<Self> {
        let mut merge = Self::default();
        for &client in clients {
            for file in client.files(plan.root()) {
                merge.plan_file(plan, client, file, &program.name, goal)?;
            }
        }
        Ok(merge)
    }

    fn plan_file(
        &mut self,
        plan: &mut Plan,
        client: Client,
        file: ConfigFile,
        program: &str,
        goal: Goal,
    ) -> Result<()> {
        let ConfigFile { path, needs_entry } = file;
        if !plan.root().join(path).exists() {
            if needs_entry && goal != Goal::Remove {
                plan.create(path, new_file(client, program), false)?;
                self.starts_with(Owner::of(&client.entry(program)));
            }
            return Ok(());
        }
        let target = Target { client, path, file: &plan.read(path)? };
        match parse(client, target.file.text()) {
            Ok((document, _)) if goal == Goal::Remove => remove(plan, &target, &*document),
            Ok((document, _)) if !needs_entry && document.entry().is_none() => Ok(()),
            Ok((document, unreadable)) => {
                if matches!(target.file.bytes(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
                    self.problems.push(target.problem(0, "Clients do not read UTF-16. Save it as UTF-8.".into()));
                }
                self.problems.extend(unreadable.map(|flaw| target.problem(flaw.offset, flaw.reason)));
                self.connect(plan, &target, &*document, program)
            }
            Err(Flaw { offset, reason }) => {
                self.problems.push(target.problem(offset, format!("{reason}, so the file was left alone.")));
                plan.skip(path, "cannot be read");
                if goal != Goal::Remove {
                    let snippet = decode(&new_file(client, program));
                    plan.note(format!("Mend {path} and run this again, or add by hand:\n{}", snippet.trim_end()));
                }
                Ok(())
            }
        }
    }

    fn connect(&mut self, plan: &mut Plan, target: &Target, document: &dyn Document, program: &str) -> Result<()> {
        let &Target { client, path, file } = target;
        let (old, new) = (document.entry(), client.entry(program));
        match old.as_ref().map(Owner::of) {
            None => plan.edit(path, file, &document.put(&new))?,
            Some(Owner::Us { program: written, arguments }) => {
                match written == program {
                    true => plan.skip(path, "up to date"),
                    false => plan.edit(path, file, &document.set_program(program))?,
                }
                if old.as_ref().is_some_and(entry::is_switched_off) {
                    plan.note(format!("The server is switched off in {path}, and stays so."));
                }
                self.starts_with(Owner::Us { program: written, arguments });
                return Ok(());
            }
            Some(owner) => {
                plan.create(path, file.edited(&document.put(&new)), true)?;
                if owner == Owner::Other {
                    self.rivals.push(path);
                    plan.note(format!("In {path}, this takes the place of another `wheels` server."));
                } else {
                    plan.note(format!("In {path}, this takes the place of the deprecated HTTP endpoint."));
                }
            }
        }
        self.starts_with(Owner::of(&new));
        Ok(())
    }

    fn starts_with(&mut self, owner: Owner) {
        if let Owner::Us { arguments, .. } = owner
            && !self.argument_lists.contains(&arguments)
        {
            self.argument_lists.push(arguments);
        }
    }
}

impl Target<'_> {
    fn problem(&self, offset: usize, message: String) -> Problem {
        let line = syntax::LineIndex::new(self.file.text()).line(offset) + 1;
        Problem { path: self.path.into(), line, message: project::inflect::capitalize(&message) }
    }
}

fn remove(plan: &mut Plan, target: &Target, document: &dyn Document) -> Result<()> {
    match document.entry().as_ref().map(Owner::of) {
        None => {}
        Some(Owner::Us { .. }) if document.holds_nothing_else() => plan.delete(target.path)?,
        // As a replacement, so that the trash keeps whatever the user had added to the entry.
        Some(Owner::Us { .. }) => plan.create(target.path, target.file.edited(&document.remove()), true)?,
        Some(_) => plan.skip(target.path, "its `wheels` server is another one"),
    }
    Ok(())
}

/// The document, and what in it the client cannot read although we can.
fn parse(client: Client, text: &str) -> Result<(Box<dyn Document + '_>, Option<Flaw>), Flaw> {
    if client == Client::Codex {
        return Ok((Box::new(Toml::parse(text, client.section())?), None));
    }
    let json = Json::parse(text, client.section())?;
    let comment = json.first_comment().filter(|_| !client.reads_comments()).map(|at| (at, "comment"));
    let comma =
        json.first_trailing_comma().filter(|_| !client.reads_trailing_commas()).map(|at| (at, "trailing comma"));
    let unreadable = comment.or(comma).map(|(offset, what)| Flaw {
        offset,
        reason: format!("{} ignores the whole file because of this {what}. Take it out.", client.title()),
    });
    Ok((Box::new(json), unreadable))
}

fn new_file(client: Client, program: &str) -> Vec<u8> {
    let blank = TextFile::new(client.blank_file().into());
    let (document, _) = parse(client, blank.text()).expect("a blank file parses");
    blank.edited(&document.put(&client.entry(program)))
}
