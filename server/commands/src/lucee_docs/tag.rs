use lucee::{Entry, bare_tag_name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    lookup::{Lookup, filled},
    lucee_reference,
};
use crate::{Context, Effect, Result, Surface, Verb};

/// Get the complete descriptor for a specific Lucee tag.
#[derive(Deserialize, JsonSchema)]
pub struct GetTag {
    /// The tag's name, such as cfquery or query.
    name: String,
}

impl Verb for GetTag {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const SURFACES: &'static [Surface] = Surface::ALL;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const SELF_EVIDENT_FIELDS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["cfquery"];
    type Output = Lookup;

    fn run(self, _: &Context) -> Result<Lookup> {
        let name = bare_tag_name(filled("name", &self.name, "cfquery")?);
        let (reference, note) = lucee_reference();
        if let Some(tag) = reference.tag(&name) {
            return Ok(Lookup::hit(format!("Tag cf{name}"), Entry::Tag(tag), note));
        }
        let function = reference.function(&name);
        let other_kind =
            function.map(|function| format!("There is a function {}: use get_lucee_function.", function.spelling()));
        Ok(Lookup::miss("Tag", &name, &reference.tags_near(&name), other_kind))
    }
}
