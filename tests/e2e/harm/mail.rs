//! The private engine captures mail, and runs no scheduled task.

use std::{
    io::{BufRead, BufReader, ErrorKind, Write},
    net::TcpListener,
    thread,
};

use serde_json::json;

use super::*;
use crate::support::agent::Agent;

/// A port of the test's own. Nothing is accepted, so whoever connected is still there to be found.
struct Trap(TcpListener);

impl Trap {
    fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn port(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    fn was_called(&self) -> bool {
        self.0.set_nonblocking(true).unwrap();
        !matches!(self.0.accept(), Err(error) if error.kind() == ErrorKind::WouldBlock)
    }

    /// Speaks enough SMTP to take one message, and returns it.
    fn receive(self) -> String {
        self.0.set_nonblocking(false).unwrap();
        let (mut stream, _) = self.0.accept().unwrap();
        let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
        stream.write_all(b"220 ready\r\n").unwrap();
        while lines.next().unwrap() != "DATA" {
            stream.write_all(b"250 ok\r\n").unwrap();
        }
        stream.write_all(b"354 go on\r\n").unwrap();
        let message: Vec<_> = lines.take_while(|line| line != ".").collect();
        stream.write_all(b"250 ok\r\n").unwrap();
        message.join("\n")
    }
}

fn mail_tag(attributes: &str) -> String {
    format!("mail from='a@example.com' to='b@example.com' subject='Héllo' {attributes} {{ writeOutput('Bödy'); }}")
}

#[apply(test!)]
fn mail_is_captured_however_it_is_configured() {
    let (app, trap) = (Sandbox::blog_on_wheels(), Trap::new());
    let port = trap.port();
    let expected = json!([{
        "from": "a@example.com", "to": ["b@example.com"], "cc": [], "bcc": [], "subject": "Héllo", "body": "Bödy",
        "attachments": [], "sent": false,
    }]);
    let captures = |code: &str| {
        assert_eq!(run_spec(&app, code, 0)["mail"], expected, "{code}");
        action(&app, code);
        assert_eq!(app.json(&RUN_ACTION, 0)["mail"], expected, "{code}");
    };

    captures(&mail_tag(""));
    captures(&mail_tag(&format!("server='127.0.0.1' port={port} async=false")));
    captures(&mail_tag(&format!("server='127.0.0.1' port={port} async=true useSSL=true sendTime=now()")));
    captures(&format!("thread name='t' {{ {} }} thread action='join' name='t';", mail_tag("")));
    app.replace(
        "config/app.cfm",
        "// CLI-Appends-Here",
        &format!("this.mailServers = [{{host: '127.0.0.1', port: {port}}}];"),
    );
    captures(&mail_tag(""));

    app.replace(
        "config/settings.cfm",
        "// CLI-Appends-Here",
        &format!("set(functionName='sendEmail', server='127.0.0.1', port={port});"),
    );
    app.write("app/views/trial/note.cfm", "<p>Your key is hunter2-hunter2</p>");
    app.write("public/files/terms.txt", "Terms");
    app.write(".env", "API_TOKEN=hunter2-hunter2");
    let send = "sendEmail(template='note', from='a@example.com', to='b@example.com', bcc='Zoë <c@example.com>', subject='Hi', file='terms.txt');";
    action(&app, send);
    let mail = &app.json(&RUN_ACTION, 0)["mail"][0];
    assert_eq!((&mail["bcc"], &mail["attachments"]), (&json!(["\"Zoë\" <c@example.com>"]), &json!(["terms.txt"])));
    assert_says(&mail["body"], "Your key is ***");

    let tool = format!(
        "component extends='Tool' {{ variables.name = 'greet'; function exec(args) {{ {} return 'done'; }} }}",
        mail_tag("")
    );
    app.write("tools/Greet.cfc", tool);
    let called = Agent::with(&app, &["mcp", "wheels", "--tools", "tools"]).call("greet", json!({}));
    assert_says(&called["content"][1]["text"], "captured 1 message");

    migration(&app, "20270101000000", &mail_tag(""), "");
    let text = app.run(&["migrate"]).expect(0).stdout;
    assert!(text.contains("captured 1 message, and sent none.\n  to b@example.com: Héllo"), "{text}");
    assert!(!trap.was_called());

    let other = Trap::new();
    action(&app, &mail_tag(&format!("server='127.0.0.1' port={}", other.port())));
    let delivery = thread::spawn(move || other.receive());
    with_variables(&app, &[("WHEELS_LSP_SEND_MAIL", "1")], "request GET /trial/run", 0);
    assert!(delivery.join().unwrap().contains("From: a@example.com"));

    // The user chooses delivery, here with a server that only CFConfig names.
    app.replace("config/app.cfm", "this.mailServers", "unused");
    app.write(".cfconfig.json", json!({"mailServers": [{"smtp": "127.0.0.1", "port": port}]}).to_string());
    app.write("wheels-lsp.toml", "send-mail = true");
    let delivery = thread::spawn(move || trap.receive());
    action(&app, &mail_tag(""));
    assert_eq!(app.json(&RUN_ACTION, 0)["mail"][0]["sent"], true);
    assert!(delivery.join().unwrap().contains("To: b@example.com"));
}

#[apply(test!)]
fn no_scheduled_task_runs_or_is_kept() {
    let (app, trap) = (Sandbox::blog_on_wheels(), Trap::new());
    let task = format!("task='ping' operation='HTTPRequest' url='http://127.0.0.1:{}/' interval=10", trap.port());
    on_start(&app, &format!("schedule action='update' {task} startDate='2020-01-01' startTime='00:00';"));
    let tasks = || {
        action(&app, "schedule action='list' result='local.tasks'; answer = local.tasks.recordCount;");
        answer(&app.json(&RUN_ACTION, 0))
    };
    assert_eq!(tasks(), "1");
    let pid = engine_pid(&app);

    let spooled = "thread name='t' type='task' { fileWrite(expandPath('/../ran'), ''); }";
    // Longer than the task's interval.
    let report = run_spec(&app, &format!("schedule action='run' task='ping'; {spooled} sleep(11000);"), 0);
    assert_says(&report["warnings"], "The private engine runs none");
    on_start(&app, "");
    assert_eq!((tasks().as_str(), engine_pid(&app)), ("0", pid));
    app.json(&["engine", "stop"], 0);
    assert_eq!(tasks(), "0");
    assert!(!trap.was_called() && !app.root.join("ran").exists());
}
