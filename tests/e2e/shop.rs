//! A shop, from the generators to a real browser and back to nothing, on real Wheels.

use std::path::PathBuf;

use crate::{
    generate::generate,
    support::{Run, Sandbox, checkout, dev_server::DevServer, framework, java, node, postgres::Postgres, program},
};

pub const SHOP: &[&str] = &[
    "scaffold Category name:required:unique",
    "scaffold Product name:required price:decimal{8,2} status:enum:draft,live:default=draft category:references \
     description:text active:boolean released:date --inverse",
    "scaffold Order placed:datetime opens:time contact:email pages:bigint password scan:binary",
    "scaffold OrderItem order:references:required product:references:required quantity:integer:default=1 --inverse",
    "scaffold SalesPerson name",
    "scaffold Equipment serial",
    "scaffold staff/Client name",
    "scaffold Status name",
    "scaffold Image size:enum:x-small,2xl",
    "scaffold FAQ question",
    "api-resource Product",
    "api-resource v1/Coupon code:required off:decimal live:boolean",
    "admin Product",
    "property Product sku:string{12}:index --editable",
    "helper Text shout",
];

const SEEDS: &str = r#"<cfscript>
    seedOnce(modelName="Category", uniqueProperties="name", properties={name: "<b>Tools</b>"});
    for (n = 1; n <= 30; n++) seedOnce("Product", "name", {name: "Product #n#", price: n + 0.1});
</cfscript>"#;

/// A new app named `blog`, which is the name that the PostgreSQL server's datasources have.
pub fn new_app() -> Sandbox {
    framework();
    java();
    let mut sandbox = Sandbox::empty();
    sandbox.json(&["generate", "app", "blog"], 0);
    sandbox.root.push("blog");
    sandbox
}

fn browse(sandbox: &Sandbox, database: &str) {
    let (node, chromium, clients) = (node(), program("chromium"), checkout().join("tests/clients"));
    let screenshots = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("shop").join(database);
    let server = DevServer::start(sandbox);
    Run::of(sandbox.inside(node).arg(clients.join("shop.mjs")).arg(server.url("/")).args([chromium, screenshots]))
        .expect(0);
}

fn comes_and_goes(sandbox: &Sandbox, database: &str) {
    let before = sandbox.files();
    SHOP.iter().for_each(|line| _ = generate(sandbox, line));
    sandbox.replace(
        "app/controllers/admin/AdminGate.cfc",
        "return false",
        "return StructKeyExists(cookie, 'admitted')",
    );
    sandbox.replace("app/views/categories/new.cfm", "<h1>", "<h1>#shout('')#");
    sandbox.write("app/db/seeds.cfm", SEEDS);
    sandbox.json(&["migrate"], 0);
    sandbox.json(&["seed"], 0);

    let report = sandbox.json(&["test"], 0);
    let names: Vec<_> = report["specs"].as_array().unwrap().iter().map(|spec| spec["name"].as_str().unwrap()).collect();
    let count = |title: &str| names.iter().filter(|name| name.contains(title)).count();
    assert_eq!(["saves a record", "updates and deletes", "turns a visitor away"].map(count), [11, 12, 1], "{names:#?}");
    browse(sandbox, database);

    for name in "OrderItem Product Category Order SalesPerson Equipment Client Coupon Status Image FAQ".split(' ') {
        sandbox.json(&["destroy", name, "--force"], 0);
    }
    sandbox.json(&["destroy", "helper", "Text", "--force"], 0);
    let mut after = sandbox.files();
    after.retain(|path, _| {
        !["db", "app/db", "app/migrator/migrations"].iter().any(|folder| path.starts_with(folder))
            || before.contains_key(path)
    });
    assert!(after.remove(&PathBuf::from("app/controllers/admin/AdminGate.cfc")).is_some());
    assert!(after == before, "{:#?}", after.keys());

    assert_eq!(sandbox.json(&["migrate"], 2)["losses"], serde_json::json!(["products", "categories", "orders"]));
    assert_eq!(sandbox.json(&["migrate", "--yes"], 0)["migrated"].as_array().unwrap().len(), 11);
    assert_eq!(sandbox.json(&["inspect", "schema"], 0)["tables"], serde_json::json!([]));
    assert_eq!(sandbox.json(&["migrate", "to", "0", "--yes"], 0)["reverted"].as_array().unwrap().len(), 23);
}

#[apply(test!)]
fn on_sqlite() {
    comes_and_goes(&new_app(), "sqlite");
}

#[apply(test!)]
fn on_postgresql() {
    let sandbox = new_app();
    let server = Postgres::start(&["blog", "blog_test"]);
    server.serve_blog(&sandbox);
    comes_and_goes(&sandbox, "postgresql");
}
