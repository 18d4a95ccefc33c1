//! Decides what happens to each file.

use std::{collections::HashMap, path::Path};

use project::{
    inflect::capitalize,
    plan::Plan,
    text::{TextEdit, TextFile, decode},
};
use serde_json::Value;

use super::{
    arguments,
    client::{Client, ConfigFile, PASSED_ON},
    entry::{self, Document, Flaw, Owner},
    json::Json,
    outcome::Goal,
    place::{self, Place},
    program::{self, Program},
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
    /// Whether a file names this user's program, so that there is a reason to start it.
    pub names_program: bool,
}

/// What one client needs done to its file.
enum Step {
    Leave,
    Skip(&'static str),
    Edit(Vec<TextEdit>),
    /// As an edit, but the old file goes to the trash.
    Replace(Vec<TextEdit>),
    Delete,
}

/// What becomes of one file, which several clients may share through links.
struct Draft {
    /// `None` for a new file.
    before: Option<Vec<u8>>,
    /// `None` deletes the file.
    content: Option<Vec<u8>>,
    goes_to_trash: bool,
}

struct Merger<'a> {
    root: &'a Path,
    program: &'a Program,
    goal: Goal,
    found: Merge,
    drafts: HashMap<String, Draft>,
    /// The paths in the order of the report, each with the reason if it is skipped.
    order: Vec<(String, Option<String>)>,
    notes: Vec<String>,
}

struct Target<'a> {
    client: Client,
    /// As the client names it.
    path: &'static str,
    place: &'a Place,
    file: &'a TextFile,
}

impl Merge {
    pub fn plan(plan: &mut Plan, clients: &[Client], program: &Program, goal: Goal) -> Result<Self> {
        let root = &plan.root().to_owned();
        let (found, drafts, order, notes) = Default::default();
        let mut merger = Merger { root, program, goal, found, drafts, order, notes };
        for &client in clients {
            client.files(root).into_iter().for_each(|file| merger.add(client, file));
        }
        merger.finish(plan)
    }
}

