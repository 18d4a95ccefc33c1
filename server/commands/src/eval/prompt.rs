//! The console's line editor.

use std::{cell::RefCell, io::IsTerminal, path::PathBuf};

use ide::{Cursor, completion::completions};
use project::{App, Folder};
use rustyline::{
    CompletionType, Config, Editor, Helper,
    completion::Completer,
    error::ReadlineError,
    highlight::Highlighter,
    hint::Hinter,
    history::DefaultHistory,
    validate::{ValidationContext, ValidationResult, Validator},
};
use wheels::Index;

use crate::{Code, Error, Result, app_home};

pub struct Prompt {
    editor: Editor<Script, DefaultHistory>,
    history_file: PathBuf,
    pub is_interactive: bool,
}

impl Prompt {
    pub fn new(app: &App) -> Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).build();
        let mut editor = Editor::with_config(config).map_err(|error| {
            Error::new(Code::Failed, format!("The terminal cannot be used: {error}."), "Use `eval` instead.")
        })?;
        let path = app.path_in(Folder::Controllers, "WheelsLspConsole.cfc");
        editor.set_helper(Some(Script { index: RefCell::new(Index::new(app.clone())), path, earlier: String::new() }));
        let folder = app_home(app.root())?;
        // The console works without a history.
        _ = project::home::create_private(&folder);
        let history_file = folder.join("console-history");
        _ = editor.load_history(&history_file);
        Ok(Self { editor, history_file, is_interactive: std::io::stdin().is_terminal() })
    }

    /// `None` when the user leaves.
    pub fn read(&mut self) -> Option<String> {
        loop {
            let code = match self.editor.readline(if self.is_interactive { "wheels> " } else { "" }) {
                Ok(code) if ["exit", "quit"].contains(&code.trim().trim_end_matches(';')) => return None,
                Ok(code) if !code.trim().is_empty() => code,
                Ok(_) | Err(ReadlineError::Interrupted) => continue,
                Err(_) => return None,
            };
            if self.is_interactive {
                _ = self.editor.add_history_entry(&code);
                _ = self.editor.append_history(&self.history_file);
            }
            if let Some(script) = self.editor.helper_mut().filter(|_| !has_errors(&code)) {
                script.earlier += &format!("{code}\n;");
            }
            return Some(code);
        }
    }
}

fn has_errors(code: &str) -> bool {
    syntax::parse(code, syntax::Dialect::Script).has_errors()
}

/// What has been typed, read as an action of a controller that is never saved.
struct Script {
    index: RefCell<Index>,
    path: String,
    earlier: String,
}

impl Script {
    /// Where the word at the cursor starts in `line`, and what it could become.
    fn candidates(&self, line: &str, cursor: usize) -> Option<(usize, Vec<String>)> {
        let before = format!("component extends=\"Controller\" {{ function run() {{\n{}\n", self.earlier);
        self.index.borrow_mut().set_buffer(&self.path, &format!("{before}{line}\n}} }}"));
        let snapshot = self.index.borrow().snapshot();
        let source = snapshot.source(&self.path)?;
        let found = completions(&snapshot, Cursor::new(&source, before.len() + cursor));
        let start = (found.span.start as usize).checked_sub(before.len())?;
        let begun = line.get(start..cursor)?.to_lowercase();
        let labels = found.items.into_iter().map(|item| item.label);
        Some((start, labels.filter(|label| label.to_lowercase().starts_with(&begun)).collect()))
    }
}

impl Completer for Script {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.candidates(line, cursor).unwrap_or((cursor, Vec::new())))
    }
}

impl Validator for Script {
    /// Code with an open bracket goes on in the next line, until an empty one.
    fn validate(&self, typed: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let code = typed.input();
        let is_open = code.matches(['{', '(', '[']).count() > code.matches(['}', ')', ']']).count();
        let goes_on = is_open && has_errors(code) && !code.ends_with('\n');
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for Script {
    type Hint = String;
}

impl Highlighter for Script {}

impl Helper for Script {}

#[test]
fn completes_models_and_the_columns_of_an_earlier_variable() {
    let app = App::at(std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/apps/blog"))).unwrap();
    let (path, earlier) = ("app/controllers/Typed.cfc".into(), "post = model('Post').new();".into());
    let script = Script { index: RefCell::new(Index::new(app)), path, earlier };
    assert_eq!(script.candidates("model(\"Po", 9), Some((7, vec!["Post".into()])));
    assert!(script.candidates("post.tit", 8).unwrap().1.contains(&"title".into()));
}
