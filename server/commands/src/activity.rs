//! What every verb that runs the app also reports: the database that it reached, and the mail that the app wrote.

use engine::{DatabaseName, Mail};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Context, Output, Style, Text, counted};

/// Further ones are in the JSON alone.
const MAILS_IN_TEXT: usize = 10;

#[derive(Serialize, JsonSchema)]
struct ActivityReport {
    database: Option<DatabaseName>,
    mail: Vec<MailRow>,
}

#[derive(Serialize, JsonSchema)]
struct MailRow {
    #[serde(flatten)]
    mail: Mail,
    /// Whether it was handed to the app's mail server.
    sent: bool,
}

pub fn report(context: &Context, activity: engine::Activity, sent: bool) {
    activity.warnings.into_iter().for_each(|warning| context.warn(warning));
    context.attach(ActivityReport::new(activity.database, activity.mail, sent));
}

/// The mail and the warnings alone, for a result that is not ours to add keys to.
pub fn remarks(activity: engine::Activity, sent: bool) -> String {
    let mut text = Text::default();
    ActivityReport::new(None, activity.mail, sent).write(&mut text);
    activity.warnings.iter().for_each(|warning| _ = text.line(Style::Warning, warning));
    text.plain()
}

impl ActivityReport {
    fn new(database: Option<DatabaseName>, mail: Vec<Mail>, sent: bool) -> Self {
        Self { database, mail: mail.into_iter().map(|mail| MailRow { mail, sent }).collect() }
    }

    fn database_in_words(&self) -> Option<String> {
        self.database.as_ref().map(|database| format!("Using the {database}."))
    }

    fn mail_in_words(&self) -> Option<String> {
        let count = counted(self.mail.len(), "message");
        Some(match self.mail.first()?.sent {
            true => format!("Mail: handed {count} to the app's mail server."),
            false => format!("Mail: captured {count}, and sent none."),
        })
    }
}

impl Output for ActivityReport {
    const HOW_TO_NARROW: &'static str = "Run the same command in a shell, with --json, for all the mail.";

    fn summary(&self) -> String {
        self.database_in_words().into_iter().chain(self.mail_in_words()).collect::<Vec<_>>().join(" ")
    }

    fn write(&self, text: &mut Text) {
        if let Some(line) = self.database_in_words() {
            text.line(Style::Faint, line);
        }
        if let Some(line) = self.mail_in_words() {
            text.line(Style::Plain, line);
        }
        for MailRow { mail, .. } in self.mail.iter().take(MAILS_IN_TEXT) {
            let recipients: Vec<_> = mail.to.iter().chain(&mail.cc).chain(&mail.bcc).map(String::as_str).collect();
            text.quotation(Style::Plain, "  to ", &format!("{}: {}", recipients.join(", "), mail.subject));
        }
    }
}
