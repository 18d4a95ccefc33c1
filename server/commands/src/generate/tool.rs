use codegen::{names, template::render};
use minijinja::context;
use project::inflect::{capitalize, hyphenize};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Changes, Context, Effect, Result, Verb};

/// Write an MCP tool of your own, in CFML. It goes into tools/. To offer it to agents, start the MCP server with
/// `--tools tools`.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateTool {
    /// The tool's name.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    name: String,
    /// Replace existing files.
    #[serde(default)]
    force: bool,
}

impl Verb for GenerateTool {
    const NAME: &'static str = "tool";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["count_posts"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let hyphenized = hyphenize(names::identifier("a tool", &self.name)?);
        let words: Vec<_> = hyphenized.split(['-', '_']).filter(|word| !word.is_empty()).collect();
        let name = words.join("_");
        names::not_among("a tool", &name, context.tool_names, "a built-in tool")?;
        names::not_among("a tool", &name, &["Tool", "Application"], "a component of the engine")?;

        // `mcp lucee` serves tools without an app.
        let root = match context.app() {
            Ok(app) => app.root(),
            Err(_) if context.directory().is_dir() => context.directory(),
            Err(error) => return Err(error),
        };
        let path = format!("tools/{}.cfc", words.into_iter().map(capitalize).collect::<String>());
        context.change_files(root, |plan| {
            plan.create(&path, render(include_str!("templates/tool.cfc"), context! { name }), self.force)?;
            plan.note("To serve it, add `--tools` with the path of that folder to `wheels-lsp mcp wheels`.");
            Ok(())
        })
    }
}
