//! Puts a message that was written for a shell into the words of an editor with a palette.

use commands::{COMMANDS, Field, Kind, Surface, VerbEntry};
use serde::Serialize;
use serde_json::{Map, Value};

use super::palette;

#[derive(Default, Serialize)]
pub struct Reworded {
    pub message: String,
    /// The palette's entries that the message names.
    pub commands: Vec<Suggestion>,
    /// The flags that it names, with which the same call may be tried again.
    pub retries: Vec<Retry>,
}

#[derive(Serialize)]
pub struct Suggestion {
    id: String,
    title: String,
}

#[derive(Serialize)]
pub struct Retry {
    title: String,
    arguments: Map<String, Value>,
}

/// `verb` is the one that gave the message.
pub fn reword(message: &str, verb: Option<&VerbEntry>) -> Reworded {
    let (mut reworded, fields) = (Reworded::default(), verb.map(VerbEntry::fields).unwrap_or_default());
    let is_balanced = message.matches('`').count().is_multiple_of(2);
    for (index, part) in message.split('`').enumerate() {
        let is_quoted = index % 2 == 1;
        let is_told_to_run = reworded.message.to_lowercase().ends_with("run ");
        let text = match is_quoted && is_balanced {
            true if part.starts_with("--") => reworded.flags(part, &fields),
            true => reworded.command(part, is_told_to_run).unwrap_or_else(|| format!("`{part}`")),
            false if index > 0 && !is_balanced => format!("`{part}"),
            false => reworded.flags(part, &fields),
        };
        reworded.message += &text;
    }
    reworded.message = reworded.message.replace("pass the option", "use the option");
    reworded.message = reworded.message.replace("Pass the option", "Use the option");
    reworded
}

impl Reworded {
    /// One bare word, such as `test`, is a command only where the sentence says to run it.
    fn command(&mut self, line: &str, is_told_to_run: bool) -> Option<String> {
        let own = line.strip_prefix("wheels-lsp ");
        let mut words = own.unwrap_or(line).split(' ').peekable();
        let (command, _) = COMMANDS.find(words.next()?, Surface::Palette).ok()?;
        let verb_named = |name: &str| command.verbs_on(Surface::Palette).find(|verb| verb.name == name);
        let named = words.next_if(|word| verb_named(word).is_some()).and_then(verb_named);
        if own.is_none() && named.is_none() && !is_told_to_run {
            return None;
        }
        let verb = named.or(command.only_verb()).or_else(|| verb_named(command.default_verb?))?;
        let (name, rest) = (command.name_with(verb), words.collect::<Vec<_>>().join(" "));
        let (id, title) = (palette::id(&name), palette::short_title(&name));
        let mut text = format!("“Wheels: {title}”");
        if !rest.is_empty() {
            text += &format!(" with {}", Self::default().flags(&rest, &verb.fields()));
        }
        if self.commands.iter().all(|known| known.id != id) {
            self.commands.push(Suggestion { id, title });
        }
        Some(text)
    }

    fn flags(&mut self, text: &str, fields: &[Field]) -> String {
        let reword = |word: &str| {
            let bare = word.trim_end_matches(['.', ',', ';', ')']);
            self.flag(bare, fields).map_or_else(|| word.into(), |option| option + &word[bare.len()..])
        };
        text.split(' ').map(reword).collect::<Vec<_>>().join(" ")
    }

    fn flag(&mut self, word: &str, fields: &[Field]) -> Option<String> {
        let (flag, value) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        let is_negated = flag.starts_with("--no-");
        let field = fields.iter().find(|field| field.flag() == flag.replacen("--no-", "--", 1))?;
        let label = field.name.replace('_', " ");
        if field.name == "root" {
            return Some("the folder to work in".into());
        }
        let (state, argument) = match value {
            Some(value) => {
                (format!(" set to {value}"), field.choices.iter().any(|it| it == value).then(|| value.into()))
            }
            None if is_negated => (" switched off".into(), Some(false.into())),
            None => (String::new(), (field.kind == Kind::Flag).then(|| true.into())),
        };
        // Consent is given to a question, never in advance.
        if let Some(argument) = argument.filter(|_| field.name != "yes") {
            let arguments = Map::from_iter([(field.name.clone(), argument)]);
            self.retries.push(Retry { title: format!("Retry with “{label}”{state}"), arguments });
        }
        Some(format!("the option “{label}”{state}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_and_flags_become_entries_and_options_and_other_quotes_stay() {
        let (generate, _) = COMMANDS.find("generate", Surface::Lsp).unwrap();
        let check = |message| reword(message, generate.verbs.iter().find(|verb| verb.name == "model"));

        let conflict = check("Choose another name, or pass --force to replace it.");
        assert_eq!(conflict.message, "Choose another name, or use the option “force” to replace it.");
        assert_eq!(conflict.retries[0].arguments["force"], true);

        let hint = check("Run `migrate`, then `wheels-lsp db dump`.");
        assert_eq!(hint.message, "Run “Wheels: Migrate Latest”, then “Wheels: Db Dump”.");
        assert_eq!(hint.commands[1].id, "wheels.palette.db.dump");

        for kept in ["There is no model `test`.", "A lone ` and --unknown stay.", "Or run `box install`."] {
            assert_eq!(check(kept).message, kept);
        }
    }
}
