//! The unit of the registry.

use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Context, Description, Effect, Error, Output, Report, Result, Surface, field::Field};

/// Implemented by a verb's input. Its doc comment describes the verb, and those of its fields the arguments.
/// Agents get only the [first paragraph](Description) of each.
pub trait Verb: DeserializeOwned + JsonSchema {
    /// Empty for the only verb of a command.
    const NAME: &'static str;
    const ALIASES: &'static [&'static str] = &[];
    const EFFECT: Effect;
    const SURFACES: &'static [Surface] = &[Surface::Cli, Surface::Mcp, Surface::Lsp, Surface::Palette];
    /// The fields that bare tokens fill, in order. A list takes all that remain.
    const POSITIONALS: &'static [&'static str] = &[];
    /// Further spellings of keys, each with the field that it stands for.
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[];
    /// The fields that serve only a shell. The schemas for agents leave them out, to stay small.
    const SHELL_FIELDS: &'static [&'static str] = &[];
    /// The fields whose names say enough to an agent. Its schema leaves their descriptions out.
    const SELF_EVIDENT_FIELDS: &'static [&'static str] = &[];
    /// Whether it takes `dry_run`.
    const PREVIEWS: bool = Self::EFFECT.changes_files();
    /// Whether it takes `yes`. Whatever runs CFML does, because a production app needs consent.
    const ASKS_CONSENT: bool =
        Self::EFFECT.runs_cfml() || matches!(Self::EFFECT, Effect::DeletesFiles | Effect::ActsOnHosts);
    /// Whether it takes `backend`.
    const CHOOSES_BACKEND: bool = Self::EFFECT.runs_cfml();
    /// Tokens after the verb that work on the sample app. Help shows them, and the parity test runs them.
    const EXAMPLE: &'static [&'static str] = &[];

    type Output: Output;

    fn run(self, context: &Context) -> Result<Self::Output>;
}

/// A [`Verb`] with its types erased.
pub struct VerbEntry {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub effect: Effect,
    pub surfaces: &'static [Surface],
    pub positionals: &'static [&'static str],
    pub key_aliases: &'static [(&'static str, &'static str)],
    pub(crate) shell_fields: &'static [&'static str],
    pub(crate) self_evident_fields: &'static [&'static str],
    pub previews: bool,
    pub asks_consent: bool,
    chooses_backend: bool,
    pub example: &'static [&'static str],
    schema: fn() -> Schema,
    /// Describes the keys that the verb adds to its report.
    pub output_schema: fn() -> Schema,
    pub(crate) run: fn(Value, &Context) -> Result<Report>,
}

pub const fn verb<V: Verb>() -> VerbEntry {
    VerbEntry {
        name: V::NAME,
        aliases: V::ALIASES,
        effect: V::EFFECT,
        surfaces: V::SURFACES,
        positionals: V::POSITIONALS,
        key_aliases: V::KEY_ALIASES,
        shell_fields: V::SHELL_FIELDS,
        self_evident_fields: V::SELF_EVIDENT_FIELDS,
        previews: V::PREVIEWS,
        asks_consent: V::ASKS_CONSENT,
        chooses_backend: V::CHOOSES_BACKEND,
        example: V::EXAMPLE,
        schema: schema_of::<V>,
        output_schema: output_schema_of::<V::Output>,
        run: run::<V>,
    }
}

impl VerbEntry {
    pub fn description(&self) -> Description {
        Description::in_schema((self.schema)().as_value())
    }

    /// The first sentence of the description, without its full stop.
    pub fn headline(&self) -> String {
        self.description().brief().split(". ").next().unwrap_or_default().trim_end_matches('.').into()
    }

    /// The verb's own fields, then the common ones that it takes.
    pub fn fields(&self) -> Vec<Field> {
        let mut fields = Field::all_in((self.schema)().as_value());
        fields.extend(self.previews.then(Field::dry_run));
        fields.extend(self.asks_consent.then(Field::consent));
        fields.extend(self.chooses_backend.then(Field::backend));
        fields.push(Field::root());
        for (alias, name) in self.key_aliases {
            fields.iter_mut().filter(|field| field.name == *name).for_each(|field| field.aliases.push(alias));
        }
        fields
    }

    pub fn is_on(&self, surface: Surface) -> bool {
        self.surfaces.contains(&surface)
    }
}

fn schema_of<V: JsonSchema>() -> Schema {
    SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<V>()
}

fn output_schema_of<O: Output>() -> Schema {
    SchemaSettings::default()
        .for_serialize()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<O>()
}

fn run<V: Verb>(input: Value, context: &Context) -> Result<Report> {
    let input: V = serde_json::from_value(input)
        .map_err(|error| Error::bad_input(error.to_string(), "Correct the value, and try again."))?;
    Ok(Report::of(input.run(context)?, context.caller().size_limit))
}
