//! The transport: one JSON message, or one batch, per line.

mod output;

use std::{
    collections::HashMap,
    io::{self, BufRead, Read},
    sync::{self, Arc, Mutex, PoisonError},
    thread,
};

pub use output::Output;
use rmcp::{
    RoleServer,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use serde_json::Value;
use tokio::sync::mpsc;

use crate::{
    adapter::{self, ErrorResponse},
    limits::{Budget, LINE_BYTES, Share},
};

pub struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outbox: Arc<Mutex<Outbox>>,
    output: Output,
}

struct Outbox {
    output: Output,
    /// The requests that are not answered yet, by their ids, with the memory that their lines take.
    open: HashMap<Value, Arc<Share>>,
    batches: Vec<Batch>,
    /// With one request only: where its response goes too, and the input that stays open until then.
    once: Option<(sync::mpsc::Sender<Value>, mpsc::Sender<ClientJsonRpcMessage>)>,
}

#[derive(Default)]
struct Batch {
    awaited_ids: Vec<Value>,
    responses: Vec<Value>,
}

impl Stdio {
    fn new(output: &Output) -> (Self, mpsc::Sender<ClientJsonRpcMessage>) {
        // The next line is read only when the server has taken this one.
        let (input, incoming) = mpsc::channel(1);
        let outbox = Outbox { output: output.clone(), open: HashMap::new(), batches: Vec::new(), once: None };
        (Self { incoming, outbox: Arc::new(Mutex::new(outbox)), output: output.clone() }, input)
    }

    pub fn until_input_ends(output: &Output) -> Self {
        let (transport, input) = Self::new(output);
        let (outbox, budget) = (transport.outbox.clone(), Budget::new());
        thread::spawn(move || {
            read_lines(|line| {
                let mut share = budget.share();
                let parsed = line.and_then(|line| adapter::parse(line, &mut share));
                let messages = lock(&outbox).accept(parsed, share);
                messages.into_iter().for_each(|message| _ = input.blocking_send(message));
            })
        });
        transport
    }

    pub fn for_one_request(request: Value, output: &Output) -> (Self, sync::mpsc::Receiver<Value>) {
        let ((transport, input), (respond, response)) = (Self::new(output), sync::mpsc::channel());
        lock(&transport.outbox).once = Some((respond, input.clone()));
        let messages = lock(&transport.outbox).accept(Ok(request), Budget::new().share());
        messages.into_iter().for_each(|message| _ = input.try_send(message));
        (transport, response)
    }
}

fn lock(outbox: &Mutex<Outbox>) -> sync::MutexGuard<'_, Outbox> {
    outbox.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_lines(mut accept: impl FnMut(Result<&[u8], ErrorResponse>)) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if stdin.by_ref().take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.len() > LINE_BYTES && !line.ends_with(b"\n") {
            accept(Err(ErrorResponse::over_bytes(LINE_BYTES)));
            stdin.skip_until(b'\n')?;
        } else if !line.trim_ascii().is_empty() {
            accept(Ok(&line));
        }
    }
}

impl Outbox {
    /// Answers what is refused, and returns what the server is to get.
    fn accept(&mut self, parsed: Result<Value, ErrorResponse>, share: Share) -> Vec<ClientJsonRpcMessage> {
        let share = Arc::new(share);
        let mut admitted = Vec::new();
        match parsed {
            Ok(Value::Array(messages)) if !messages.is_empty() => {
                let mut batch = Batch::default();
                for message in messages {
                    match self.admit(message, &share) {
                        Ok((message, id)) => {
                            admitted.push(message);
                            batch.awaited_ids.extend(id);
                        }
                        Err(refusal) => batch.responses.push(refusal.response),
                    }
                }
                self.batches.push(batch);
            }
            single => match single.and_then(|message| self.admit(message, &share)) {
                Ok((message, _)) => admitted.push(message),
                Err(refusal) => self.write(refusal.response),
            },
        }
        self.send_finished_batches();
        admitted
    }

    /// The message, and its id if it awaits a response.
    fn admit(
        &mut self,
        message: Value,
        share: &Arc<Share>,
    ) -> Result<(ClientJsonRpcMessage, Option<Value>), ErrorResponse> {
        let cancelled =
            (message["method"] == "notifications/cancelled").then(|| message["params"]["requestId"].clone());
        let message = adapter::adapt(message)?;
        let id = match &message {
            ClientJsonRpcMessage::Request(request) => serde_json::to_value(&request.id).ok(),
            _ => None,
        };
        if let Some(id) = &id {
            if self.open.contains_key(id) {
                return Err(ErrorResponse::invalid(Some(id.clone()), "a request with this id is still being answered"));
            }
            self.open.insert(id.clone(), share.clone());
        } else if let Some(cancelled) = cancelled {
            // A cancelled request gets no response.
            self.open.remove(&cancelled);
        }
        Ok((message, id))
    }

    fn send(&mut self, message: Value) {
        if message.get("method").is_some() {
            return self.output.send(&message);
        }
        let id = message["id"].clone();
        self.open.remove(&id);
        match self.batches.iter_mut().find(|batch| batch.awaited_ids.contains(&id)) {
            Some(batch) => batch.responses.push(message),
            None => self.write(message),
        }
        self.send_finished_batches();
    }

    fn write(&mut self, response: Value) {
        self.output.send(&response);
        if let Some((respond, _input)) = self.once.take() {
            _ = respond.send(response);
        }
    }

    fn send_finished_batches(&mut self) {
        let is_finished = |batch: &mut Batch| {
            batch.awaited_ids.retain(|id| self.open.contains_key(id));
            batch.awaited_ids.is_empty()
        };
        for batch in self.batches.extract_if(.., is_finished).filter(|batch| !batch.responses.is_empty()) {
            self.output.send(&batch.responses.into());
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let message = serde_json::to_value(message).map_err(io::Error::from);
        std::future::ready(message.map(|message| lock(&self.outbox).send(message)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        tokio::select! {
            biased;
            () = self.output.lost() => None,
            message = self.incoming.recv() => message,
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