impl Merger<'_> {
    fn add(&mut self, client: Client, ConfigFile { path, needs_entry }: ConfigFile) {
        let is_wanted = needs_entry && self.goal != Goal::Remove;
        let place = match Place::of(self.root, path) {
            Ok(place) => place,
            Err(cause) if is_wanted || self.root.join(path).is_file() => {
                return self.leave_alone(client, path, 1, &cause, "cannot be read");
            }
            Err(_) => return,
        };
        let content = self.drafts.get(&place.path).map_or(&place.content, |draft| &draft.content).clone();
        let Some(content) = content.or_else(|| is_wanted.then(|| client.blank_file().into())) else { return };
        let target = Target { client, path, place: &place, file: &TextFile::new(content) };
        let (document, unreadable) = match parse(client, target.file.text()) {
            Ok(parsed) => parsed,
            Err(flaw) => {
                return self.leave_alone(client, path, target.line(flaw.offset), &flaw.reason, "cannot be read");
            }
        };
        let step = match self.goal {
            Goal::Remove => self.remove(&target, &*document),
            _ if !needs_entry && document.entry().is_none() => Step::Leave,
            _ => {
                if matches!(target.file.bytes(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
                    self.report(path, 1, "Clients do not read UTF-16. Save it as UTF-8.");
                }
                unreadable.into_iter().for_each(|flaw| self.report(path, target.line(flaw.offset), &flaw.reason));
                self.connect(&target, &*document)
            }
        };
        self.take(&target, step);
    }

    fn connect(&mut self, target: &Target, document: &dyn Document) -> Step {
        let &Target { client, path, place, .. } = target;
        let (old, new) = (document.entry(), client.entry(&self.program.name, self.root));
        let step = match old.as_ref().map(Owner::of) {
            None => Step::Edit(document.put(&new)),
            Some(Owner::Us { program: written, arguments }) => {
                if old.as_ref().is_some_and(entry::is_switched_off) {
                    self.notes.push(format!("The server is switched off in {path}, and stays so."));
                }
                self.check_arguments(target, document, &arguments);
                self.note_withheld_variables(path, old.as_ref(), &new);
                if written == self.program.name {
                    Step::Skip("up to date")
                } else if self.program.is_user_copy && program::is_portable(&written) {
                    self.report(path, target.line(document.entry_offset()), &self.program.why_not_started(&written));
                    return Step::Skip("its entry is portable");
                } else {
                    Step::Edit(document.set_program(&self.program.name))
                }
            }
            Some(_) if place.obstacle.is_some() => Step::Replace(document.put(&new)),
            Some(Owner::Official) => {
                self.found.rivals.push(path);
                self.notes.push(format!(
                    "In {path}, this takes the place of the official CLI's server. It takes the same calls, except \
                     that `lookup` is named `docs`."
                ));
                Step::Replace(document.put(&new))
            }
            Some(Owner::Other) => {
                self.found.rivals.push(path);
                self.notes.push(format!("In {path}, this takes the place of another `wheels` server."));
                Step::Replace(document.put(&new))
            }
            Some(Owner::OldEndpoint) => {
                self.notes.push(format!("In {path}, this takes the place of the deprecated HTTP endpoint."));
                Step::Replace(document.put(&new))
            }
        };
        self.found.names_program |= place.obstacle.is_none() || matches!(step, Step::Skip(_));
        step
    }

    /// The list is the user's once it is written, and may be short on purpose.
    fn note_withheld_variables(&mut self, path: &str, old: Option<&Value>, new: &Value) {
        let listed = old.and_then(|entry| entry[PASSED_ON].as_array());
        let needed = new[PASSED_ON].as_array().into_iter().flatten();
        let withheld: Value =
            needed.filter(|name| listed.is_none_or(|listed| !listed.contains(name))).cloned().collect();
        if withheld.get(0).is_some() {
            self.notes.push(format!(
                "The server sees these variables only if `{PASSED_ON}` in {path} names them: {withheld}."
            ));
        }
    }

    fn check_arguments(&mut self, target: &Target, document: &dyn Document, arguments: &[String]) {
        let path = target.path;
        match arguments::check(arguments, self.root) {
            Ok(None) => {}
            Ok(Some(folder)) => {
                let folder = folder.escape_debug().to_string().replace(r"\\", r"\");
                self.notes
                    .push(format!("{path} has its client serve the CFML tools in {folder}. They were not tried."));
            }
            Err(cause) => {
                let message = format!("The server does not start from this entry, because {cause}");
                self.report(path, target.line(document.entry_offset()), &message);
            }
        }
    }

    fn remove(&self, target: &Target, document: &dyn Document) -> Step {
        match document.entry().as_ref().map(Owner::of) {
            None => Step::Leave,
            Some(Owner::Us { .. })
                if document.holds_nothing_else() && !place::is_linked_to(self.root, &target.place.path) =>
            {
                Step::Delete
            }
            // As a replacement, so that the trash keeps whatever the user had added to the entry.
            Some(Owner::Us { .. }) => Step::Replace(document.remove()),
            Some(_) => Step::Skip("its `wheels` server is another one"),
        }
    }

    fn take(&mut self, target: &Target, step: Step) {
        let &Target { client, path, place, file } = target;
        let (content, goes_to_trash) = match step {
            Step::Leave => return,
            Step::Skip(_) if self.drafts.contains_key(&place.path) => return self.skip_link(target),
            Step::Skip(reason) => return self.order.push((path.into(), Some(reason.into()))),
            Step::Edit(edits) => (Some(file.edited(&edits)), false),
            Step::Replace(edits) => (Some(file.edited(&edits)), true),
            Step::Delete => (None, true),
        };
        if let Some(obstacle) = place.obstacle {
            return self.leave_alone(client, path, 1, obstacle, "cannot be changed");
        }
        let earlier = self.drafts.remove(&place.path);
        if earlier.is_none() {
            self.order.push((place.path.clone(), None));
        }
        let goes_to_trash = goes_to_trash || earlier.is_some_and(|earlier| earlier.goes_to_trash);
        self.drafts.insert(place.path.clone(), Draft { before: place.content.clone(), content, goes_to_trash });
        self.skip_link(target);
    }

    fn skip_link(&mut self, Target { path, place, .. }: &Target) {
        if *path != place.path {
            self.order.push((path.to_string(), Some(format!("a link to {}", place.path))));
        }
    }

    /// One client's file never keeps the others from being set up.
    fn leave_alone(&mut self, client: Client, path: &str, line: u32, cause: &str, in_short: &str) {
        self.report(path, line, &format!("{cause}, so the file was left alone."));
        self.order.push((path.into(), Some(in_short.into())));
        self.notes.push(match self.goal {
            Goal::Remove => format!("Mend {path} and run this again, or take the `wheels` entry out by hand."),
            _ => format!(
                "Mend {path} and run this again, or add by hand:\n{}",
                snippet(client, &self.program.name, self.root)
            ),
        });
    }

    fn report(&mut self, path: &str, line: u32, message: &str) {
        self.found.problems.push(Problem { path: path.into(), line, message: capitalize(message) });
    }

    fn finish(mut self, plan: &mut Plan) -> Result<Merge> {
        for (path, skipped) in self.order {
            if let Some(reason) = skipped {
                plan.skip(&path, reason);
            } else if let Some(Draft { before, content, goes_to_trash }) = self.drafts.remove(&path) {
                match (before, content) {
                    (_, None) => plan.delete(&path)?,
                    (None, Some(content)) => plan.create(&path, content, false)?,
                    (Some(_), Some(content)) if goes_to_trash => plan.create(&path, content, true)?,
                    (Some(before), Some(content)) => plan.rewrite(&path, &TextFile::new(before), content)?,
                }
            }
        }
        self.notes.into_iter().for_each(|note| plan.note(note));
        Ok(self.found)
    }
}

impl Target<'_> {
    fn line(&self, offset: usize) -> u32 {
        syntax::LineIndex::new(self.file.text()).line(offset) + 1
    }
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

/// A file that holds only the entry.
fn snippet(client: Client, program: &str, root: &Path) -> String {
    let blank = TextFile::new(client.blank_file().into());
    let (document, _) = parse(client, blank.text()).expect("a blank file parses");
    decode(&blank.edited(&document.put(&client.entry(program, root)))).trim_end().into()
}
