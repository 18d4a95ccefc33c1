use codegen::{
    controller_cases,
    conventions::Conventions,
    model_cases,
    names::{self, ComponentName},
    spec_file::{self, SpecWriter},
};
use project::plan::Plan;
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::{Subject, specs};

use crate::{Changes, Context, Effect, Result, Verb};

/// Write a spec for a model or controller. Its cases come from that component's source, such as its validations or
/// actions.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateTest {
    /// What the spec tests.
    kind: Kind,
    /// The name of the model or controller.
    #[schemars(regex(pattern = names::COMPONENT_PATTERN))]
    name: String,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Model,
    Controller,
}

impl Verb for GenerateTest {
    const NAME: &'static str = "test";
    const ALIASES: &'static [&'static str] = &["spec"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["kind", "name"];
    const EXAMPLE: &'static [&'static str] = &["controller", "Posts"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let app = context.app()?;
        context.change_app(|plan| self.plan(plan, &Conventions::of(app)))
    }
}

impl GenerateTest {
    fn plan(&self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let snapshot = &conventions.snapshot;
        let (subject, what, known) = match self.kind {
            Kind::Model => (Subject::Model, "model", snapshot.model_names()),
            Kind::Controller => (Subject::Controller, "controller", snapshot.controller_names()),
        };
        let mut target = ComponentName::parse(&format!("a {what}"), &self.name)?;
        let find = |target: &ComponentName| known.iter().find(|name| name.eq_ignore_ascii_case(&target.dotted()));
        for suffix in ["Spec", "Test", "Controller"] {
            if let Some(rest) =
                target.name.strip_suffix(suffix).filter(|rest| !rest.is_empty() && find(&target).is_none())
            {
                target.name = rest.into();
            }
        }
        let name = find(&target).cloned().unwrap_or_else(|| {
            let nearest = project::nearest(&target.dotted(), known.iter().map(String::as_str));
            let guess = nearest.map(|name| format!(" Did you mean {name}?")).unwrap_or_default();
            plan.note(format!("The {what} {} has no file yet, so its spec may fail.{guess}", target.dotted()));
            target.dotted()
        });

        let mut spec = SpecWriter::new(conventions);
        let title = match subject {
            Subject::Model => {
                model_cases::write(&mut spec, &snapshot.model(&name), conventions);
                name.clone()
            }
            Subject::Controller => {
                controller_cases::write(&mut spec, &snapshot.controller(&name), snapshot);
                format!("{name} controller")
            }
        };
        let path = specs::path_for(&conventions.snapshot, subject, &name.replace('.', "/"));
        let content = spec_file::from_project(subject, &name, conventions)?.unwrap_or_else(|| spec.finish(&title));
        Ok(plan.create(&path, content, self.force)?)
    }
}
