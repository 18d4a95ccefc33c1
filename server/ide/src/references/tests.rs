use fixture::Fixture;

use super::*;

/// Each line marks its matches: `«»` a reference, and `‹›` a possible one. Any other must be in neither list.
fn check(files: &str, symbol: impl Fn(&Snapshot) -> Symbol) {
    let Fixture { snapshot, .. } = &Fixture::blog(&files.replace(['«', '»', '‹', '›'], ""));
    let symbol = symbol(snapshot);
    let sure = references(snapshot, &symbol).into_iter().map(|place| (place, "«", "»"));
    let mut marks: Vec<_> =
        sure.chain(possible(snapshot, &symbol).into_iter().map(|own| (own.place, "‹", "›"))).collect();
    marks.sort();
    for file in files.split("//- ").skip(1) {
        let (path, expected) = file.split_once('\n').unwrap();
        let mut text = snapshot.source(path).unwrap().text().to_owned();
        for (place, open, close) in marks.iter().rev().filter(|(place, ..)| *place.path == *path) {
            text.insert_str(place.span.end as usize, close);
            text.insert_str(place.span.start as usize, open);
        }
        assert_eq!(text.trim(), expected.trim(), "{path}");
    }
}

#[test]
fn a_column_may_be_in_strings_structs_and_sql() {
    let files = r##"//- app/models/Post.cfc
component extends="wheels.Model" {
    function a() { if (StructKeyExists(this, "‹title›")) return this.«title»; return this[‹field›]; }
}
//- app/controllers/Comments.cfc
component extends="wheels.Controller" {
    function a(‹title›) { model("Post").create(argumentCollection=arguments); }
    function b(title) {
        // title
        args = {‹title›: 1, order: "‹title› DESC"}; more.‹title› = title;
        parts.append("‹title› LIKE 'a%'");
        queryExecute("SELECT p.«title» FROM posts p");
        other.findOneBy(); other.‹findAllByStatusAndTitle›(); other.‹titleHasChanged›();
        model("Post").findAll(order="«title»"); model("Author").findAll(order="title");
        flashInsert(success="The title was saved"); linkTo(text="title", title="a", class="card title");
    }
}
//- app/views/pages/about.cfm
<title>The title</title><input name="post[‹title›]">
<cfquery name="rows">SELECT «title» FROM posts</cfquery><cfoutput query="rows">#«title»#</cfoutput>
"##;
    check(files, |snapshot| Symbol::column(snapshot, "Post", "title"));
}

#[test]
fn a_route_is_found_wherever_helpers_are_called() {
    let files = r##"//- app/global/functions.cfm
<cfscript>function a() { redirectTo(route="«about»"); return linkTo("Us", "«about»"); }</cfscript>
//- app/events/onrequeststart.cfm
<cfset redirectTo(route="«about»")>
//- app/views/pages/about.cfm
<cfset menuLink(route="‹about›")><cfset args.route = "‹ab#rest#›"><cfset linkTo(route=‹name›, href="/about")>
<cfset args.route = "post#rest#"><cfset x = "All about us"><cfset linkTo(controller="pages", action="about")>
//- plugins/menu/Menu.cfc
component { function a() { return linkTo(route="‹about›", text=translate("about")); } }
"##;
    check(files, |snapshot| Symbol::route(snapshot, "about"));
}

#[test]
fn an_action_may_be_called_on_anything_or_named_in_a_url() {
    let files = r##"//- app/global/functions.cfm
<cfscript>function a() { redirectTo(controller="pages", action="«about»"); redirectTo(action="‹about›"); }</cfscript>
//- app/controllers/Comments.cfc
component extends="wheels.Controller" {
    function a() { other.‹about›(); redirectTo(action="about"); args = {action: "‹about›", icon: "btn-about"}; }
}
//- app/views/posts/edit.cfm
<a href="/pages/‹about›">about</a> <a href="/posts/about">
"##;
    check(files, |snapshot| Symbol::action(snapshot, "pages", "about"));
}

#[test]
fn associations_models_and_partials_have_possible_uses_too() {
    let code = |body: &str| format!("//- app/controllers/Comments.cfc\ncomponent {{ function a() {{ {body} }} }}");
    check(
        &code(
            "other.‹comments›(); other.‹commentCount›(); args.include = 'author,‹comments›'; controller('comments');",
        ),
        |snapshot| Symbol::association(snapshot, "Post", "comments"),
    );
    check(
        &code("createObject('component', '«app.models.Post»'); model(‹name›); load('‹Post›'); model('Tag#x#');"),
        |snapshot| Symbol::model(snapshot, "Post"),
    );
    check(
        "//- app/global/functions.cfm\n<cfset includePartial('«/posts/form»')><cfset includePartial('‹form›')>\
         <cfset card('/posts/‹form›')><cfset card('/pages/form')>",
        |_| Symbol::File("app/views/posts/_form.cfm".into()),
    );
}
