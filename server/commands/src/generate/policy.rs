use codegen::{conventions::Conventions, names, project_templates::app_folder, template::render};
use minijinja::context;
use project::plan::Plan;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Changes, Context, Effect, Error, Result, Verb};

const USER_HOOK: &str = "$currentUserForPolicy";
const BASE: &str = "/**\n * The parent of every policy.\n */\ncomponent extends=\"wheels.Policy\" {\n\n}\n";

/// Write who may do what with a model's records. The new policy refuses everything until you edit it. Policies need
/// Wheels 4.1 or later.
#[derive(Deserialize, JsonSchema)]
pub struct GeneratePolicy {
    /// The model that the policy protects.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    name: String,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

impl Verb for GeneratePolicy {
    const NAME: &'static str = "policy";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["Post"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

impl GeneratePolicy {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let (app, typed) = (conventions.app(), names::model(&self.name)?);
        let has_policies =
            app.framework().map_or(conventions.config.at_least(4, 0, 0), |folder| folder.join("Policy.cfc").exists());
        if !has_policies {
            let hint = "Upgrade to Wheels 4.1, or check permissions in a controller's filter.";
            return Err(Error::bad_input("This app's Wheels has no policies.", hint));
        }
        let is_model = conventions.snapshot.model(&typed).path.is_some();
        let model = conventions.model_meant(typed.strip_suffix("Policy").filter(|_| !is_model).unwrap_or(&typed));
        if model.path.is_none() && model.properties.is_empty() {
            return Err(Error::unknown("model", &model.name, conventions.snapshot.model_names()));
        }
        let folder = app_folder(app, "policies");
        if app.find(&format!("{folder}/Policy.cfc")).is_none() {
            plan.create(&format!("{folder}/Policy.cfc"), BASE, false)?;
        }
        let code = render(include_str!("templates/policy.cfc"), context! { model => &model.name });
        plan.note("It needs Wheels 4.1, and refuses everything until you change it. Call authorize() in each action.");
        if conventions.snapshot.controller("Controller").class.function(USER_HOOK).is_none() {
            plan.note(format!(
                "The policy treats everyone as a guest until a currentUser service, an authenticator or {USER_HOOK}() in the base \
                 controller gives the user. `generate auth` writes that function."
            ));
        }
        Ok(plan.create(&format!("{folder}/{}Policy.cfc", model.name), code, self.force)?)
    }
}
