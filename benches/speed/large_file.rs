//! Large files in the language server, beside an earlier release. Each pair of times is ours and then theirs.

use serde_json::{Value, json};

use crate::{
    editing,
    support::{BINARY, Sandbox, editor::Editor},
    timing::{medians, time},
};

const ROUNDS: usize = 15;

pub struct Document {
    extension: &'static str,
    text: String,
}

pub fn view() -> Document {
    let line = |number| {
        format!(
            "<tr class=\"r{number}\"><td>#linkTo(route=\"post\", key=post.id, text=post.title)#</td>\
             <td><cfif Len(post.body)>#EncodeForHTML(post.body)#</cfif></td></tr>\n"
        )
    };
    Document {
        extension: "cfm",
        text: format!("\n<cfoutput>\n{}</cfoutput>\n", (0..3000).map(line).collect::<String>()),
    }
}

pub fn component() -> Document {
    let function = |number| {
        format!(
            "\t/** Finds some posts. */\n\tpublic any function find{number}(required numeric key, string order = \"id\") {{\n\
             \t\tvar posts = model(\"Post\").findAll(where=\"id > #key#\", order=arguments.order);\n\
             \t\tif (posts.recordCount == 0 && !StructKeyExists(params, \"all\")) {{\n\
             \t\t\treturn {{ count: 0, titles: [] }};\n\t\t}}\n\
             \t\tfor (var post in posts) total += Len(post.title) * 2;\n\t\treturn total;\n\t}}\n\n"
        )
    };
    Document { extension: "cfc", text: format!("\ncomponent {{\n{}}}\n", (0..1000).map(function).collect::<String>()) }
}

/// One open file, whose first line is empty at first.
struct Buffer<'a> {
    editor: Editor<'a>,
    uri: String,
    version: usize,
}

impl<'a> Buffer<'a> {
    fn open(sandbox: &'a Sandbox, program: &str, path: &str, text: &str) -> Self {
        let mut editor = editing::start(sandbox, program);
        editor.open(path, text);
        Self { uri: editor.uri(path), editor, version: 1 }
    }

    /// Types a line end at the very start, which moves every finding.
    fn press_key(&mut self) {
        self.version += 1;
        let start = json!({ "line": 0, "character": 0 });
        let change = json!({ "range": { "start": start, "end": start }, "text": "\n" });
        let document = json!({ "uri": self.uri, "version": self.version });
        self.editor.received.clear();
        self.editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    fn await_diagnostics(&mut self) {
        self.editor.wait_for(|message| message["params"]["version"] == self.version);
    }

    fn hover(&mut self, uri: &str, character: usize) -> Value {
        let position = json!({ "line": 0, "character": character });
        self.editor.request("textDocument/hover", json!({ "textDocument": { "uri": uri }, "position": position }))
    }
}

/// No rule checks a file of `vendor/`, and a hover on an empty line needs nothing but the parsed file.
pub fn parsing_beside(earlier: &str, document: Document) -> [f64; 2] {
    let (sandbox, path) = (Sandbox::blog(), format!("vendor/large.{}", document.extension));
    sandbox.write(&path, &document.text);
    let [mut ours, mut theirs] =
        [BINARY, earlier].map(|program| Buffer::open(&sandbox, program, &path, &document.text));
    let parse = |buffer: &mut Buffer| {
        time(|| {
            buffer.press_key();
            assert!(buffer.hover(&buffer.uri.clone(), 0).is_null());
        })
    };
    medians(ROUNDS, [&mut || parse(&mut ours), &mut || parse(&mut theirs)])
}

pub struct Typing {
    /// Until a completion in the same file is answered.
    pub key_to_answer: [f64; 2],
    pub key_to_diagnostics: [f64; 2],
    pub hover_elsewhere: [f64; 2],
}

pub fn typing_beside(earlier: &str) -> Typing {
    const PATH: &str = "app/views/posts/show.cfm";
    const OTHER: &str = "app/views/posts/other.cfm";
    let (sandbox, other) = (Sandbox::blog(), "<cfset model(\"Post\").count()>");
    // With a mistake in it, each key has diagnostics to wait for.
    let text = view().text + "<cfset model(\"Pots\").count()>";
    let last_line = text.lines().count() - 1;
    sandbox.write(PATH, &text);
    sandbox.write(OTHER, other);
    let [mut ours, mut theirs] = [BINARY, earlier].map(|program| Buffer::open(&sandbox, program, PATH, &text));
    let key = |buffer: &mut Buffer| {
        time(|| {
            buffer.press_key();
            buffer.await_diagnostics();
        })
    };
    let key_to_diagnostics = medians(ROUNDS, [&mut || key(&mut ours), &mut || key(&mut theirs)]);
    let complete = |buffer: &mut Buffer| {
        let taken = time(|| {
            buffer.press_key();
            // Each key has moved the last line down.
            let position = json!({ "line": last_line + buffer.version - 1, "character": "<cfset model(\"Po".len() });
            let place = json!({ "textDocument": { "uri": buffer.uri }, "position": position });
            assert!(buffer.editor.request("textDocument/completion", place).to_string().contains("Post"));
        });
        buffer.await_diagnostics();
        taken
    };
    let key_to_answer = medians(ROUNDS, [&mut || complete(&mut ours), &mut || complete(&mut theirs)]);

    ours.editor.open(OTHER, other);
    theirs.editor.open(OTHER, other);
    let hover = |buffer: &mut Buffer| {
        (0..5).for_each(|_| buffer.press_key());
        let uri = buffer.editor.uri(OTHER);
        let taken = time(|| assert!(!buffer.hover(&uri, "<cfset model(\"P".len()).is_null()));
        buffer.await_diagnostics();
        taken
    };
    Typing {
        key_to_answer,
        key_to_diagnostics,
        hover_elsewhere: medians(ROUNDS, [&mut || hover(&mut ours), &mut || hover(&mut theirs)]),
    }
}
