//! What the generators write, on real Lucee and real Wheels.

use std::path::PathBuf;

use crate::{
    create::skeleton,
    generate::{flat_app, generate},
    shop::SHOP,
    support::{Sandbox, files_in, java, postgres::Postgres},
};

const EVERY_TYPE: &str = "model OrderItem post:references:required label:string{40}:required:unique body:text \
    contact:email:unique site:url state:enum:draft,live:default=draft stage:enum:new,old code:uuid quantity:integer:index \
    views:bigint price:decimal{8,2}:required ratio:float:default=0.5 gift:boolean:required:default=no due:date \
    opens:time seen:datetime scan:binary note:string:default=<b>\"#x#\"'s";

const EVERYTHING: &[&str] = &[
    EVERY_TYPE,
    "model SalesPerson name --hasMany=visits --hasOne=badge",
    "model Visit --belongsTo=SalesPerson",
    "model Badge salesPerson:references:unique",
    "model Equipment --migration",
    "property Equipment serial:string:required:unique owner:references rank:integer:required:default=3",
    "migration DoNothing",
    "controller Pages index about create",
    "controller admin/OrderItems show delete",
    "view pages _menu",
    "test model OrderItem",
    "test model SalesPerson",
    "test model Visit",
    "test model Badge",
    "test model Equipment",
    "test controller Pages",
    "test controller admin/OrderItems",
];

fn generate_everything(sandbox: &Sandbox) {
    EVERYTHING.iter().for_each(|line| _ = generate(sandbox, line));
}

fn generate_snippets(sandbox: &Sandbox) {
    for pattern in sandbox.json(&["generate", "snippets"], 0)["notes"].as_array().unwrap() {
        generate(sandbox, &format!("snippets {}", pattern.as_str().unwrap().split(' ').next().unwrap()));
    }
}

fn new_app() -> Sandbox {
    let mut sandbox = Sandbox::empty();
    skeleton(&sandbox, "shop");
    sandbox.root.push("shop");
    sandbox
}

#[apply(test!)]
fn analyze_finds_nothing_in_it() {
    let (models, shop, flat_shop) = (Sandbox::blog(), new_app(), flat_app());
    generate_everything(&models);
    generate(&models, "model Owner name");
    flat_shop.write("config/routes.cfm", "<cfscript>mapper().end();</cfscript>");
    flat_shop.write("controllers/Controller.cfc", "component extends='wheels.Controller' {}");
    for app in [&shop, &flat_shop] {
        SHOP.iter().chain(&["model User email"]).for_each(|line| _ = generate(app, line));
        app.json(&["destroy", "Equipment", "--force"], 0);
    }
    generate_snippets(&shop);
    shop.replace("app/models/User.cfc", "function config", "function authenticate(password) {}\n\tfunction config");
    // An app inside another is not part of it.
    shop.write("other/vendor/wheels/Broken.cfm", "<cfset linkTo(route='nowhere')>");
    for app in [&models, &shop, &flat_shop] {
        assert_eq!(app.json(&["analyze"], 0)["findings"], serde_json::json!([]));
    }
}

#[apply(test!)]
fn an_admin_list_is_in_the_menu_while_it_has_a_route_and_a_sign_in() {
    let (app, layout) = (new_app(), "app/views/layout.cfm");
    for line in ["model SalesPerson name", "model Tag name", "admin SalesPerson"] {
        generate(&app, line);
    }
    assert!(!app.read(layout).contains("admin"));
    for line in ["auth", "admin User", "admin Tag --no-routes"] {
        generate(&app, line);
    }
    assert_eq!(app.read(layout).matches("<cfif signedInAsAdmin()><li>").count(), 2, "{}", app.read(layout));
    for name in ["SalesPerson", "User"] {
        app.json(&["destroy", "admin", name, "--force"], 0);
    }
    assert!(!app.read(layout).to_lowercase().contains("admin"), "{}", app.read(layout));

    generate(&app, "scaffold User");
    assert!(!app.read("app/controllers/Users.cfc").contains("password"), "an open page could set a password");
}

