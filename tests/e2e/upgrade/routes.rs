//! The routes of Wheels 1, as a mapper.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{apply, apps, review};

#[apply(test!)]
fn comments_and_conditions_keep_their_places() {
    let app = apps::on_wheels_1();
    app.write(
        "config/routes.cfm",
        "<cfscript>\n\
         \taddRoute(\"note\", \"n/[key]\", \"notes\", \"show\");\n\
         \t/* Feeds. */\n\
         \taddRoute(pattern=\"all.[format]\", controller=\"notes\", action=\"all\");\n\
         \tif (cgi.server_name == \"localhost\") {\n\
         \t\taddRoute(name=\"save\", pattern=\"s\", controller=\"notes\", action=\"save\");\n\
         \t}\n\
         </cfscript>\n",
    );
    assert_eq!(apply(&app)["routes"]["complete"], false);
    assert_eq!(
        app.read("config/routes.cfm"),
        r#"<cfscript>
	mapper()
		.constraints(key="[^/]+")
			.get(name="note", pattern="n/[key]", controller="notes", action="show")
			.post(name="note", pattern="n/[key]", controller="notes", action="show")
			// Feeds.
			.get(name="", pattern="all(.[format])", controller="notes", action="all")
			.post(name="", pattern="all(.[format])", controller="notes", action="all")
		.end()
	.end();
	if (cgi.server_name == "localhost") {
		mapper()
			.get(name="save", pattern="s", controller="notes", action="save")
			.post(name="save", pattern="s", controller="notes", action="save")
		.end();
	}
</cfscript>

<cfscript>
	mapper()
		.constraints(key="[^/]+")
			.wildcard(method="get,post", mapKey=true)
		.end()
	.end();
</cfscript>
"#
    );
}

#[apply(test!)]
fn a_request_that_a_shorter_route_used_to_take_is_listed() {
    let app = apps::on_wheels_1();
    app.write(
        "config/routes.cfm",
        "<cfset addRoute(name=\"a\", pattern=\"login\", controller=\"notes\", action=\"index\")>\n\
         <cfset addRoute(name=\"b\", pattern=\"login/now\", controller=\"notes\", action=\"save\")>",
    );
    let changed = &apply(&app)["routes"]["changed"][0];
    assert_eq!([&changed["url"], &changed["before"], &changed["after"]], ["/login/now", "Notes#index", "Notes#save"]);
}

#[apply(test!)]
fn the_routes_of_cold_route_become_a_mapper() {
    let app = apps::on_wheels_1();
    app.write(
        "config/routes.cfm",
        r#"<cfscript>
drawRoutes()
	// Kept.
	.match(name="all", pattern="all", to="notes##all")
	.match(name="save", methods="PUT, delete", pattern="s/[key]", to="notes##save")
	.scope(module="admin", path="in")
		.match("list", "list", "notes##index")
	.end()
	.namespace(module="api").resources("notes").end()
	.match(name="any", methods=application.verbs, to="notes##all")
	.wildcard()
.end();
</cfscript>
"#,
    );
    let listed = review(&apply(&app));
    assert_eq!(
        app.read("config/routes.cfm"),
        r#"<cfscript>
mapper()
	// Kept.
	.get(name="all", pattern="all", to="notes##all")
	.post(name="all", pattern="all", to="notes##all")
	.put(name="save", pattern="s/[key]", to="notes##save")
	.delete(name="save", pattern="s/[key]", to="notes##save")
	.scope(package="admin", path="in")
		.get("list", "list", "notes##index")
		.post("list", "list", "notes##index")
	.end()
	.namespace(name="api").resources("notes").end()
	.match(name="any", methods=application.verbs, to="notes##all")
	.wildcard(method="get,post", mapKey=true, mapFormat=true)
.end();
</cfscript>
"#
    );
    assert!(listed.iter().any(|item| item.starts_with("config/routes.cfm:2 `match(name=\"any\"")), "{listed:?}");
}

/// No pattern starts as another does, so none hides another.
#[apply(test!)]
fn any_routes_reach_the_same_actions_afterwards() {
    const ENDINGS: &[&str] =
        &["", "/", "/[key]", "/[year]/[slug]", "/[key].[format]", ".[format]", "/[action]", "/x/[key]"];
    let route = (select(ENDINGS), select(&["index", "show", "save"][..]), any::<bool>(), any::<bool>());
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(20), failure_persistence: None, cases: 8, ..Default::default() };
    proptest!(config, |(routes in prop::collection::vec(route, 1..12))| {
        let line = |(number, (ending, action, is_named, is_tag)): (usize, &(&str, &str, bool, bool))| {
            let name = if *is_named { format!("name='r{number}', ") } else { String::new() };
            let call = format!("addRoute({name}pattern='/p{number}{ending}', controller='notes', action='{action}')");
            if *is_tag { format!("<cfset {call} />\n") } else { format!("<cfscript>{call};</cfscript>\n") }
        };
        let app = apps::on_wheels_1();
        app.write("config/routes.cfm", String::from_iter(routes.iter().enumerate().map(line)));
        let compared = &apply(&app)["routes"];
        prop_assert!(compared["complete"] == true && compared["changedCount"] == 0, "{compared:#}\n{}", app.read("config/routes.cfm"));
        prop_assert!(compared["compared"].as_u64().unwrap() > 2 * routes.len() as u64);
    });
}
