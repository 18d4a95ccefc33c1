//! `docs`: the Wheels API of the app's version.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{Api, ApiFunction, ApiSetting};

use crate::{Code, Command, Context, Effect, Error, Output, Result, Style, Text, Verb, counted, verb};

pub const COMMAND: Command =
    Command { aliases: &["lookup"], ..Command::new("docs", "Look up or search the Wheels API.", &[verb::<Docs>()]) };

/// Look up a Wheels function or setting by name, or search them by words, for this app's version of Wheels.
#[derive(Deserialize, JsonSchema)]
struct Docs {
    /// A name such as findAll, or words to search for.
    query: Vec<String>,
}

#[derive(Serialize)]
struct Found {
    /// Whether they come from the app's own Wheels. The built-in signatures have no descriptions.
    installed: bool,
    functions: Vec<FunctionRow>,
    settings: Vec<ApiSetting>,
}

#[derive(Serialize)]
struct FunctionRow {
    name: String,
    scope: wheels::ApiScope,
    signature: String,
    returns: String,
    section: String,
    description: String,
    /// Left out of search results.
    #[serde(skip_serializing_if = "Option::is_none")]
    parameters: Option<Vec<ParameterRow>>,
}

#[derive(Serialize)]
struct ParameterRow {
    name: String,
    #[serde(rename = "type")]
    type_name: String,
    required: bool,
    default: Option<String>,
    aliases: Vec<String>,
    description: String,
    #[serde(skip)]
    label: String,
}

impl FunctionRow {
    fn brief(function: &ApiFunction) -> Self {
        Self {
            name: function.name.clone(),
            scope: function.scope,
            signature: function.signature(),
            returns: function.returns.clone(),
            section: function.section.clone(),
            description: function.doc.lines().next().unwrap_or_default().into(),
            parameters: None,
        }
    }

    fn full(function: &ApiFunction) -> Self {
        let parameters = function.parameters.iter().map(|parameter| ParameterRow {
            name: parameter.name.clone(),
            type_name: parameter.type_name.clone(),
            required: parameter.required,
            default: parameter.default.clone(),
            aliases: parameter.aliases.clone(),
            description: parameter.doc.clone(),
            label: parameter.label(),
        });
        Self { description: function.doc.clone(), parameters: Some(parameters.collect()), ..Self::brief(function) }
    }
}

impl Verb for Docs {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["query"];
    const EXAMPLE: &'static [&'static str] = &["findAll"];
    type Output = Found;

    fn run(self, context: &Context) -> Result<Found> {
        let query = self.query.join(" ");
        let query = query.trim().trim_end_matches("()");
        if query.is_empty() {
            return Err(Error::bad_input(
                "The query is empty.",
                "Give a name such as findAll, or words to search for.",
            ));
        }
        let api = match context.snapshot() {
            Ok(snapshot) => snapshot.api(),
            Err(error) if error.code == Code::NoApp && context.directory().is_dir() => {
                Arc::new(Api::embedded(u32::MAX))
            }
            Err(error) => return Err(error),
        };
        let functions = api.named(query).iter().map(FunctionRow::full).collect();
        let named =
            Found { installed: api.complete, functions, settings: api.setting(query).cloned().into_iter().collect() };
        let found = if named.count() > 0 { named } else { search(&api, query) };
        if found.count() > 0 {
            return Ok(found);
        }
        let names =
            api.functions.iter().map(|function| &function.name).chain(api.settings.iter().map(|setting| &setting.name));
        let nearest = project::nearest(query, names.map(String::as_str));
        let hint = nearest.map_or("Try fewer or other words.".into(), |name| format!("Did you mean `{name}`?"));
        Err(Error::bad_input(format!("Nothing in this version of Wheels matches `{query}`."), hint))
    }
}

/// What has every word, with matches in the name first.
fn search(api: &Api, query: &str) -> Found {
    let words: Vec<String> = query.split_whitespace().map(str::to_lowercase).collect();
    let hits = |text: &str| words.iter().filter(|word| text.to_lowercase().contains(*word)).count();
    let has_all = |function: &&ApiFunction| {
        hits(&[&*function.signature(), &function.section, &function.category, &function.doc].join(" ")) == words.len()
    };
    let mut functions: Vec<_> = api.functions.iter().filter(has_all).collect();
    functions.sort_by_key(|function| (words.len() - hits(&function.name), function.section.is_empty()));
    Found {
        installed: api.complete,
        functions: functions.into_iter().map(FunctionRow::brief).collect(),
        settings: api.settings.iter().filter(|setting| hits(&setting.name) == words.len()).cloned().collect(),
    }
}

impl Found {
    fn count(&self) -> usize {
        self.functions.len() + self.settings.len()
    }
}

impl Output for Found {
    const HOW_TO_NARROW: &'static str = "Add words to the query, or give one function's name.";

    fn summary(&self) -> String {
        let origin = if self.installed {
            ""
        } else {
            " Wheels is not installed here, so there are signatures only; `install` gets it."
        };
        format!(
            "{} and {}.{origin}",
            counted(self.functions.len(), "function"),
            counted(self.settings.len(), "setting")
        )
    }

    fn write(&self, text: &mut Text) {
        for function in &self.functions {
            let section =
                if function.section.is_empty() { format!("{:?}", function.scope) } else { function.section.clone() };
            let returns = if function.returns.is_empty() { "any" } else { &function.returns };
            text.span(Style::Strong, format!("{}()", function.name))
                .line(Style::Faint, format!("  {section}, returns {returns}"));
            function.description.lines().for_each(|line| _ = text.line(Style::Plain, format!("  {line}")));
            for parameter in function.parameters.iter().flatten() {
                let aliases: String = parameter.aliases.iter().map(|alias| format!(" (or {alias})")).collect();
                text.line(
                    Style::Plain,
                    format!("  - {}{aliases}  {}", parameter.label, parameter.description).trim_end(),
                );
            }
        }
        for setting in &self.settings {
            let default = setting.default.as_ref().map(|default| format!(", default {default}")).unwrap_or_default();
            text.span(Style::Strong, &setting.name).line(Style::Faint, format!("  setting{default}"));
        }
        text.line(Style::Plain, self.summary());
    }
}
