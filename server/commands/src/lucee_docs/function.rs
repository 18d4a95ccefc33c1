use lucee::{Entry, bare_function_name, bare_tag_name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    lookup::{Lookup, filled},
    lucee_reference,
};
use crate::{Context, Effect, Result, Surface, Verb};

/// Get the complete descriptor for a specific Lucee built-in function.
#[derive(Deserialize, JsonSchema)]
pub struct GetFunction {
    /// The function's name, such as arraySort, or a member function's, such as array.sort.
    name: String,
}

impl Verb for GetFunction {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const SURFACES: &'static [Surface] = Surface::ALL;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const SELF_EVIDENT_FIELDS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["arraySort"];
    type Output = Lookup;

    fn run(self, _: &Context) -> Result<Lookup> {
        let name = bare_function_name(filled("name", &self.name, "arraySort")?);
        let (reference, note) = lucee_reference();
        let plain = reference.function(name).map(|function| (name, function));
        let found = plain.or_else(|| reference.member(name).map(|function| (function.spelling(), function)));
        if let Some((title, function)) = found {
            return Ok(Lookup::hit(format!("Function {title}"), Entry::Function(function), note));
        }
        let tag = reference.tag(&bare_tag_name(name));
        let other_kind = tag.map(|tag| format!("There is a tag cf{}: use get_lucee_tag.", tag.name()));
        Ok(Lookup::miss("Function", name, &reference.functions_near(name), other_kind))
    }
}
