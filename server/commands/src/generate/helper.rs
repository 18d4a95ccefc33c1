use codegen::{
    conventions::Conventions,
    names,
    placeholders::Placeholders,
    project_templates::{HELPER, app_folder},
};
use project::{
    inflect::{capitalize, uncapitalize},
    plan::Plan,
    text::TextEdit,
};
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::ApiScope;

use crate::{Changes, Context, Effect, Result, Verb};

/// Write functions that every view can call.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateHelper {
    /// The helper's name. Text gives TextHelper.cfc.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    name: String,
    /// The names of the helper's functions.
    #[serde(default)]
    functions: Vec<String>,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

impl Verb for GenerateHelper {
    const NAME: &'static str = "helper";
    const ALIASES: &'static [&'static str] = &["h"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name", "functions"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("attributes", "functions")];
    const EXAMPLE: &'static [&'static str] = &["Text", "shout"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

/// A helper component. Wheels does not load these, so `views/helpers.cfm` passes each call on.
pub struct Helper {
    /// Without `Helper`.
    stem: String,
    pub path: String,
    dotted: String,
}

impl Helper {
    pub fn named(name: &str, conventions: &Conventions) -> Result<Self> {
        let name = capitalize(names::identifier("a helper", name)?);
        let stem = name.strip_suffix("Helper").filter(|stem| !stem.is_empty()).unwrap_or(&name);
        let path = app_folder(conventions.app(), &format!("helpers/{stem}Helper"));
        Ok(Self { stem: stem.into(), dotted: path.replace('/', "."), path: path + ".cfc" })
    }

    pub fn forwarder(&self, function: &str) -> String {
        let call = format!("new {}().{function}(argumentCollection=arguments)", self.dotted);
        format!("<cfscript>function {function}() {{ return {call}; }}</cfscript>")
    }
}

impl GenerateHelper {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let helper = Helper::named(&self.name, conventions)?;
        let default = format!("{}Format", uncapitalize(&helper.stem));
        let functions =
            Some(names::list_items(&self.functions)).filter(|all| !all.is_empty()).unwrap_or(vec![&default]);

        let usual = format!("{}/helpers.cfm", conventions.config.views);
        let shared = conventions.snapshot.find(&usual).and_then(|path| conventions.snapshot.source(&path));
        let mut forwarders = Vec::new();
        for function in &functions {
            names::identifier("a function", function)?;
            let forwarder = helper.forwarder(function);
            if shared.as_ref().is_some_and(|shared| shared.text().contains(&forwarder)) {
                continue;
            }
            // One function that does not compile there would break every page.
            let owner = if [ApiScope::Controller, ApiScope::View]
                .iter()
                .any(|scope| conventions.is_wheels_function(function, *scope))
            {
                "a function of Wheels"
            } else if lucee::Reference::embedded().function(function).is_some() || names::is_keyword(function) {
                "part of CFML"
            } else if shared.as_ref().is_some_and(|shared| shared.function(function).is_some()) {
                "already declared in helpers.cfm"
            } else {
                forwarders.push(forwarder);
                continue;
            };
            return Err(names::taken("a function", function, owner));
        }

        let stub =
            |name| format!("public string function {name}(required string value) {{\n\treturn arguments.value;\n}}\n");
        let name = format!("{}Helper", helper.stem);
        let values = Placeholders::for_name(&name, &conventions.config.inflector)
            .with("{{helperName}}", name)
            .with("|HelperFunctions|", functions.iter().map(stub).collect::<Vec<_>>().join("\n"));
        plan.create(&helper.path, HELPER.choose(conventions.app())?.fill(&values)?, self.force)?;

        let lines = forwarders.join("\n");
        match shared {
            _ if lines.is_empty() => {}
            None => plan.create(&usual, lines + "\n", false)?,
            Some(shared) => {
                let file = plan.read(&shared.path)?;
                let is_line_open = !file.text().is_empty() && !file.text().ends_with(['\r', '\n']);
                let added = if is_line_open { format!("\n{lines}") } else { lines + "\n" };
                plan.edit(&shared.path, &file, &[TextEdit::insert(file.text().len(), added)])?;
            }
        }
        Ok(())
    }
}
