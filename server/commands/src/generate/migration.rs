use codegen::{conventions::Conventions, migration_file::plan_migration, names};
use minijinja::context;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Changes, Context, Effect, Result, Verb};

/// Write an empty migration. Fill in its up() and down() yourself.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateMigration {
    /// What the migration does, without spaces, such as BackfillSlugs.
    #[schemars(regex(pattern = r"^[A-Za-z][\w-]*$"))]
    name: String,
}

impl Verb for GenerateMigration {
    const NAME: &'static str = "migration";
    const ALIASES: &'static [&'static str] = &["migrate"];
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["BackfillSlugs"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let name = self.name.replace('-', "_");
        let values = context! { hint => names::humanized(names::identifier("a migration", &name)?) };
        let snapshot = Conventions::of(context.app()?).snapshot;
        context.change_app(|plan| {
            plan_migration(plan, &snapshot, &name, include_str!("templates/blank_migration.cfc"), values)
        })
    }
}
