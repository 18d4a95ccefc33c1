//! The transport: one JSON message, or one batch, per line.

use std::{
    io::{self, BufRead, Read, Write},
    sync::{self, Arc, Mutex, PoisonError},
    thread,
};

use rmcp::{
    RoleServer,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::Transport,
};
use serde_json::Value;
use tokio::sync::mpsc;

use crate::adapter::{self, MAX_MESSAGE_BYTES};

pub struct Stdio {
    incoming: mpsc::UnboundedReceiver<ClientJsonRpcMessage>,
    outbox: Arc<Mutex<Outbox>>,
}

#[derive(Default)]
struct Outbox {
    batches: Vec<Batch>,
    /// With one request only: where its response goes too, and the input that stays open until then.
    once: Option<(sync::mpsc::Sender<Value>, Input)>,
}

struct Batch {
    awaited_ids: Vec<Value>,
    responses: Vec<Value>,
}

type Input = mpsc::UnboundedSender<ClientJsonRpcMessage>;

impl Stdio {
    pub fn until_input_ends() -> Self {
        let (input, incoming) = mpsc::unbounded_channel();
        let outbox = Arc::<Mutex<Outbox>>::default();
        let shared = outbox.clone();
        thread::spawn(move || read_lines(|line| lock(&shared).accept(line, &input)));
        Self { incoming, outbox }
    }

    pub fn for_one_request(request: &Value) -> (Self, sync::mpsc::Receiver<Value>) {
        let ((input, incoming), (respond, response)) = (mpsc::unbounded_channel(), sync::mpsc::channel());
        let mut outbox = Outbox { batches: Vec::new(), once: Some((respond, input.clone())) };
        outbox.accept(Ok(request.clone()), &input);
        (Self { incoming, outbox: Arc::new(Mutex::new(outbox)) }, response)
    }
}

fn lock(outbox: &Mutex<Outbox>) -> sync::MutexGuard<'_, Outbox> {
    outbox.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_lines(mut accept: impl FnMut(Result<Value, Value>)) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if stdin.by_ref().take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.len() > MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
            stdin.skip_until(b'\n')?;
            accept(Err(adapter::too_large()));
        } else if !line.trim_ascii().is_empty() {
            accept(adapter::parse(&line));
        }
    }
}

impl Outbox {
    fn accept(&mut self, parsed: Result<Value, Value>, input: &Input) {
        let pass_on = |message: Value| adapter::adapt(message).map(|message| _ = input.send(message));
        match parsed {
            Ok(Value::Array(messages)) if !messages.is_empty() => {
                let mut batch = Batch { awaited_ids: Vec::new(), responses: Vec::new() };
                for message in messages {
                    let id = message.get("method").and(message.get("id")).cloned();
                    match pass_on(message) {
                        Ok(()) => batch.awaited_ids.extend(id),
                        Err(refusal) => batch.responses.push(refusal),
                    }
                }
                self.batches.push(batch);
                _ = self.send_finished_batches();
            }
            single => _ = single.and_then(pass_on).map_err(|refusal| self.send(refusal)),
        }
    }

    fn send(&mut self, message: Value) -> io::Result<()> {
        if message.get("method").is_some() {
            return write_line(&message);
        }
        if let Some((respond, _input)) = self.once.take() {
            _ = respond.send(message.clone());
        }
        let Some(batch) = self.batches.iter_mut().find(|batch| batch.awaited_ids.contains(&message["id"])) else {
            return write_line(&message);
        };
        batch.awaited_ids.retain(|id| *id != message["id"]);
        batch.responses.push(message);
        self.send_finished_batches()
    }

    fn send_finished_batches(&mut self) -> io::Result<()> {
        let finished = self.batches.extract_if(.., |batch| batch.awaited_ids.is_empty());
        finished.filter(|batch| !batch.responses.is_empty()).try_for_each(|batch| write_line(&batch.responses.into()))
    }
}

fn write_line(message: &Value) -> io::Result<()> {
    io::stdout().write_all(format!("{message}\n").as_bytes())
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let message = serde_json::to_value(message).map_err(io::Error::from);
        std::future::ready(message.and_then(|message| lock(&self.outbox).send(message)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
