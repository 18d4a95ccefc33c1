//! Where generators put routes.

use crate::{generate::generate, scaffold::refused, support::Sandbox};

fn with_routes(routes: &str) -> Sandbox {
    let sandbox = Sandbox::blog();
    sandbox.write("config/routes.cfm", format!("<cfscript>\nmapper()\n\t{routes}\n.end();\n</cfscript>\n"));
    sandbox
}

#[apply(test!)]
fn a_named_route_is_added_once_and_before_what_would_take_its_address() {
    let sandbox = with_routes(".resources('posts')\n\t.get(name='page', pattern='pages/[a]/[b]', to='main##index')");
    let line = "route draft --to posts#show --method POST --pattern /drafts/[key]";
    generate(&sandbox, line);
    let routes = sandbox.read("config/routes.cfm");
    assert!(routes.contains(r###".post(name="draft", pattern="drafts/[key]", to="posts##show")"###), "{routes}");
    generate(&sandbox, line);
    assert_eq!(sandbox.read("config/routes.cfm"), routes);

    generate(&sandbox, "route help --to posts#index --pattern pages/help/[topic]");
    assert_eq!(sandbox.json(&["trace", "GET", "/pages/help/1"], 0)["match"]["controller"], "Posts");
    for (line, cause) in [
        ("route about --to pages", "pages#about"),
        ("route about --to pages#about --method gett", "`get`"),
        ("route about --to pages#about --pattern a/:id", "brackets"),
        ("route about --pattern a", "--to"),
        ("route posts --to pages#about --pattern a", "already has the route `posts`"),
        ("route about --to pages#about --pattern posts", "GET /posts"),
    ] {
        refused(&sandbox, line, cause);
    }
}

#[apply(test!)]
fn a_named_route_is_destroyed_by_its_name() {
    let sandbox = with_routes(".resources('posts')\n\t.get(name='help', to='pages##help')");
    let before = sandbox.read("config/routes.cfm");
    generate(&sandbox, "route about --to pages#about");
    generate(&sandbox, "route about --to messages#create --method post");
    generate(&sandbox, "route newest --to posts#index --pattern posts/newest");
    for name in ["About", "newest"] {
        sandbox.json(&["destroy", "route", name, "--force"], 0);
    }
    assert_eq!(sandbox.read("config/routes.cfm"), before);
    // That name belongs to a resource, which is no single route.
    sandbox.json(&["destroy", "route", "editPost", "--force"], 2);
}

#[apply(test!)]
fn a_route_joins_the_scope_that_guards_its_path_and_leaves_it_as_it_was() {
    for scope in [
        ".scope(path='/api', middleware=['app.Auth'])\n\t\t.get(name='ping', to='main##index')\n\t.end()",
        ".scope(path='api', name='api', package='api', middleware='app.Auth')\n\t.end()",
        ".scope(middleware='app.Auth').api().get(name='ping', to='main##index').end().end()",
        ".group(path='api', middleware=['app.Auth'], callback=function(map) { map.get(name='ping', to='main##index'); })",
    ] {
        let sandbox = with_routes(scope);
        let before = sandbox.read("config/routes.cfm");
        generate(&sandbox, "api-resource v1/Order code");
        let traced = sandbox.json(&["trace", "DELETE", "/api/v1/orders/1"], 0);
        assert_eq!(traced["match"]["controller"], "api.v1.Orders", "{scope}");
        assert!(traced.to_string().contains("app.Auth"), "{scope}: {traced}");
        refused(&sandbox, "route orders --to api/v1/orders#index", "without the middleware");
        sandbox.json(&["destroy", "Order", "--force"], 0);
        assert_eq!(sandbox.read("config/routes.cfm"), before);
    }
}

#[apply(test!)]
fn without_a_wildcard_a_controller_comes_and_goes_with_its_routes() {
    let sandbox = with_routes(".root(to='main##index')");
    let before = sandbox.files();
    generate(&sandbox, "controller staff/HelpPages index contactUs create");
    for (method, path, action) in
        [("GET", "", "index"), ("GET", "/contact-us", "contactUs"), ("POST", "/create", "create")]
    {
        assert_eq!(sandbox.json(&["trace", method, &format!("/staff/help-pages{path}")], 0)["match"]["action"], action);
    }
    sandbox.json(&["destroy", "controller", "staff/HelpPages", "--force"], 0);
    assert!(sandbox.files() == before);
}

#[apply(test!)]
fn a_migration_goes_where_the_dbmigrate_plugin_keeps_them() {
    let sandbox = crate::generate::flat_app();
    sandbox.write("db/migrate/001_First.cfc", "component extends='plugins.dbmigrate.Migration' {}");
    let paths = generate(&sandbox, "model Car name");
    let migration = paths.iter().find(|path| path.starts_with("db/migrate/")).unwrap();
    assert!(sandbox.read(migration).contains("plugins.dbmigrate.Migration"));
    refused(&sandbox, "property Car name", "already has `name`");
}
