//! A plain LSP client, for checking the wire. Whole flows are tested in a real editor.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
};

use serde_json::{Value, json};

use super::{PATIENCE, Sandbox};

pub struct Editor<'a> {
    sandbox: &'a Sandbox,
    pub server: Child,
    pub input: Option<ChildStdin>,
    messages: Receiver<Value>,
    last_id: u64,
    /// Everything that the server has sent so far.
    pub received: Vec<Value>,
    /// The button to press when the server asks. `None` dismisses the question.
    pub answer: Option<&'static str>,
    /// The result of `initialize`.
    pub initialized: Value,
}

impl<'a> Editor<'a> {
    pub fn start(sandbox: &'a Sandbox) -> Self {
        Self::with_options(sandbox, Value::Null)
    }

    pub fn with_options(sandbox: &'a Sandbox, options: Value) -> Self {
        Self::of(sandbox, &mut sandbox.command(&["lsp"]), options)
    }

    /// `command` starts the language server.
    pub fn of(sandbox: &'a Sandbox, command: &mut Command, options: Value) -> Self {
        let capabilities = json!({ "window": { "workDoneProgress": true, "showDocument": { "support": true } } });
        Self::connect(sandbox, command, options, capabilities)
    }

    pub fn with_capabilities(sandbox: &'a Sandbox, capabilities: Value) -> Self {
        Self::connect(sandbox, &mut sandbox.command(&["lsp"]), Value::Null, capabilities)
    }

    fn connect(sandbox: &'a Sandbox, command: &mut Command, options: Value, capabilities: Value) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|message| sender.send(message))
        });

        let input = server.stdin.take();
        let mut editor = Self {
            sandbox,
            server,
            input,
            messages,
            last_id: 0,
            received: Vec::new(),
            answer: None,
            initialized: Value::Null,
        };
        let params =
            json!({ "rootUri": editor.uri(""), "capabilities": capabilities, "initializationOptions": options });
        editor.initialized = editor.request("initialize", params);
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        url::Url::from_file_path(self.sandbox.root.join(path)).unwrap().into()
    }

    pub fn open(&mut self, path: &str, text: &str) {
        let document = json!({ "uri": self.uri(path), "languageId": "cfml", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, path: &str, change: Value) {
        let document = json!({ "uri": self.uri(path), "version": 2 });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// Runs a `wheels.*` command and returns its report.
    pub fn execute(&mut self, command: &str, arguments: Value) -> Value {
        self.request("workspace/executeCommand", json!({ "command": command, "arguments": [arguments] }))
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Returns the request's id.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    /// The whole response.
    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let response = self.response(id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].clone()
    }

    /// The first message in `received`, or still to come, that is wanted.
    #[track_caller]
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        while !self.received.iter().any(&is_wanted) {
            let Ok(message) = self.messages.recv_timeout(PATIENCE) else { panic!("not among {:#?}", self.received) };
            self.receive(message);
        }
        self.received.iter().find(|message| is_wanted(message)).unwrap().clone()
    }

    /// The next question that the server puts to the user, left for [`Self::reply`] to answer.
    #[track_caller]
    pub fn next_question(&mut self) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).unwrap();
            if message["method"] == "window/showMessageRequest" {
                return message;
            }
            self.receive(message);
        }
    }

    pub fn reply(&mut self, question: &Value, button: &str) {
        self.send(json!({ "id": question["id"], "result": { "title": button } }));
    }

    fn receive(&mut self, message: Value) {
        if message["method"].is_string() && !message["id"].is_null() {
            let result = match message["method"].as_str() {
                Some("window/showMessageRequest") => json!(self.answer.map(|title| json!({ "title": title }))),
                Some("window/showDocument") => json!({ "success": true }),
                _ => Value::Null,
            };
            self.send(json!({ "id": message["id"], "result": result }));
        }
        self.received.push(message);
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        message.as_object_mut().unwrap().retain(|key, value| key != "params" || !value.is_null());
        let body = message.to_string();
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.input.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<String> =
        output.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|header| header.strip_prefix("Content-Length: ")?.parse().ok())?;
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
