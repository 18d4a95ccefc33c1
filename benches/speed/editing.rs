//! The language server while someone types in a controller.

use std::{thread, time::Duration};

use serde_json::json;

use crate::{
    support::{Sandbox, editor::Editor},
    timing::{cpu_time, memory, percentile, time},
};

const TIMED_EDITS: usize = 300;

/// Times are 95th percentiles.
pub struct Editing {
    pub parse: f64,
    pub diagnostics: f64,
    pub completion: f64,
    pub hover: f64,
    pub definition: f64,
    pub megabytes: f64,
    /// After the further edits.
    pub later_megabytes: f64,
    /// In five seconds.
    pub idle_cpu: f64,
}

/// `path` must call `model("...")`.
pub fn editing(sandbox: &Sandbox, path: &str, further_edits: usize) -> Editing {
    let (text, mut editor) = (sandbox.read(path), Editor::start(sandbox));
    let (uri, call) = (editor.uri(path), text.find("model(\"").unwrap());
    let at = syntax::LineIndex::new(&text).position_utf16(&text, call + "model(\"".len() + 1);
    let place = json!({ "textDocument": { "uri": uri }, "position": { "line": at.line, "character": at.column } });
    editor.open(path, &text);
    // References read the whole app, so that memory is measured with a full index.
    editor.request("textDocument/references", json!({ "textDocument": place["textDocument"], "position": place["position"], "context": { "includeDeclaration": true } }));

    // Each edit makes a new mistake, so that the diagnostics of this very edit can be told apart.
    let edit = |editor: &mut Editor, number: usize| {
        let (mistake, end) = (format!("nowhere{number}x"), text.rfind('}').unwrap());
        let edited =
            format!("{}function typed() {{ redirectTo(route=\"{mistake}\"); }}\n{}", &text[..end], &text[end..]);
        editor.received.clear();
        time(|| {
            editor.change(path, json!({ "text": edited }));
            editor.wait_for(|message| message["params"]["uri"] == uri && message.to_string().contains(&mistake));
        })
    };
    let samples: Vec<[f64; 5]> = (0..TIMED_EDITS)
        .map(|number| {
            let (parse, diagnostics) = (time(|| drop(syntax::parse(&text))), edit(&mut editor, number));
            let mut ask = |method: &str| {
                time(|| assert!(!editor.request(&format!("textDocument/{method}"), place.clone()).is_null()))
            };
            [parse, diagnostics, ask("completion"), ask("hover"), ask("definition")]
        })
        .collect();
    let [parse, diagnostics, completion, hover, definition] =
        std::array::from_fn(|kind| percentile(0.95, samples.iter().map(|sample| sample[kind])));

    let process = editor.server.id();
    let megabytes = memory(process, "VmRSS");
    (0..further_edits).for_each(|number| _ = edit(&mut editor, TIMED_EDITS + number));
    let (later_megabytes, cpu_before) = (memory(process, "VmRSS"), cpu_time(process));
    thread::sleep(Duration::from_secs(5));
    let idle_cpu = (cpu_time(process) - cpu_before).max(0.0);
    Editing { parse, diagnostics, completion, hover, definition, megabytes, later_megabytes, idle_cpu }
}
