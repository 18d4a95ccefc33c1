//! `docs`: the Wheels API of the app's version.

mod guides;
mod search;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{Api, ApiFunction, ApiSetting};

use crate::{Code, Command, Context, Effect, Error, Output, Result, Style, Text, Verb, counted, inert, verb};

pub const COMMAND: Command =
    Command { aliases: &["lookup"], ..Command::new("docs", "Look up or search the Wheels API.", &[verb::<Docs>()]) };

/// Look up a Wheels function or setting by name, or search with a few plain words. Answers fit this app's version of
/// Wheels.
///
/// If this machine has a copy of the Wheels guides, they are searched too.
#[derive(Deserialize, JsonSchema)]
struct Docs {
    /// A name such as findAll, or words to search for.
    query: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    /// Whether they come from the app's own Wheels. The built-in signatures have no descriptions.
    installed: bool,
    functions: Vec<FunctionRow>,
    settings: Vec<ApiSetting>,
    guides: Vec<guides::Section>,
}

#[derive(Serialize, JsonSchema)]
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

#[derive(Serialize, JsonSchema)]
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
        let (api, major) = match context.snapshot() {
            Ok(snapshot) => (snapshot.api(), snapshot.config().version.major),
            Err(error) if error.code == Code::NoApp && context.directory().is_dir() => {
                (Arc::new(Api::newest()), u32::MAX)
            }
            Err(error) => return Err(error),
        };
        let names = || {
            let functions = api.functions.iter().map(|function| function.name.as_str());
            functions.chain(api.settings.iter().map(|setting| setting.name.as_str()))
        };
        let mut found = Found {
            installed: api.complete,
            functions: api.named(query).iter().map(FunctionRow::full).collect(),
            settings: api.setting(query).cloned().into_iter().collect(),
            guides: Vec::new(),
        };
        // The parts of a misspelt name would find many others.
        let is_in_camel_case = !query.contains(' ') && query.chars().skip(1).any(char::is_uppercase);
        let is_in_a_name = || names().any(|name| name.to_lowercase().contains(&query.to_lowercase()));
        let is_misspelt = is_in_camel_case && project::nearest(query, names()).is_some() && !is_in_a_name();
        if found.count() == 0 && !is_misspelt {
            found.functions = search::functions(&api, query).into_iter().map(FunctionRow::brief).collect();
            found.settings = search::settings(&api, query).into_iter().cloned().collect();
            let folder = guides::folder(context.app().ok(), major);
            found.guides = folder.map(|folder| guides::search(&folder, query)).unwrap_or_default();
        }
        if found.count() > 0 {
            return Ok(found);
        }
        let nearest = project::nearest(query, names());
        let hint = nearest.map_or("Try fewer or other words.".into(), |name| format!("Did you mean `{name}`?"));
        Err(Error::bad_input(format!("Nothing in this version of Wheels matches `{query}`."), hint))
    }
}

impl Found {
    fn count(&self) -> usize {
        self.functions.len() + self.settings.len() + self.guides.len()
    }
}

impl Output for Found {
    const HOW_TO_NARROW: &'static str = "Add words to the query, or give one function's name.";

    fn summary(&self) -> String {
        let origin = if self.installed {
            ""
        } else {
            " Wheels is not installed here, so descriptions are missing. `wheels-lsp install` installs it."
        };
        let guides = match self.guides.len() {
            0 => String::new(),
            count => format!(" The guides have {}.", counted(count, "section")),
        };
        format!(
            "{} and {}.{guides}{origin}",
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
        for guides::Section { title, heading, path, line, excerpt } in &self.guides {
            let name = if title == heading { title.clone() } else { format!("{title} > {heading}") };
            text.span(Style::Strong, inert(&name)).line(Style::Faint, format!("  {path}:{line}"));
            text.quotation(Style::Plain, "  ", excerpt);
        }
        text.line(Style::Plain, self.summary());
    }
}
