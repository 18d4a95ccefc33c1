//! A model with a controller for its records: what `scaffold`, `api-resource` and `admin` share.
//!
//! The model and the routes are planned first. Everything else is written from an index of the app as it will then be,
//! so a new model and an old one take the same path.

mod cases;
mod field;
mod markup;
mod naming;
pub mod new_fields;
mod pages;
mod routes;
mod subject;
mod values;

use codegen::{
    attribute::Type,
    base_code::Part,
    base_controller,
    conventions::{Conventions, written},
    model_cases,
    names::{self, ComponentName},
    navigation,
    placeholders::Placeholders,
    project_templates::{self, Chosen},
    secrets,
    spec_file::{self, SpecWriter},
};
use project::plan::Plan;
pub use subject::{Resource, ResourceKind};
use wheels::{Model, Subject, Validation, specs};

use self::field::Field;
use super::{
    access::{self, ADMIN_GATE},
    model::ModelOptions,
};
use crate::{Error, Result};

impl Resource {
    /// Plans the model, unless it exists, and the routes.
    pub fn start(
        plan: &mut Plan,
        kind: ResourceKind,
        name: &str,
        options: &ModelOptions,
        now: &Conventions,
    ) -> Result<Self> {
        if !now.config.at_least(2, 0, 0) {
            let message = "Wheels 1 has no resource routes, which these controllers need.";
            return Err(Error::bad_input(message, "Use `generate model` and `generate controller`."));
        }
        let typed = ComponentName::parse("a model", name)?;
        let existing = now.model_meant(&names::model(&typed.name)?);
        let controller = naming::controller_for(&existing.name, &kind.folders(typed.folders), now)?;

        let assumed = options.plan_for_resource(plan, &existing, now)?;
        let mut routed = plan.clone();
        routes::plan(&mut routed, &controller, &existing.name, kind.actions(), now)?;
        let conventions = now.after(&[&assumed, &routed]);
        routes::check(&conventions.snapshot.routes(), &controller, kind.actions())?;
        *plan = routed;

        let model = conventions.snapshot.model(&existing.name);
        check_key(&model)?;
        let mut fields = Field::all_of(&model, &conventions);
        fields.retain(|field| kind != ResourceKind::Api || field.links.is_none());
        // Only behind the gate: whoever can set a password can take the account over.
        if kind == ResourceKind::Admin && access::is_account(&model) {
            fields.push(Field::unstored_password(&model));
        }
        Ok(Self {
            kind,
            fields,
            record: naming::variable(&model.name, "Record", now),
            records: naming::variable(&controller.name, "Records", now),
            force: options.force,
            conventions,
            model,
            controller,
        })
    }

    /// Plans the controller, its views and the specs.
    pub fn finish(&self, plan: &mut Plan) -> Result<()> {
        let app = self.conventions.app();
        let template = match self.kind {
            ResourceKind::Pages => project_templates::PAGES_CONTROLLER.choose(app)?,
            ResourceKind::Admin => project_templates::PAGES_CONTROLLER.ours(),
            ResourceKind::Api => project_templates::API_CONTROLLER.choose(app)?,
        };
        let has_unchecked_json = self.kind == ResourceKind::Api && !template.text.contains("saveChecked");
        let conversions = values::conversions(&self.fields, has_unchecked_json).into_iter().map(|line| line + ";\n");
        let presented = values::presented(&self.fields, template.text.contains("exactJson")).join(",\n");
        let code = template.fill(
            &self
                .placeholders()
                .with("{{presentedFields}}", presented)
                .with("{{conversions}}", conversions.collect::<String>()),
        )?;
        plan.create(&self.conventions.controller_path(&self.controller.path()), &*code, self.force)?;
        if self.kind != ResourceKind::Api {
            pages::plan(plan, self, &code)?;
        }
        self.plan_specs(plan, &template)?;
        Part::ALL.into_iter().try_for_each(|part| part.plan(plan, &self.conventions))?;
        self.plan_link(plan)?;
        self.add_notes(plan);
        Ok(())
    }

    fn plan_link(&self, plan: &mut Plan) -> Result<()> {
        let (route, title) = (self.route_name("index"), self.list_title());
        // `--no-routes` leaves the route to the user, and a link to none would break every page.
        let has_route = self.conventions.after(&[plan]).snapshot.routes().named(&route).next().is_some();
        let link = match self.kind {
            ResourceKind::Pages => navigation::link(&route, &title),
            ResourceKind::Admin if has_route && access::has_sign_in(&self.conventions) => {
                navigation::admin_link(&route, &title)
            }
            ResourceKind::Admin | ResourceKind::Api => return Ok(()),
        };
        navigation::add(plan, &link, &self.conventions)?;
        Ok(())
    }

    fn plan_specs(&self, plan: &mut Plan, controller_template: &Chosen) -> Result<()> {
        let (conventions, name) = (&self.conventions, &self.model.name);
        let has_new_model = written(plan).any(|path| Some(path) == self.model.path.as_deref());
        let mut write = |subject, name: &str, content: String, replace: bool| {
            let path = specs::path_for(&conventions.snapshot, subject, &name.replace('.', "/"));
            let Some(existing) = conventions.app().find(&path).filter(|_| !replace) else {
                return plan.create(&path, content, true);
            };
            plan.skip(&existing, "exists");
            Ok(())
        };
        if has_new_model {
            let mut spec = SpecWriter::new(conventions);
            model_cases::write(&mut spec, &self.model, conventions);
            let own = spec_file::from_project(Subject::Model, name, conventions)?;
            write(Subject::Model, name, own.unwrap_or_else(|| spec.finish(name)), self.force)?;
        }
        let name = self.controller.dotted();
        let own = match self.kind {
            ResourceKind::Pages => spec_file::from_project(Subject::Controller, &name, conventions)?,
            ResourceKind::Admin | ResourceKind::Api => None,
        };
        let content = own.unwrap_or_else(|| cases::spec(self, controller_template.path.is_some()));
        Ok(write(Subject::Controller, &name, content, self.force)?)
    }

