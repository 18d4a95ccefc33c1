//! The language server while someone types.

use std::{thread, time::Duration};

use serde_json::{Value, json};

use crate::{
    support::{Sandbox, editor::Editor},
    timing::{cpu_time, memory, percentile, time},
};

const TIMED_EDITS: usize = 300;
/// A column, a model, a route, a method and a function.
const COMPLETED_AFTER: [&str; 5] = ["order=\"", "model(\"", "route=\"", ").", "; "];
const FURTHER_EDITS: usize = 10_000;

/// 95th percentiles.
pub struct Latency {
    pub diagnostics: f64,
    pub completion: f64,
    pub hover: f64,
    pub definition: f64,
}

pub struct Footprint {
    pub megabytes: f64,
    /// After the further edits.
    pub later_megabytes: f64,
    /// In five seconds.
    pub idle_cpu: f64,
}

pub fn start<'a>(sandbox: &'a Sandbox, program: &str) -> Editor<'a> {
    Editor::of(sandbox, sandbox.inside(program).arg("lsp"), Value::Null)
}

/// Retypes one statement at the end of a file: a finder of `model`, and a new mistake each time.
pub struct Typist<'a> {
    editor: Editor<'a>,
    model: String,
    /// The open file, and its text before and after the statement.
    uri: String,
    around: (String, String),
    version: usize,
}

impl<'a> Typist<'a> {
    pub fn new(sandbox: &'a Sandbox, program: &str, path: &str, model: &str) -> Self {
        let (text, mut editor) = (sandbox.read(path), start(sandbox, program));
        editor.open(path, &text);
        let around = match text.rfind('}').filter(|_| path.ends_with(".cfc")) {
            Some(end) => (format!("{}function typed() {{\n", &text[..end]), format!("\n}}\n{}", &text[end..])),
            None => (format!("{text}<cfscript>\n"), "\n</cfscript>".into()),
        };
        let mut typist = Self { uri: editor.uri(path), editor, model: model.into(), around, version: 1 };
        typist.edit();
        // References read the whole app, so that everything is measured with a full index.
        let mut everywhere = typist.place("model(\"");
        everywhere["context"] = json!({ "includeDeclaration": true });
        typist.editor.request("textDocument/references", everywhere);
        typist
    }

    pub fn latency(&mut self) -> Latency {
        let sample = |_| {
            let diagnostics = self.edit();
            let completion = self.ask("completion", COMPLETED_AFTER[self.version % COMPLETED_AFTER.len()]);
            let [hover, definition] = ["hover", "definition"].map(|method| self.ask(method, "model(\""));
            [diagnostics, completion, hover, definition]
        };
        let samples: Vec<[f64; 4]> = (0..TIMED_EDITS).map(sample).collect();
        let [diagnostics, completion, hover, definition] =
            std::array::from_fn(|kind| percentile(0.95, samples.iter().map(|sample| sample[kind])));
        Latency { diagnostics, completion, hover, definition }
    }

    pub fn footprint(&mut self) -> Footprint {
        let process = self.editor.server.id();
        let megabytes = memory(process, "VmRSS");
        (0..FURTHER_EDITS).for_each(|_| _ = self.edit());
        self.wait_until_idle();
        let (later_megabytes, cpu_before) = (memory(process, "VmRSS"), cpu_time(process));
        thread::sleep(Duration::from_secs(5));
        Footprint { megabytes, later_megabytes, idle_cpu: (cpu_time(process) - cpu_before).max(0.0) }
    }

    fn statement(&self) -> String {
        format!(r#"model("{}").findAll(order="id"); URLFor(route="nowhere{}x");"#, self.model, self.version)
    }

    fn text(&self) -> String {
        [&*self.around.0, &self.statement(), &self.around.1].concat()
    }

    /// One character into the string that follows `after`.
    fn place(&self, after: &str) -> Value {
        let character = self.statement().find(after).unwrap() + after.len() + 1;
        let position = json!({ "line": self.around.0.lines().count(), "character": character });
        json!({ "textDocument": { "uri": self.uri }, "position": position })
    }

    /// The time until the diagnostics of this very edit arrive.
    pub fn edit(&mut self) -> f64 {
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": self.text() }] });
        self.editor.received.clear();
        time(|| {
            self.editor.notify("textDocument/didChange", params);
            self.editor.wait_for(|message| message["params"]["version"] == self.version);
        })
    }

    /// The pause leaves the whole app checked and published for the next edit, which is when the index holds most.
    pub fn edit_and_pause(&mut self) -> f64 {
        let taken = self.edit();
        self.wait_until_idle();
        taken
    }

    /// Until the check of the closed files, which follows the last edit, has ended.
    pub fn wait_until_idle(&self) {
        const IDLE_MILLISECONDS: f64 = 20.0;
        let process = self.editor.server.id();
        loop {
            let before = cpu_time(process);
            // Longer than the server waits before it starts on the closed files.
            thread::sleep(Duration::from_secs(1));
            if cpu_time(process) - before < IDLE_MILLISECONDS {
                return;
            }
        }
    }

    fn ask(&mut self, method: &str, after: &str) -> f64 {
        let place = self.place(after);
        time(|| assert!(!self.editor.request(&format!("textDocument/{method}"), place).is_null(), "{method}"))
    }
}
