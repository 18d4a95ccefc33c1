//! What a tool says about itself, checked so that one bad file cannot spoil a client's whole tool list.

use boon::{CompileError, Compiler, SchemaIndex, Schemas, SchemeUrlLoader, ValidationError};
use serde_json::{Map, Value};

use crate::{Error, Result};

const LONGEST_NAME: usize = 64;
const SCHEMA_URL: &str = "urn:tool";

pub struct DropInTool {
    pub name: String,
    pub description: String,
    pub input_schema: Map<String, Value>,
    pub(super) file: String,
    compiled: (Schemas, SchemaIndex),
}

impl DropInTool {
    /// The error says what to mend.
    pub(super) fn checked(file: &str, declared: Value) -> Result<Self, String> {
        let name = declared["name"].as_str().unwrap_or_default();
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-' | '.');
        if !(1..=LONGEST_NAME).contains(&name.len()) || !name.chars().all(is_allowed) {
            return Err(format!("Set variables.name to at most {LONGEST_NAME} letters, digits, `_`, `-` or `.`."));
        }
        let description = declared["description"].as_str().ok_or("Set variables.description to a string.")?;
        let mut input_schema =
            declared["inputSchema"].as_object().cloned().ok_or("Set variables.inputSchema to a struct.")?;
        if input_schema.entry("type").or_insert("object".into()) != "object" {
            return Err(r#"The "type" of variables.inputSchema must be "object"."#.into());
        }
        let compiled = compile(input_schema.clone().into()).map_err(|error| {
            let cause = match *error {
                CompileError::ValidationError { src, .. } => faults(&src),
                other => other.to_string(),
            };
            format!("variables.inputSchema is not valid JSON Schema: {cause}.")
        })?;
        Ok(Self { name: name.into(), description: description.into(), input_schema, file: file.into(), compiled })
    }

    pub(super) fn declares(&self, key: &str) -> bool {
        self.input_schema.get("properties").is_some_and(|properties| properties.get(key).is_some())
    }

    pub(super) fn check(&self, arguments: &Value) -> Result<()> {
        let (schemas, index) = &self.compiled;
        schemas.validate(arguments, *index).map_err(|error| {
            let message = format!("The arguments do not fit `{}`: {}.", self.name, faults(&error));
            Error::bad_input(message, "Follow the tool's inputSchema.")
        })
    }
}

fn compile(schema: Value) -> Result<(Schemas, SchemaIndex), Box<CompileError>> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    // Clients cannot follow a reference to a file either.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    compiler.add_resource(SCHEMA_URL, schema)?;
    let index = compiler.compile(SCHEMA_URL, &mut schemas)?;
    Ok((schemas, index))
}

/// `/query: want string, but got number`, for each innermost cause.
fn faults(error: &ValidationError) -> String {
    match (&error.causes[..], error.instance_location.to_string()) {
        ([], place) if place.is_empty() => error.kind.to_string(),
        ([], place) => format!("{place}: {}", error.kind),
        (causes, _) => causes.iter().map(faults).collect::<Vec<_>>().join("; "),
    }
}
