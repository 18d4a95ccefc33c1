use codegen::{
    attribute::parse_all,
    base_code::{self, Part},
    base_controller,
    conventions::Conventions,
    names, navigation, routes_file,
    spec_file::SpecWriter,
    template::{cfml_string, render},
};
use minijinja::{context, value::Serde};
use project::plan::Plan;
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::{Subject, specs};

use super::{
    access::{self, ADMIN_GATE, gate_code},
    model::plan_table,
};
use crate::{Changes, Code, Context, Effect, Error, Result, Verb};

const GUARD: &str = "authentication.cfm";
const COLUMNS: [&str; 3] = ["email:required:unique", "passwordHash", "isAdmin:boolean"];
/// Each with its method, name, pattern and target.
const ROUTES: [[&str; 4]; 5] = [
    ["get", "signUp", "/sign-up", "registrations#new"],
    ["post", "signUp", "/sign-up", "registrations#create"],
    ["get", "signIn", "/sign-in", "sessions#new"],
    ["post", "signIn", "/sign-in", "sessions#create"],
    ["delete", "signOut", "/sign-out", "sessions#delete"],
];
const MENU: &str = r#"#includePartial("/sessions/menu")#"#;

/// Write sign-up, sign-in and sign-out pages. It also writes the user model, its migration, and the filter
/// `requireUser`, which keeps guests out of a controller.
#[derive(Deserialize, JsonSchema)]
pub struct GenerateAuth {
    /// The name of the new user model. By default, User.
    #[schemars(regex(pattern = names::IDENTIFIER_PATTERN))]
    name: Option<String>,
}

impl Verb for GenerateAuth {
    const NAME: &'static str = "auth";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["User"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let (model, app) = (names::model(self.name.as_deref().unwrap_or("User"))?, context.app()?);
        context.change_app(|plan| plan_auth(plan, &model, &Conventions::of(app)))
    }
}

