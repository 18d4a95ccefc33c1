//! How the caller wants the results to be printed.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Form;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reporter {
    #[default]
    Text,
    // The official CLI's name for `text`.
    Simple,
    Json,
    Tap,
    Junit,
    Lcov,
}

#[derive(Clone, Default)]
pub struct Presentation {
    pub reporter: Reporter,
    pub verbose: bool,
    pub ci: bool,
    /// What the paths start with in annotations, JUnit and LCOV.
    pub prefix: String,
}

impl Presentation {
    pub fn form(&self) -> Form {
        match self.reporter {
            Reporter::Text | Reporter::Simple => Form::Prose,
            Reporter::Tap | Reporter::Junit | Reporter::Lcov => Form::Document,
            Reporter::Json => Form::Json,
        }
    }

    pub fn is_for_people(&self) -> bool {
        self.form() == Form::Prose
    }
}
