use super::*;

fn app(code: &str) -> Fixture {
    Fixture::new(&[("config/routes.cfm", &script(code))])
}

fn rows(routes: &Routes) -> Vec<String> {
    let row = |route: &Route| {
        format!("{} {} {} {}#{}", route.name, route.methods, route.pattern, route.controller, route.action)
    };
    routes.all.iter().map(row).collect()
}

#[test]
fn nested_resources_come_before_their_parent() {
    let code = r#"mapper(mapFormat=false).namespace("backOffice").resources(name="boats", only="edit", callback=function(m) {
        m.resources(name="sails", shallow=true, only="index, show").post(name="launch", on="member"); }).end().end();"#;
    let routes = app(code).snapshot().routes();
    assert!(routes.complete && routes.problems.is_empty());
    assert_eq!(
        rows(&routes),
        [
            "backOfficeBoatSails get /back-office/boats/[boatKey]/sails backOffice.sails#index",
            "backOfficeSail get /back-office/sails/[key] backOffice.sails#show",
            "launchBackOfficeBoat post /back-office/boats/[key]/launch backOffice.boats#launch",
            "editBackOfficeBoat get /back-office/boats/[key]/edit backOffice.boats#edit",
        ]
    );
}

#[test]
fn includes_variables_and_constant_loops_are_followed() {
    let fixture = app(r#"m = mapper(); include "routes/pages.cfm"; m.end();"#);
    let pages = r##"<cfloop list="faq,jobs" index="page"><cfset m.get(name=page, to="pages###page#")></cfloop>"##;
    fixture.write("config/routes/Pages.cfm", pages);
    let routes = fixture.snapshot().routes();
    assert!(routes.complete);
    assert_eq!(rows(&routes), ["faq get /faq pages#faq", "jobs get /jobs pages#jobs"]);
    assert_eq!(&*routes.all[0].origin.place.path, "config/routes/Pages.cfm");
}

#[test]
fn what_cannot_be_known_makes_the_table_incomplete() {
    for code in [
        r#"m = mapper(); if (get("environment") == "testing") m.get(name="a", to="a##b"); m.end();"#,
        "mapper().resources(application.name).end();",
        "m = mapper(); plugin.draw(m); m.end();",
        r#"names = ["a"]; names.append(other); m = mapper(); for (n in names) m.resources(n); m.end();"#,
        r#"include "routes.cfm";"#,
        "function again() { again(); again(); } again();",
        r#"mapper().get(name="a"#,
    ] {
        assert!(!app(code).snapshot().routes().complete, "{code}");
    }
}

#[test]
fn older_versions_keep_their_own_rules() {
    let code = r#"mapper(mapFormat=false).resources(name="boats", only="index, show").root(to="a##b").end();"#;
    assert_eq!(
        rows(&app(code).on_version("3.0.0").snapshot().routes()),
        ["boats get /boats boats#index", "root  / a#b"]
    );
}

#[test]
fn a_block_without_an_end_is_named() {
    let routes = app("mapper()\n.resources(name='boats', nested=true)\n.root(to='a##b')\n.end();").snapshot().routes();
    assert_eq!((&routes.problems[0].kind, routes.problems[0].place.line), (&RouteProblemKind::Unclosed, 2));
}

#[test]
fn requests_match_as_they_are_dispatched() {
    let code = r#"mapper().get(name="boat", pattern="boats/[key]", to="boats##show").whereNumber("key")
        .get(name="one", pattern="boats/1", to="boats##first").post(name="file", pattern="files/*path", to="files##put").wildcard().end();"#;
    let routes = app(code).snapshot().routes();
    let target = |method, path| {
        routes.matching(method, path).map(|found| format!("{}#{} {:?}", found.controller, found.action, found.params))
    };
    assert_eq!(target("HEAD", "/BOATS/1").unwrap(), "Boats#first []");
    assert_eq!(target("GET", "/boats/1/").unwrap(), r#"Boats#show [("key", "1")]"#);
    assert_eq!(target("GET", "/dry-docks/new-hull").unwrap(), "DryDocks#newHull []");
    assert_eq!(target("POST", "/files/a/b.txt").unwrap(), r#"Files#put [("path", "a/b.txt")]"#);
    assert_eq!(target("PUT", "/boats/2"), None);
    assert_eq!(routes.nearest("/boats/2")[0].1, Miss::Method);
    assert!(
        routes
            .nearest("/boats/x")
            .iter()
            .any(|(_, miss)| matches!(miss, Miss::Constraint { value, .. } if value == "x"))
    );
}

#[test]
fn a_name_leads_back_to_the_route_that_fits() {
    let routes = app(r#"mapper().resources("boats").end();"#).snapshot().routes();
    let link = routes.for_link("BOAT", Some("put"), |variable| variable == "key").unwrap();
    assert_eq!((link.pattern.as_str(), link.action.as_str()), ("/boats/[key]", "update"));
    assert_eq!(routes.to_action("Boats", "update").count(), 4);
}

#[test]
fn an_app_without_its_wheels_is_read_as_the_version_that_its_routes_show() {
    let model = r#"component { function init() { belongsTo("role"); } }"#;
    let routes = script(r#"addRoute(name="home", pattern="", controller="main", action="home");"#);
    let fixture = Fixture::new(&[("models/User.cfc", model), ("config/routes.cfm", &routes)]);
    assert!(fixture.snapshot().model("User").association("role").is_some());

    fixture.write("config/routes.cfm", &script("mapper().end();"));
    assert!(fixture.snapshot().model("User").association("role").is_none());
}

#[test]
fn wheels_1_adds_routes_and_then_its_defaults() {
    let routes = r#"addRoute(name="user", pattern="/users/[id]/[tab].[format]", controller="users", action="show");
        addRoute("user", "users/[id]", "users", "brief"); addRoute(name="home", pattern="", controller="main", action="home");"#;
    let fixture = Fixture::new(&[("models/User.cfc", ""), ("config/routes.cfm", &script(routes))]).on_version("1.4.5");
    let target = |path| {
        let routes = fixture.snapshot().routes();
        assert!(routes.complete);
        routes.matching("POST", path).map(|found| format!("{}#{}", found.controller, found.action))
    };
    let paths = ["/", "/users/1/a.json", "/USERS/1/a/and/more", "/users/1", "/users", "/order-items/show-all/3"];
    let targets = ["Main#home", "Users#show", "Users#show", "Users#brief", "Users#index", "OrderItems#showAll"];
    assert_eq!(paths.map(|path| target(path).unwrap()), targets);
    let routes = fixture.snapshot().routes();
    assert_eq!(routes.for_link("user", None, |name| name != "format").unwrap().pattern, "/users/[id]/[tab]");

    fixture.write("config/settings.cfm", &script("set(loadDefaultRoutes=false);"));
    assert_eq!(target("/users"), None);
    fixture.write("config/routes.cfm", &script(r#"addRoute(pattern="*", controller="main", action="lost");"#));
    assert_eq!(target("/any/thing").as_deref(), Some("Main#lost"));
}