    fn add_notes(&self, plan: &mut Plan) {
        for field in self.fields.iter().filter(|field| field.is_secret || field.kind == Type::Binary) {
            let (name, model) = (&field.name, &self.model.name);
            plan.note(match field.is_secret {
                true if field.is_editable() => format!("`{name}` is hashed by {model}, and never shown."),
                true if secrets::is_password(name) => format!(
                    "`{name}` is left out, because {model} would store it as it is sent. To take it, add {} first.",
                    secrets::HASHING_CALL
                ),
                true => format!("`{name}` is a secret, so no request can set or see it."),
                false => format!("`{name}` is binary, so it is left out."),
            });
        }
        if self.kind != ResourceKind::Admin && access::is_account(&self.model) {
            let model = &self.model.name;
            plan.note(format!(
                "This controller takes no password, so it cannot create a {model}, and anyone can use it until you add a filter. `generate admin {model}` writes pages that take a password and keep guests out."
            ));
        }
        let is_checked = |rule: &Validation| rule.kind == "validatesUniquenessOf" && rule.property.is(self.key());
        let is_typed = self.fields.iter().any(|field| field.name == self.key() && field.is_editable());
        if is_typed && !self.model.validations.iter().any(is_checked) {
            let (key, model) = (self.key(), &self.model.name);
            plan.note(format!(
                "The key `{key}` is entered by hand, so {model} needs validatesPresenceOf and validatesUniquenessOf for it."
            ));
        }
        if !self.model.complete {
            plan.note(format!("{} may have more columns than the source shows.", self.model.name));
        }
        let migrations = self.conventions.snapshot.migrations_folder();
        let migrates = written(plan).any(|path| path.starts_with(&migrations));
        let routes = self.conventions.snapshot.routes();
        let address = routes::find(&routes, &self.controller, "index").map_or("", |route| &route.pattern);
        let first = if migrates { "run `wheels-lsp migrate`, then " } else { "" };
        plan.note(format!("Next: {first}run `wheels-lsp serve` or reload your dev server, and open {address}."));
    }

    fn placeholders(&self) -> Placeholders {
        let (conventions, is_json) = (&self.conventions, self.kind == ResourceKind::Api);
        let base = base_controller::parent_of(&self.controller, conventions);
        let (parent, mut inherited) = match self.kind {
            ResourceKind::Pages => (base.into(), base_controller::protected_config(conventions)),
            ResourceKind::Api => (base.into(), base_controller::inherited_config(conventions)),
            ResourceKind::Admin => (base.replace("Controller", &ADMIN_GATE.replace('/', ".")), vec!["super.config();"]),
        };
        inherited.extend(base_controller::route_filter(conventions));
        // Anything else would make the database fail, where the answer should be 404.
        let is_key = match self.fields.iter().find(|field| field.name == self.key()).map(|key| key.kind) {
            Some(Type::Integer) => r#"ReFind("^[0-9]{1,10}$", key) && key <= 2147483647"#,
            Some(Type::BigInteger) => r#"ReFind("^\d{1,18}$", key)"#,
            _ => r#"ReFind("^[^,']+$", key)"#,
        };
        let title = field::title_of(&self.model, &conventions.snapshot);
        let mut names = Placeholders::for_name(&self.model.name, &conventions.config.inflector);
        if !is_json {
            // Official templates name their variables with these, and must agree with ours.
            names = names
                .with("|ObjectNameSingular|", self.record.to_lowercase())
                .with("|ObjectNamePlural|", self.records.to_lowercase());
        }
        names
            .with("|DisplayProperty|", title.as_deref().unwrap_or(self.key()))
            .with("{{controllerName}}", &self.controller.name)
            .with("{{parentController}}", parent)
            .with("{{inheritedConfig}}", inherited.join("\n"))
            .with("{{formKey}}", naming::lower_camel(&self.model.name))
            .with("{{record}}", &self.record)
            .with("{{records}}", &self.records)
            .with("{{noun}}", self.noun())
            .with("{{key}}", self.key())
            .with("{{isKey}}", is_key)
            .with("{{fieldNames}}", values::permitted(&self.fields))
            .with("{{conversions}}", "")
            .with("{{fields}}", values::ordered(&values::described(&self.fields)))
            .with("{{presentedFields}}", values::presented(&self.fields, false).join(",\n"))
            .with("{{indexRoute}}", self.route_name("index"))
            .with("{{showRoute}}", self.route_name("show"))
            .with("{{newRoute}}", self.route_name("new"))
            .with("{{editRoute}}", self.route_name("edit"))
    }
}

fn check_key(model: &Model) -> Result<()> {
    match model.primary_key.as_slice() {
        [key] if project::is_identifier(key) => Ok(()),
        keys => Err(Error::bad_input(
            format!(
                "These pages need a primary key of one column, but the source shows {} for {}.",
                keys.len(),
                model.name
            ),
            "Use `generate controller`, and write its actions by hand.",
        )),
    }
}
