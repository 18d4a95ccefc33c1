//! `deploy`: hands over to the official CLI, once it is clear what that will do.

mod action;
mod arguments;
mod program;
mod secrets;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Command, Context, Effect, Error, Output, Result, Style, Surface, Text, Verb, verb};
use action::{Action, Reach};

pub const COMMAND: Command = Command::new("deploy", "Deploy through the official wheels CLI.", &[verb::<Deploy>()]);

/// Run `wheels deploy` of the official CLI, with the same options. Anything that changes a host needs consent.
///
/// That CLI must be on PATH.
#[derive(Deserialize, Serialize, JsonSchema)]
struct Deploy {
    /// What to do, such as deploy, rollback, config or app.
    #[serde(skip_serializing)]
    action: String,
    /// The words after the action, such as `logs`.
    #[serde(default, skip_serializing)]
    args: Vec<String>,
    /// The deployment's settings file, if it is not config/deploy.yml.
    config: Option<String>,
    /// Where to deploy, such as staging. Its own settings file is read too.
    destination: Option<String>,
    /// The version of the app to deploy or act on.
    release: Option<String>,
    /// Act only on the servers that have this role.
    role: Option<String>,
    /// Act only on this server.
    host: Option<String>,
    /// The container whose logs to show.
    container: Option<String>,
    /// How many lines of a log to show.
    tail: Option<u32>,
    /// How many old containers to keep when pruning.
    keep: Option<u32>,
    /// The reason to record when taking the deployment lock.
    message: Option<String>,
    /// For `init`: the name of the service.
    service: Option<String>,
    /// For `init`: the name of the Docker image.
    image: Option<String>,
    /// For `init`: the user name at the image registry.
    registry_username: Option<String>,
    /// Keep printing a log as it grows.
    #[serde(default)]
    follow: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Deployed {
    /// As given to `wheels`.
    arguments: Vec<String>,
    /// `None` if a signal ended it.
    exit_code: Option<i32>,
    output: Vec<String>,
    /// A shell has shown the lines as they came.
    #[serde(skip)]
    is_shown: bool,
}

impl Verb for Deploy {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::ActsOnHosts;
    const POSITIONALS: &'static [&'static str] = &["action", "args"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] =
        &[("version", "release"), ("config_path", "config"), ("confirm", "yes")];
    const PREVIEWS: bool = true;
    const SELF_EVIDENT_FIELDS: &'static [&'static str] = &[
        "config",
        "destination",
        "release",
        "role",
        "host",
        "container",
        "tail",
        "keep",
        "message",
        "service",
        "image",
        "registry_username",
        "follow",
    ];
    const EXAMPLE: &'static [&'static str] = &["config"];
    type Output = Deployed;

    fn run(self, context: &Context) -> Result<Deployed> {
        let action = Action::parse(&self.action, &self.args)?;
        let (app, is_cli) = (context.app()?, context.caller().surface == Surface::Cli);
        if self.follow && !is_cli {
            return Err(Error::bad_input("`follow` never ends.", "Use `tail`, or follow the logs in a shell."));
        }
        let program = program::find()?;
        let (options, changes_hosts) = (self.options(), action.reach == Reach::Changes);
        let dry_run = context.is_dry_run().then(|| action.dry_run_flag()).transpose()?;
        arguments::check(context, &program, &options, changes_hosts && dry_run.is_some())?;
        let mut arguments = [vec!["deploy".into()], action.words.clone(), options].concat();
        if changes_hosts {
            let line = format!("wheels {}", arguments.join(" "));
            let question = Error::needs_consent(format!("This would run `{line}`, which changes your hosts."));
            context.require_consent(question, ())?;
        }
        match dry_run {
            Some(flag) => arguments.push(flag),
            _ if action.words[0] == "remove" => arguments.push("--confirm".into()),
            _ if action.words[0] == "init" && context.consents_to_anything() => {
                context.warn("`deploy init` never overwrites here. To start again, delete its files first.");
            }
            _ => {}
        }
        let (exit_code, output) = program::run(context, &program, &arguments, app.root())?;
        Ok(Deployed { arguments, exit_code, output, is_shown: is_cli })
    }
}

impl Deploy {
    /// Each as one token, so that no value can pass for another option.
    fn options(&self) -> Vec<String> {
        let fields = serde_json::json!(self);
        let option = |(name, value): (&String, &serde_json::Value)| {
            let flag = format!("--{}", name.replace('_', "-"));
            match value {
                serde_json::Value::String(text) => Some(format!("{flag}={text}")),
                serde_json::Value::Number(number) => Some(format!("{flag}={number}")),
                _ => (*value == true).then_some(flag),
            }
        };
        fields.as_object().into_iter().flatten().filter_map(option).collect()
    }
}

impl Output for Deployed {
    fn summary(&self) -> String {
        let ending = match self.exit_code {
            Some(0) => "finished".into(),
            Some(code) => format!("failed with exit code {code}"),
            None => "was killed".into(),
        };
        format!("`wheels {}` {ending}.", self.arguments.join(" "))
    }

    fn ok(&self) -> bool {
        self.exit_code == Some(0)
    }

    fn write(&self, text: &mut Text) {
        self.output.iter().filter(|_| !self.is_shown).for_each(|line| _ = text.line(Style::Plain, line));
        text.line(if self.ok() { Style::Faint } else { Style::Bad }, self.summary());
    }

    /// A failure is at the end.
    fn abridge(&mut self) {
        const LAST_LINES: usize = 100;
        self.output.drain(..self.output.len().saturating_sub(LAST_LINES));
    }
}
