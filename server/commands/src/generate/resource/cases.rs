//! The spec of a resource's controller. Each case removes its record before it expects anything.

use codegen::{
    base_controller,
    model_cases::{self, Sample},
    spec_file::SpecWriter,
    template::cfml_string,
};

use super::{
    naming::lower_camel,
    subject::{Resource, ResourceKind},
};
use crate::generate::access;

struct Cases<'a> {
    spec: SpecWriter,
    resource: &'a Resource,
    /// CFML for the model.
    class: String,
    /// The variable for each parent that a record needs, with the CFML that creates it.
    parents: Vec<(String, String)>,
    /// Whether a filter may turn away a visitor who has not signed in.
    is_guarded: bool,
}

/// Little can be expected of a controller from the project's own template.
pub fn spec(resource: &Resource, is_customised: bool) -> String {
    let Resource { conventions, kind, model, .. } = resource;
    let spec = SpecWriter::new(conventions);
    let class = format!("{}({})", spec.global("model"), cfml_string(&model.name));
    let is_base_open = base_controller::is_open(&conventions.snapshot.controller("Controller"));
    let mut cases =
        Cases { spec, resource, class, parents: Vec::new(), is_guarded: *kind == ResourceKind::Admin || !is_base_open };

    cases.opens();
    if *kind == ResourceKind::Admin && is_base_open {
        cases.turns_visitors_away();
    }
    if !is_customised {
        if !cases.is_guarded {
            cases.refuses_bad_requests();
        }
        if let Some(samples) = cases.samples().filter(|all| !all.is_empty()) {
            cases.spec.case("creates a record");
            cases.creates(&samples);
            if !cases.is_guarded {
                cases.shows(&samples);
                cases.changes(&samples);
            }
        }
    }
    cases.spec.finish(&format!("{} controller", resource.controller.dotted()))
}