#[apply(test!)]
fn real_lucee_compiles_all_of_it() {
    java();
    let (nested, flat) = (new_app(), flat_app());
    generate_everything(&nested);
    generate_everything(&flat);
    generate(&nested, "route admin/orderItems");
    let (shop, flat_shop, templated) = (new_app(), flat_app(), new_app());
    flat_shop.write("config/routes.cfm", "<cfscript>mapper().end();</cfscript>");
    for app in [&shop, &flat_shop] {
        SHOP.iter().for_each(|line| _ = generate(app, line));
        app.json(&["destroy", "model", "Order", "--force"], 0);
    }
    generate_snippets(&shop);
    // A changed template counts as the project's own.
    for path in generate(&templated, "snippets templates") {
        templated.write(
            &path,
            templated.read(&path) + if path.contains("crud/") || path.contains("View") { "." } else { "//" },
        );
    }
    generate_everything(&templated);
    for line in [
        "scaffold Case name",
        "scaffold Filter name",
        "scaffold Transaction",
        "api-resource OrderItem",
        "admin OrderItem",
    ] {
        generate(&templated, &format!("{line} --force"));
    }
    nested.write("broken.cfm", "\n<cfset a = (>");

    let in_app = |app: &Sandbox| files_in(&app.root).into_iter().map(|path| app.root.join(path)).collect::<Vec<_>>();
    let is_cfml = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "cfc" || extension == "cfm");
    let files: Vec<_> =
        [&nested, &flat, &shop, &flat_shop, &templated].map(in_app).concat().into_iter().filter(is_cfml).collect();
    let home = nested.home().join("engine");
    let errors = engine::compile(&home, &files);
    engine::running_engines(&home).iter().for_each(|running| _ = running.stop());

    let errors: Vec<_> = errors.unwrap().into_iter().map(|error| (error.path, error.line)).collect();
    assert_eq!(errors, [(nested.root.join("broken.cfm"), 2)]);
}

/// Migrates up, makes up rows, runs the generated specs, and migrates all the way down.
fn runs(sandbox: &Sandbox) {
    generate_everything(sandbox);
    generate(sandbox, "route admin/orderItems");
    let default = r###"expect(Compare(model("OrderItem").create(postId=1, post_id=1, label="a", price=1, reload=true).note, "<b>""##x##""'s")).toBe(0);"###;
    sandbox.replace("tests/specs/models/OrderItemSpec.cfc", "expect(", &format!("{default} expect("));

    assert_eq!(sandbox.json(&["migrate"], 0)["migrated"].as_array().unwrap().len(), 8);
    assert_eq!(sandbox.json(&["seed", "--generate"], 0)["created"], 60);
    let report = sandbox.json(&["test"], 0);
    let names: Vec<_> = report["specs"].as_array().unwrap().iter().map(|spec| spec["name"].as_str().unwrap()).collect();
    let count = |title: &str| names.iter().filter(|name| name.contains(title)).count();
    assert_eq!([count("saves a record"), count("joins"), count("renders")], [5, 5, 4], "{names:#?}");
    assert_eq!(sandbox.json(&["migrate", "to", "0", "--yes"], 0)["reverted"].as_array().unwrap().len(), 8);
}

#[apply(test!)]
fn it_runs_on_sqlite() {
    runs(&Sandbox::blog_on_wheels());
}

#[apply(test!)]
fn it_runs_on_postgresql_with_underscored_keys() {
    let sandbox = Sandbox::blog_on_wheels();
    let server = Postgres::start(&["blog", "blog_test"]);
    server.serve_blog(&sandbox);
    sandbox.replace("config/settings.cfm", "// CLI-Appends-Here", "set(useUnderscoreReferenceColumns=true);");
    runs(&sandbox);
}
