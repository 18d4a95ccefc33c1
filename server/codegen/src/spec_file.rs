//! Writes a spec in the style of the app's version of Wheels.

use minijinja::{context, value::Serde};
use registry::Result;
use serde::Serialize;
use wheels::Subject;

use crate::{
    conventions::Conventions,
    placeholders::Placeholders,
    project_templates::{CONTROLLER_SPEC, MODEL_SPEC},
    template::render,
};

/// The spec from the project's own template, if it has one. `name` is dotted.
pub fn from_project(subject: Subject, name: &str, conventions: &Conventions) -> Result<Option<String>> {
    let (inflector, last) = (&conventions.config.inflector, name.rsplit('.').next().unwrap_or(name));
    let (template, model, kind, suffix) = match subject {
        Subject::Model => (MODEL_SPEC, last.into(), "model", "Spec"),
        Subject::Controller => (CONTROLLER_SPEC, inflector.singularize(last), "controller", "ControllerSpec"),
    };
    let values = || {
        Placeholders::for_name(&model, inflector)
            .with("{{testName}}", format!("{last}{suffix}"))
            .with("{{targetName}}", name)
            .with("{{type}}", kind)
    };
    template.customised(conventions.app())?.map(|own| own.fill(&values())).transpose()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runner {
    RocketUnit,
    TestBox,
    WheelsTest,
}

#[derive(Serialize)]
struct Case {
    title: String,
    statements: Vec<String>,
}

pub struct SpecWriter {
    runner: Runner,
    cases: Vec<Case>,
}

impl SpecWriter {
    pub fn new(conventions: &Conventions) -> Self {
        let has_wheels_test =
            conventions.app().framework().is_some_and(|folder| folder.join("WheelsTest.cfc").exists());
        let runner = match conventions.config.version.major {
            ..=2 => Runner::RocketUnit,
            3 if !has_wheels_test => Runner::TestBox,
            _ => Runner::WheelsTest,
        };
        Self { runner, cases: Vec::new() }
    }

    /// How a spec reaches one of Wheels' global functions.
    pub fn global(&self, function: &str) -> String {
        if self.runner == Runner::TestBox { format!("application.wo.{function}") } else { function.into() }
    }

    /// Starts a case. The title holds only letters, digits, `_` and spaces.
    pub fn case(&mut self, title: impl Into<String>) {
        self.cases.push(Case { title: title.into(), statements: Vec::new() });
    }

    pub fn statement(&mut self, statement: impl Into<String>) {
        if let Some(case) = self.cases.last_mut() {
            case.statements.push(statement.into());
        }
    }

    /// Both are CFML expressions.
    pub fn expect(&mut self, actual: &str, expected: &str) {
        match (self.runner, expected) {
            (Runner::RocketUnit, _) => {
                // Its assert evaluates text, which sees no local variable.
                self.statement(format!("actual = {actual}"));
                self.statement(format!("expected = {expected}"));
                self.statement("assert(\"actual eq expected\")");
            }
            (_, "true") => self.statement(format!("expect({actual}).toBeTrue()")),
            (_, "false") => self.statement(format!("expect({actual}).toBeFalse()")),
            _ => self.statement(format!("expect({actual}).toBe({expected})")),
        }
    }

    pub fn finish(self, title: &str) -> String {
        let (parent, template) = match self.runner {
            Runner::RocketUnit => ("wheels.Test", include_str!("templates/rocket_unit_test.cfc")),
            Runner::TestBox => ("wheels.Testbox", include_str!("templates/spec.cfc")),
            Runner::WheelsTest => ("wheels.WheelsTest", include_str!("templates/spec.cfc")),
        };
        render(template, context! { parent, title, cases => Serde(self.cases) })
    }
}