impl Cases<'_> {
    /// Values that a request may send for a valid record. `None` if the source does not show any.
    fn samples(&mut self) -> Option<Vec<Sample>> {
        let Resource { model, conventions, fields, .. } = self.resource;
        let mut samples = Vec::new();
        for mut sample in model_cases::valid_record(model, conventions)? {
            let field = fields.iter().find(|field| field.name == sample.property)?;
            if !field.is_required && (field.parent.is_some() || !field.is_editable()) {
                continue;
            }
            if let Some(parent) = &field.parent {
                let values = model_cases::valid_record(&conventions.snapshot.model(&parent.model), conventions)?;
                let (class, values) = (cfml_string(&parent.model), model_cases::literal(&values));
                let variable = format!("{}Parent", parent.association);
                sample.value = format!("{variable}.key()");
                self.parents
                    .push((variable, format!("{}({class}).create(properties={values})", self.spec.global("model"))));
            }
            samples.push(field.is_editable().then_some(sample)?);
        }
        Some(samples)
    }

    fn create_parents(&mut self) {
        self.parents.iter().for_each(|(variable, code)| self.spec.statement(format!("var {variable} = {code}")));
    }

    fn delete_parents(&mut self) {
        self.parents
            .iter()
            .for_each(|(variable, _)| self.spec.statement(format!("{variable}.delete(softDelete=false)")));
    }

    fn is_api(&self) -> bool {
        self.resource.kind == ResourceKind::Api
    }

    /// `more` holds further entries of `params`, each after a comma.
    fn call(&self, method: &str, action: &str, more: &str, has_filters: bool) -> String {
        format!(
            "{}(params={{controller: {}, action: \"{action}\"{more}}}, method=\"{method}\", returnAs=\"struct\"{})",
            self.spec.global("processRequest"),
            cfml_string(&self.resource.controller.dotted()),
            if has_filters { "" } else { ", includeFilters=false" },
        )
    }

    fn request(&mut self, variable: &str, method: &str, action: &str, more: &str) {
        let call = self.call(method, action, more, !self.is_guarded);
        self.spec.statement(format!("var {variable} = {call}"));
    }

    fn posted(&self, values: &str) -> String {
        format!(", \"{}\": {values}", lower_camel(&self.resource.model.name))
    }

    /// Pages redirect, with a status that depends on the version of Wheels.
    fn expect_success(&mut self, response: &str, api_status: &str) {
        match self.is_api() {
            true => self.spec.expect(&format!("{response}.status"), api_status),
            false => self.spec.expect(&format!("Len({response}.redirect) > 0"), "true"),
        }
    }

    fn start_with_record(&mut self, title: &str, samples: &[Sample]) {
        self.spec.case(title);
        self.create_parents();
        self.spec.statement(format!(
            "var record = {}.create(properties={})",
            self.class,
            model_cases::literal(samples)
        ));
    }

    fn opens(&mut self) {
        self.spec.case("lists the records");
        self.request("listed", "get", "index", "");
        self.spec.expect("listed.status", "200");
        if self.is_api() {
            return self.spec.expect("IsJSON(listed.body)", "true");
        }
        self.spec.case("has a form for a new record");
        self.request("blank", "get", "new", "");
        self.spec.expect("blank.status", "200");
    }

    fn turns_visitors_away(&mut self) {
        self.spec.case("turns a visitor away");
        let has_sign_in = access::gate_asks_to_sign_in(&self.resource.conventions);
        for (method, action) in [("get", "index"), ("get", "edit"), ("post", "create"), ("delete", "delete")] {
            let call = self.call(method, action, ", key: 1", true);
            match has_sign_in {
                true => self
                    .spec
                    .expect(&format!("{call}.redirect"), &format!("{}(route=\"signIn\")", self.spec.global("URLFor"))),
                false => self.spec.expect(&format!("{call}.status"), "403"),
            }
        }
    }

    fn refuses_bad_requests(&mut self) {
        self.spec.case("answers 404 for a missing record");
        self.request("missing", "get", "show", ", key: 0");
        self.spec.expect("missing.status", "404");

        self.spec.case("changes nothing on a GET");
        self.request("linked", "get", "delete", ", key: 0");
        self.spec.expect("linked.status", "405");

        let Resource { model, conventions, fields, .. } = self.resource;
        let mut required = model_cases::required_properties(model, &conventions.snapshot);
        let is_posted = |name: &&str| fields.iter().any(|one| one.name == *name && one.is_editable() && !one.is_secret);
        if let Some(property) = required.find(is_posted) {
            self.spec.case("refuses an invalid record");
            self.request("refused", "post", "create", &self.posted(&format!("{{\"{property}\": \"\"}}")));
            self.spec.expect("refused.status", "422");
        }
    }

    fn creates(&mut self, samples: &[Sample]) {
        let (class, key) = (self.class.clone(), self.resource.key());
        self.create_parents();
        self.spec.statement(format!("var values = {}", model_cases::literal(samples)));
        self.spec.statement(format!("var countBefore = {class}.count(reload=true)"));
        self.request("created", "post", "create", &self.posted("values"));
        self.spec.statement(format!("var added = {class}.count(reload=true) - countBefore"));
        let newest = format!("{class}.findOne(order=\"{key} DESC\", reload=true)");
        self.spec.statement(format!("if (added == 1) {newest}.delete(softDelete=false)"));
        self.delete_parents();
        self.expect_success("created", "201");
        self.spec.expect("added", "1");
    }

    fn shows(&mut self, samples: &[Sample]) {
        self.start_with_record("shows a record", samples);
        self.request("listed", "get", "index", "");
        self.request("shown", "get", "show", ", key: record.key()");
        if !self.is_api() {
            self.request("editing", "get", "edit", ", key: record.key()");
        }
        self.spec.statement("record.delete(softDelete=false)");
        self.delete_parents();
        self.spec.expect("shown.status", "200");
        if self.is_api() {
            self.spec.expect("IsStruct(DeserializeJSON(listed.body)[1])", "true");
            self.spec.expect(&format!("DeserializeJSON(shown.body).{}", self.resource.key()), "record.key()");
        } else {
            self.spec.expect("listed.status", "200");
            self.spec.expect("editing.status", "200");
        }
    }

    fn changes(&mut self, samples: &[Sample]) {
        let class = self.class.clone();
        let is_free_text = |sample: &&Sample| sample.value.starts_with("\"Sample");
        let (sample, new_value) = match samples.iter().find(is_free_text) {
            Some(sample) => (sample, "\"Edited\""),
            None => (&samples[0], &*samples[0].value),
        };
        self.start_with_record("updates and deletes a record", samples);
        let values = self.posted(&format!("{{\"{}\": {new_value}}}", sample.property));
        self.request("updated", "patch", "update", &format!(", key: record.key(){values}"));
        self.spec.statement(format!("var found = {class}.findByKey(key=record.key(), reload=true)"));
        self.request("deleted", "delete", "delete", ", key: record.key()");
        self.spec.statement(format!("var remains = {class}.exists(key=record.key(), reload=true)"));
        self.spec.statement("record.delete(softDelete=false)");
        self.delete_parents();
        self.expect_success("updated", "200");
        if sample.reads_back_alike {
            self.spec.expect(&format!("found.{}", sample.property), new_value);
        }
        self.expect_success("deleted", "204");
        self.spec.expect("remains", "false");
    }
}
