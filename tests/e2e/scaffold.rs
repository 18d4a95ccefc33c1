//! Resources, helpers and project templates, from source alone.

use crate::{generate::generate, support::Sandbox};

#[track_caller]
pub fn refused(sandbox: &Sandbox, line: &str, cause: &str) {
    let before = sandbox.files();
    let stderr = sandbox.run(&[&["generate"], &*line.split(' ').collect::<Vec<_>>()].concat()).expect(2).stderr;
    assert!(stderr.contains(cause), "{line}: {stderr}");
    assert!(sandbox.files() == before, "{line}");
}

#[apply(test!)]
fn an_existing_model_is_scaffolded_from_its_columns_and_gets_the_routes_that_it_lacks() {
    let sandbox = Sandbox::blog();
    refused(&sandbox, "scaffold Post", "app/controllers/Posts.cfc already exists");
    let model = sandbox.read("app/models/Post.cfc");
    assert!(!generate(&sandbox, "scaffold Post --force").iter().any(|path| path.contains("migrations")));
    assert_eq!(sandbox.read("app/models/Post.cfc"), model);
    assert!(sandbox.read("app/views/posts/_form.cfm").contains(r#"name="post[title]""#));
    assert_eq!(sandbox.json(&["trace", "DELETE", "/posts/1"], 0)["match"]["action"], "delete");
}

#[apply(test!)]
fn a_plural_means_the_model_that_exists() {
    let sandbox = Sandbox::blog();
    generate(&sandbox, "model SalesPerson name");
    let paths = generate(&sandbox, "scaffold salespeople");
    assert!(paths.contains(&"app/controllers/Salespeople.cfc".into()), "{paths:?}");
    assert!(!paths.iter().any(|path| path.contains("migrations")), "{paths:?}");
}

#[apply(test!)]
fn a_form_has_the_models_name_and_the_columns_range() {
    let sandbox = Sandbox::blog();
    generate(&sandbox, "scaffold Client debt:decimal{5,2}");
    let form = sandbox.read("app/views/clients/_form.cfm");
    assert!(form.contains(r#"min="-999.99" max="999.99" id="clientRecord-debt" name="client[debt]""#), "{form}");
    assert!(sandbox.read("app/controllers/Clients.cfc").contains("params.client :"));
}

#[apply(test!)]
fn a_missing_parent_is_pointed_out() {
    let output = Sandbox::blog().run(&["generate", "model", "Node", "parent:references"]).expect(0).stdout;
    assert!(output.contains("no model Parent yet"), "{output}");
}

#[apply(test!)]
fn a_model_of_an_older_database_is_described_by_attributes() {
    let sandbox = Sandbox::blog();
    generate(&sandbox, "model Part");
    refused(&sandbox, "scaffold Part", "--no-migration");
    assert!(!generate(&sandbox, "scaffold Part code --no-migration").iter().any(|path| path.contains("migrations")));
    assert!(sandbox.read("app/views/parts/show.cfm").contains("part.code"));
}

#[apply(test!)]
fn a_parent_is_shown_by_a_column_that_it_has() {
    let sandbox = Sandbox::blog();
    generate(&sandbox, "model Bin password size:enum:s,m depth:integer");
    generate(&sandbox, "scaffold Note post:references bin:references");
    let form = sandbox.read("app/views/notes/_form.cfm");
    assert!(
        form.contains("EncodeForHTML(postOptions.title)") && form.contains("EncodeForHTML(binOptions.id)"),
        "{form}"
    );
}

#[apply(test!)]
fn what_would_not_work_is_refused_with_the_reason() {
    let sandbox = Sandbox::blog();
    sandbox.replace(
        "config/routes.cfm",
        "// CLI-Appends-Here",
        r#".get(name="car", pattern="auto", to="main##index")"#,
    );
    sandbox.write("app/controllers/admin/AdminGate.cfc", "component extends='app.controllers.Controller' {}");
    for (line, cause) in [
        ("scaffold Action name", "params"),
        ("scaffold Session name", "a CFML scope"),
        ("scaffold Controller name", "params"),
        ("scaffold Wheel name", "base component"),
        ("api-resource ../Car name", "cannot be the name"),
        ("scaffold Car name", "route name car"),
        ("api-resource Post slug", "generate property Post"),
        ("scaffold Tally recordCount:integer", "every query"),
        ("admin Pots", "`Post`"),
        ("admin Post", "open to everyone"),
        ("scaffold Door password:string{20}", "will hold a hash"),
        ("auth Post", "generate auth Account"),
        ("many-to-many Post Post", "joined to itself"),
        ("many-to-many Post Tga", "Unknown model"),
        ("helper Text linkTo", "a function of Wheels"),
        ("helper Text trim", "part of CFML"),
        ("snippets paginaton", "`pagination`"),
        ("app other --setup-h2", "with H2"),
    ] {
        refused(&sandbox, line, cause);
    }
}

#[apply(test!)]
fn a_property_joins_the_generated_files_that_still_have_a_place_for_it() {
    let (grown, direct) = (Sandbox::blog(), Sandbox::blog());
    for line in ["scaffold Car name", "api Car", "property Car sold:boolean post:references pin_token --editable"] {
        generate(&grown, line);
    }
    generate(&direct, "scaffold Car name sold:boolean post:references pin_token");
    for path in ["views/cars/_form.cfm", "views/cars/index.cfm", "views/cars/show.cfm", "controllers/Cars.cfc"] {
        assert_eq!(grown.read(&format!("app/{path}")), direct.read(&format!("app/{path}")));
    }
    assert!(grown.read("app/controllers/api/Cars.cfc").contains(r#""sold": IsBoolean(row.sold)"#));

    generate(&grown, "property Car isApproved:boolean");
    assert!(grown.read("app/views/cars/show.cfm").contains("isApproved"));
    assert!(!grown.read("app/views/cars/_form.cfm").contains("isApproved"));
    for controller in ["Cars", "api/Cars"] {
        assert!(
            grown.read(&format!("app/controllers/{controller}.cfc")).contains(r#"ListToArray("name,sold,postId")"#)
        );
    }

    grown.replace("app/views/cars/index.cfm", "<!--- More cells --->", "");
    let index = grown.read("app/views/cars/index.cfm");
    assert!(
        grown
            .run(&["generate", "property", "Car", "vin"])
            .expect(0)
            .stdout
            .contains("found in app/views/cars/index.cfm.")
    );
    assert_eq!(grown.read("app/views/cars/index.cfm"), index);
}

#[apply(test!)]
fn a_password_that_the_model_would_not_hash_is_left_out() {
    let sandbox = Sandbox::blog();
    generate(&sandbox, "model Member name password");
    sandbox.replace("app/models/Member.cfc", r#"beforeSave(methods="hashPasswords");"#, "");
    assert!(sandbox.run(&["generate", "scaffold", "Member"]).expect(0).stdout.contains("`password` is left out"));
    assert!(!sandbox.read("app/controllers/Members.cfc").contains("password"));
}

#[apply(test!)]
fn a_policy_needs_a_wheels_that_has_them() {
    let sandbox = Sandbox::blog_on_wheels();
    if !sandbox.root.join("vendor/wheels/Policy.cfc").exists() {
        refused(&sandbox, "policy Post", "has no policies");
    }
    let paths = generate(&Sandbox::blog(), "policy PostPolicy");
    assert_eq!(paths, ["app/policies/Policy.cfc", "app/policies/PostPolicy.cfc"]);
}

#[apply(test!)]
fn the_inverse_is_offered_and_added_on_request() {
    let sandbox = Sandbox::blog();
    let offer = sandbox.json(&["generate", "model", "Reply", "--belongsTo=Post"], 0);
    assert!(offer["notes"][0].as_str().unwrap().ends_with(r#"hasMany(name="replies");"#), "{offer}");
    generate(&sandbox, "model Cover post:references:unique --inverse");
    generate(&sandbox, "model Cookie2 post_id:integer --belongsTo=Post --inverse");
    let post = sandbox.read("app/models/Post.cfc");
    assert!(
        post.contains(r#"hasOne(name="cover")"#)
            && post.contains(r#"foreignKey="post_id""#)
            && !post.contains("replies")
    );
}

#[apply(test!)]
fn a_word_that_postgresql_reserves_is_pointed_out() {
    let output = Sandbox::blog().run(&["generate", "model", "Domain", "order:integer"]).expect(0).stdout;
    assert!(output.contains("`order` is a reserved word") && output.contains("information_schema.domains"), "{output}");
}

#[apply(test!)]
fn the_projects_templates_are_used_once_they_are_changed() {
    let (sandbox, plain) = (Sandbox::blog(), Sandbox::blog());
    for path in generate(&sandbox, "snippets templates") {
        sandbox.write(&path, format!("\u{feff}{}", sandbox.read(&path).replace('\n', "\r\n")));
    }
    for line in ["scaffold Car name", "controller Pages"] {
        for (ours, theirs) in generate(&sandbox, line).iter().zip(generate(&plain, line)) {
            assert_eq!(sandbox.read(ours), plain.read(&theirs));
        }
    }

    sandbox.write("app/snippets/ModelContent.txt", "// {{namePluralUpper}}\ncomponent extends='Model' {\n\tfunction config() {\n\t\t{{belongsToRelationships}}\n\t}\n}");
    sandbox.write("app/snippets/crud/index.txt", r#"#linkTo(route="|ObjectNamePlural|")# |DisplayProperty|"#);
    sandbox.write("app/snippets/crud/_form.txt", "<cfoutput>|FormFields|</cfoutput>");
    sandbox.write("app/snippets/tests/model.txt", "{{testName}}");
    generate(&sandbox, "scaffold staff/Equipment serial:required post:references");
    let model = sandbox.read("app/models/Equipment.cfc");
    assert!(
        ["// EQUIPMENT\n", "belongsTo(", "validatesPresenceOf("].iter().all(|part| model.contains(part)),
        "{model}"
    );
    assert_eq!(sandbox.read("app/views/staff/equipment/index.cfm"), "#linkTo(route=\"staffEquipmentIndex\")# serial\n");
    assert!(sandbox.read("app/views/staff/equipment/new.cfm").contains("startFormTag"));
    assert_eq!(sandbox.read("tests/specs/models/EquipmentSpec.cfc"), "EquipmentSpec\n");

    sandbox.write("app/snippets/ViewContent.txt", "<h1>\n{{acton}}</h1>");
    refused(&sandbox, "view posts archive", "app/snippets/ViewContent.txt:2 has the unknown placeholder `{{acton}}`");
}

#[apply(test!)]
fn the_official_stock_templates_are_no_customisation() {
    let stock = crate::support::in_wheels_checkout("app/snippets");
    let (sandbox, plain) = (Sandbox::blog(), Sandbox::blog());
    crate::support::copy_folder(&stock, &sandbox.root.join("app/snippets"));
    for (ours, theirs) in generate(&sandbox, "scaffold Car name").iter().zip(generate(&plain, "scaffold Car name")) {
        assert_eq!(sandbox.read(ours), plain.read(&theirs));
    }
}