fn plan_auth(plan: &mut Plan, model: &str, now: &Conventions) -> Result<()> {
    refuse_conflicts(model, now)?;
    let (models, controllers, views) = (&now.config.models[0], &now.config.controllers[0], &now.config.views);
    let mut inherited = base_controller::protected_config(now);
    inherited.extend(base_controller::route_filter(now));
    let values = context! { model, inherited => Serde(inherited) };
    let guard = render(include_str!("templates/auth/authentication.cfm"), values.clone());
    let host = Part::Controllers.host(now);
    Part::Controllers.refuse_clashes(&host, &guard, now)?;

    for (path, template) in [
        (format!("{models}/{model}.cfc"), include_str!("templates/auth/User.cfc")),
        (format!("{controllers}/Registrations.cfc"), include_str!("templates/auth/Registrations.cfc")),
        (format!("{controllers}/Sessions.cfc"), include_str!("templates/auth/Sessions.cfc")),
        (format!("{views}/registrations/new.cfm"), include_str!("templates/auth/sign-up.cfm")),
        (format!("{views}/sessions/new.cfm"), include_str!("templates/auth/sign-in.cfm")),
        (format!("{views}/sessions/_menu.cfm"), include_str!("templates/auth/menu.cfm")),
    ] {
        plan.create(&path, render(template, values.clone()), false)?;
    }
    plan_table(plan, &now.table_name(model), &parse_all(&COLUMNS.map(String::from))?, now)?;
    plan.create(&format!("{controllers}/{GUARD}"), guard, false)?;
    Part::ALL.into_iter().try_for_each(|part| part.plan(plan, now))?;
    base_code::include(plan, &host, &base_code::include_line(GUARD), Part::Controllers)?;
    for [method, name, _, to] in ROUTES {
        routes_file::plan_call(plan, &[], format!("{method}(name=\"{name}\", to={})", cfml_string(to)), now.app())?;
    }
    plan.create(&specs::path_for(&now.snapshot, Subject::Model, model), model_spec(model, now), false)?;
    plan.create(&specs::path_for(&now.snapshot, Subject::Controller, "Sessions"), sessions_spec(model, now), false)?;
    open_gate(plan, now)?;

    if !navigation::add(plan, MENU, now)? {
        plan.note(format!("For links to sign in and out, put <ul>{MENU}</ul> into the layout."));
    }
    plan.note(r#"Next: run `wheels-lsp migrate`, and call filters(through="requireUser") in the config() of each controller to guard."#);
    Ok(())
}

fn refuse_conflicts(model: &str, now: &Conventions) -> Result<()> {
    let conflict = |message: String, hint: &str| Err(Error::new(Code::Conflict, message, hint));
    if !now.config.at_least(2, 0, 0) {
        return Err(Error::bad_input("Wheels 1 has no CSRF protection, which sign-in needs.", "Upgrade Wheels first."));
    }
    if access::has_sign_in(now) {
        return conflict(
            "The app already has a generated sign-in.".into(),
            r#"Guard a controller with filters(through="requireUser")."#,
        );
    }
    if now.snapshot.model(model).path.is_some() || now.table(&now.table_name(model)).is_some() {
        return conflict(
            format!("The app already has the model or the table of {model}."),
            "Name a new model, as in `generate auth Account`.",
        );
    }
    let routes = now.snapshot.routes();
    let is_taken = |route: &&wheels::Route| {
        ROUTES.iter().any(|[_, name, pattern, _]| route.name.eq_ignore_ascii_case(name) || route.pattern == *pattern)
    };
    match routes.all.iter().find(is_taken) {
        Some(route) => conflict(
            format!("The app already has the route `{}` at {}.", route.name, route.pattern),
            "Rename or remove it.",
        ),
        None => Ok(()),
    }
}

/// An admin gate that still refuses everyone now lets administrators in.
fn open_gate(plan: &mut Plan, now: &Conventions) -> Result<()> {
    let path = now.controller_path(ADMIN_GATE);
    let Ok(file) = plan.read(&path) else { return Ok(()) };
    let refusal = file.text().find("return false;");
    match refusal.filter(|_| gate_code(now).is_ok_and(|stock| stock.lines().eq(file.text().lines()))) {
        Some(at) => {
            let edit = project::text::TextEdit {
                range: at..at + "return false;".len(),
                text: "return signedInAsAdmin();".into(),
            };
            plan.edit(&path, &file, &[edit])?;
            access::plan_links(plan, now)?;
        }
        None => plan.note(format!("{path} has your own check of who may enter. It could now call signedInAsAdmin().")),
    }
    Ok(())
}

fn with_user(spec: &mut SpecWriter, title: &str, model: &str) -> String {
    let class = format!("{}({})", spec.global("model"), cfml_string(model));
    spec.case(title);
    spec.statement("var phrase = CreateUUID()");
    spec.statement(format!(
        r#"var record = {class}.create(properties={{email: "O'Brien@example.com", password: phrase, isAdmin: 1}})"#
    ));
    class
}

fn model_spec(model: &str, now: &Conventions) -> String {
    let mut spec = SpecWriter::new(now);
    let class = with_user(&mut spec, "knows a user by address and password", model);
    spec.statement(format!(r#"var found = {class}.authenticate("o'brien@EXAMPLE.com", phrase)"#));
    spec.statement(format!(r#"var guessed = {class}.authenticate("o'brien@example.com", LCase(phrase))"#));
    spec.statement("record.delete(softDelete=false)");
    spec.expect("found.key()", "record.key()");
    spec.expect("Find(phrase, found.passwordHash)", "0");
    spec.expect("Len(found.isAdmin)", "0");
    spec.expect("IsObject(guessed)", "false");

    spec.case("refuses a short password");
    spec.statement(format!(
        r#"var record = {class}.new(properties={{email: "a@example.com", password: Left(CreateUUID(), 5)}})"#
    ));
    spec.expect("record.valid()", "false");
    spec.expect(r#"record.hasErrors("password")"#, "true");
    spec.finish(model)
}

fn sessions_spec(model: &str, now: &Conventions) -> String {
    let mut spec = SpecWriter::new(now);
    let request = |spec: &SpecWriter, method: &str, action: &str, more: &str| {
        let params = format!(r#"{{controller: "Sessions", action: "{action}"{more}}}"#);
        format!(
            r#"{}(params={params}, method="{method}", returnAs="struct", includeFilters=false)"#,
            spec.global("processRequest")
        )
    };
    with_user(&mut spec, "signs in and out", model);
    spec.statement(format!(
        "var refused = {}",
        request(&spec, "post", "create", ", email: record.email, password: CreateUUID()")
    ));
    spec.statement(request(&spec, "post", "create", ", email: record.email, password: phrase"));
    spec.statement(r#"var signedIn = session.userId ?: """#);
    spec.statement(request(&spec, "delete", "delete", ""));
    spec.statement("record.delete(softDelete=false)");
    spec.expect("refused.status", "422");
    spec.expect("signedIn", "record.key()");
    spec.expect(r#"StructKeyExists(session, "userId")"#, "false");
    spec.finish("Sessions controller")
}
