use fixture::Fixture;
use wheels::Index;

use super::*;

fn listed(snapshot: &Snapshot) -> Vec<String> {
    let line = |own: Unused| format!("{} {}{}", own.kind.name(), own.name, if own.doubt.is_some() { "?" } else { "" });
    in_app(snapshot).into_iter().map(line).collect()
}

/// What these files add to the blog's own list, and with `-` what they take from it. A doubt is a `?`.
fn change(files: &str) -> String {
    let (before, after) = (listed(&Fixture::blog("").snapshot), listed(&Fixture::blog(files).snapshot));
    let gone = before.iter().filter(|own| !after.contains(own)).map(|own| format!("-{own}"));
    after.iter().filter(|own| !before.contains(own)).cloned().chain(gone).collect::<Vec<_>>().join(", ")
}

fn pages(functions: &str) -> String {
    format!(
        "//- app/controllers/Pages.cfc\ncomponent extends='wheels.Controller' {{ function about() {{}} {functions} }}\n"
    )
}

fn about(code: &str) -> String {
    format!("//- app/views/pages/about.cfm\n<cfoutput>#linkTo(route='about')# {code}</cfoutput>\n")
}

#[test]
fn the_blog_has_a_method_and_routes_that_nothing_uses() {
    assert_eq!(
        listed(&Fixture::blog("").snapshot),
        ["function teaser", "route posts", "route postComments", "route adminStats"]
    );
}

#[test]
fn an_action_needs_a_route_or_a_call() {
    let config =
        "function config() { filters(through='load', only='old'); } function load() {} function old() { old(); }";
    assert_eq!(change(&pages(config)), "action Pages#old");
    assert_eq!(change(&(pages("function old() {}") + &about("#old()#"))), "");
    let wildcard = pages("function old() {} function next() {} private function hidden() {}")
        + &about("#linkTo(action='next')#")
        + "//- config/routes.cfm\n<cfscript>mapper().get(name='about', to='pages##about').wildcard().end();</cfscript>";
    let found = change(&wildcard);
    assert!(found.contains("action Pages#old?, function hidden,") && !found.contains("next"), "{found}");
}

#[test]
fn a_function_is_used_by_any_way_of_naming_it() {
    for code in ["#post.TEASER()#", "#invoke(post, 'teaser')#", "<cfset f = post.teaser>", "#evaluate('it.teaser()')#"]
    {
        assert_eq!(change(&about(code)), "-function teaser", "{code}");
    }
    for code in ["#invoke(post, name)#", "#post['tea' & rest]()#", "#evaluate('post.#name#()')#", "<cfif (teaser"] {
        assert!(change(&about(code)).contains("function teaser?"), "{code}");
    }
    for code in ["<!--- #post.teaser()# ---> A teaser.", "#post['get' & rest]()#", "#teaser()#"] {
        assert_eq!(change(&about(code)), "", "{code}");
    }
    assert_eq!(
        change("//- app/global/functions.cfm\n<cfscript>function linkTo() {} function lost() {}</cfscript>"),
        "function lost"
    );
}

#[test]
fn a_view_needs_an_action_or_a_name() {
    let files =
        "//- app/views/pages/_form.cfm\nx\n//- app/views/pages/old.cfm\nx\n//- app/views/pages/about.json.cfm\nx\n";
    assert_eq!(change(files), "view pages/_form, view pages/old");
    assert_eq!(change(&(about("#includePartial('form')# <cfinclude template='old.cfm'>") + files)), "");
    for tag in ["<cf_old>", "<ui:old>", "<cfmodule name='pages.old'>", "<cfmodule template='old.cfm'>"] {
        assert!(!change(&(about(tag) + files)).ends_with("pages/old"), "{tag}");
    }
    assert_eq!(change(&(about("#includePartial('fo#x#')#") + files)), "view pages/_form?, view pages/old");
}

#[test]
fn a_route_needs_a_link_of_any_kind() {
    for code in [
        "#URLFor(route='ADMINSTATS')#",
        "<a href='/admin/stats/2030'>",
        "#linkTo(controller='admin.reports', action='yearly')#",
    ] {
        assert_eq!(change(&about(code)), "-route adminStats", "{code}");
    }
    assert_eq!(change(&about("#URLFor(route='admin#x#')#")), "route adminStats?, -route adminStats");
}

#[test]
fn a_model_needs_a_name_or_an_association() {
    let tag = "//- app/models/Tag.cfc\ncomponent extends='wheels.Model' {}\n";
    assert_eq!(change(tag), "model Tag");
    assert_eq!(change(&(about("#model('tag').count()#") + tag)), "");
    assert_eq!(change(&(about("#model(name).count()#") + tag)), "model Tag?");
}

#[test]
fn an_edit_to_another_file_changes_the_answer() {
    let fixture = Fixture::blog("");
    let mut index = Index::new(fixture.snapshot.app().clone());
    for (code, count) in [("", 1), ("<cfset post.teaser()>", 0), ("<cfset post.other()>", 1)] {
        index.set_buffer("app/views/pages/about.cfm", code);
        assert_eq!(in_file(&index.snapshot(), "app/models/Post.cfc").len(), count, "{code}");
    }
}
