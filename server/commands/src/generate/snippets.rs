use codegen::{
    base_code::Part,
    conventions::Conventions,
    project_templates::{self, app_folder},
    routes_file,
};
use project::plan::Plan;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Changes, Context, Effect, Error, Result, Verb};

struct Pattern {
    name: &'static str,
    description: &'static str,
    /// Paths from the folder that holds the app's models and views, with contents.
    files: &'static [(&'static str, &'static str)],
}

macro_rules! pattern {
    ($name:literal, $description:literal $(, $path:literal = $file:literal)*) => {
        Pattern {
            name: $name,
            description: $description,
            files: &[$(($path, include_str!(concat!("templates/snippets/", $file)))),*],
        }
    };
}

#[rustfmt::skip]
const PATTERNS: &[Pattern] = &[
    pattern!("auth", "Signing in and out, for a model User with email and authenticate(password)",
        "controllers/Sessions.cfc" = "Sessions.cfc",
        "views/sessions/new.cfm" = "sign-in.cfm",
        "snippets/auth-filter.cfm" = "auth-filter.cfm"),
    pattern!("soft-delete", "Finding and restoring deleted records",
        "snippets/soft-delete.cfm" = "soft-delete.cfm",
        "snippets/soft-delete-migration.cfc" = "soft-delete-migration.cfc"),
    pattern!("api-controller", "A JSON controller", "snippets/api-controller.cfc" = "api-controller.cfc"),
    pattern!("crud-controller", "The seven REST actions", "snippets/crud-controller.cfc" = "crud-controller.cfc"),
    pattern!("flash-messages", "A partial that shows the flash", "views/shared/_flash.cfm" = "flash.cfm"),
    pattern!("pagination", "Links to the pages of a list", "snippets/pagination-view.cfm" = "pagination-view.cfm"),
    pattern!("seed-data", "Seed files, for Wheels 4",
        "snippets/seeds.cfm" = "seeds.cfm",
        "snippets/seeds-development.cfm" = "seeds-development.cfm"),
    pattern!("mailer", "A component that sends mail", "snippets/user-mailer.cfc" = "user-mailer.cfc"),
    pattern!("templates", "The generators' templates, to change for this project"),
];

pub fn pattern_names() -> impl Iterator<Item = &'static str> {
    PATTERNS.iter().map(|pattern| pattern.name)
}

/// Write example code for a common pattern, or list the patterns.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateSnippets {
    /// The pattern to write. Leave it out to list them all.
    name: Option<String>,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

impl Verb for GenerateSnippets {
    const NAME: &'static str = "snippets";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("pattern", "name")];
    const EXAMPLE: &'static [&'static str] = &["pagination"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

impl GenerateSnippets {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let Some(name) = &self.name else {
            PATTERNS.iter().for_each(|pattern| plan.note(format!("{:17}{}", pattern.name, pattern.description)));
            return Ok(());
        };
        let Some(pattern) = PATTERNS.iter().find(|pattern| pattern.name.eq_ignore_ascii_case(name)) else {
            return Err(Error::unknown("pattern", name, PATTERNS.iter().map(|pattern| pattern.name)));
        };
        let app = conventions.app();
        for (path, content) in pattern.files {
            plan.create(&app_folder(app, path), *content, self.force)?;
        }
        if pattern.name == "auth" {
            Part::Models.plan(plan, conventions)?;
            plan.note("Next: give User an authenticate(password). `generate auth` writes a whole sign-in instead.");
        }
        match pattern.name {
            "auth" if conventions.snapshot.routes().named("newSession").next().is_none() => {
                routes_file::plan_call(plan, &[], r#"resource(name="session", only="new,create,delete")"#.into(), app)?;
            }
            "templates" => self.plan_templates(plan, conventions)?,
            _ => {}
        }
        Ok(())
    }

    /// Stock copies are replaced, since the generators do not use them.
    fn plan_templates(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let app = conventions.app();
        for template in project_templates::ALL {
            match template.customised(app)?.and_then(|own| own.path).filter(|_| !self.force) {
                Some(path) => plan.skip(&path, "has your changes"),
                None => {
                    plan.create(&app_folder(app, &format!("snippets/{}", template.name)), template.built_in, true)?
                }
            }
        }
        Ok(())
    }
}
