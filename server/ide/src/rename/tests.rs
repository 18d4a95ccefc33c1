use wheels::Index;

use super::*;
use fixture::Fixture;

/// Each changed line, each move and each doubt. Afterwards the same URLs must be there, and every file must parse.
fn outcome(files: &str, new: &str) -> String {
    let fixture = Fixture::blog(files);
    let snapshot = &fixture.snapshot;
    let renamed = renamable_at(snapshot, &snapshot.source(&fixture.path).unwrap(), fixture.offset)
        .and_then(|(symbol, ..)| rename(snapshot, &symbol, new));
    let renaming = match renamed {
        Ok(renaming) => renaming,
        Err(refusal) => return refusal.message,
    };
    let (mut lines, mut index) = (Vec::new(), Index::new(snapshot.app().clone()));
    for (path, edits) in &renaming.edits {
        let before = snapshot.source(path).unwrap();
        let mut text = before.text().to_owned();
        edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
        lines.extend(
            text.lines()
                .zip(before.text().lines())
                .filter(|(new, old)| new != old)
                .map(|(new, _)| new.trim().to_owned()),
        );
        index.set_buffer(path, &text);
        assert!(index.snapshot().parses(path), "{text}");
    }
    let urls =
        |snapshot: &Snapshot| snapshot.routes().all.iter().map(crate::describe::verb_and_url).collect::<Vec<_>>();
    assert_eq!(urls(&index.snapshot()), urls(snapshot));
    lines.extend(renaming.moves.iter().map(|(from, to)| format!("{from} -> {to}")));
    lines.extend(
        renaming
            .doubts
            .iter()
            .map(|(place, _)| format!("? {}", place.span.of(snapshot.source(&place.path).unwrap().text()))),
    );
    lines.join("\n")
}

fn routes(calls: &str) -> String {
    format!("//- config/routes.cfm\n<cfscript>mapper()\n{calls}\n.end();</cfscript>\n")
}

#[test]
fn a_route_keeps_its_url_and_its_action() {
    let page = "//- app/views/pages/about.cfm\n<cfoutput>\n#linkTo('a', 'AdminStats')#\n#URLFor(route='admin#x#')# #URLFor(route='p#x#')#\n<cfif params.route eq 'adminStats'></cfif></cfoutput>";
    let files = routes(".namespace('admin').scope(controller='reports').get('$0stats').end().end()") + page;
    assert_eq!(
        outcome(&files, "adminFigures"),
        "#linkTo('a', 'adminFigures')#\n\
         .namespace('admin').scope(controller='reports').get(name='figures', pattern=\"stats\", action=\"stats\").end().end()\n\
         ? admin#x#\n? adminStats"
    );
    assert!(outcome(&files, "figures").contains("block"));
    assert!(outcome("//- app/views/a.cfm\n<cfset URLFor('$0posts')>", "articles").contains("resources()"));
    assert!(outcome("//- app/views/a.cfm\n<cfset URLFor('$0about')>", "posts").contains("already"));
}

#[test]
fn an_action_takes_its_views_routes_and_lists_along() {
    let files = routes(".get(name='a', to='pages##about')\n.get(name='about', controller='pages')")
        + "//- app/controllers/Pages.cfc\ncomponent {\nfunction config() { filters(through='x', except='home, about'); }\n\
           function $0about() {}\nfunction home() { about(); renderView(action='about'); }\n\
           function other() { redirectTo(controller='posts', action='about'); redirectTo(action=params.next); } }\n\
           //- app/views/pages/about.json.cfm\n\n//- app/views/posts/edit.cfm\n<cfinclude template='../pages/about.cfm'>";
    assert_eq!(
        outcome(&files, "ourStory"),
        "function config() { filters(through='x', except='home, ourStory'); }\nfunction ourStory() {}\n\
         function home() { ourStory(); renderView(action='ourStory'); }\n<cfinclude template='../pages/ourstory.cfm'>\n\
         .get(name='a', to='pages##ourStory')\n.get(name='about', controller='pages', action=\"ourStory\")\n\
         app/views/pages/about.cfm -> app/views/pages/ourstory.cfm\n\
         app/views/pages/about.json.cfm -> app/views/pages/ourstory.json.cfm\n? params.next"
    );
    let beside_a_resource = routes(".resources(name='posts', only='index').root(to='pages##index')")
        + "//- app/controllers/Pages.cfc\ncomponent { function $0index() {} }\n//- public/a.cfm\n<cfinclude template='#page#'>";
    assert!(!outcome(&beside_a_resource, "home").contains('?'));
    assert!(outcome(&files, "linkTo").contains("of Wheels") && outcome(&files, "a b").contains("not a name"));
    assert!(outcome("//- app/views/posts/a.cfm\n<cfset URLFor(action='$0show')>", "view").contains("resources()"));
}

#[test]
fn a_partial_is_renamed_or_moved() {
    let files = "//- app/views/pages/about.cfm\n<cfset includePartial('/posts/_$0form.cfm')>";
    assert_eq!(
        outcome(files, "fields"),
        "<cfset includePartial('/posts/_fields.cfm')>\n<cfoutput>#includePartial(partial=\"fields\", draft=post)#</cfoutput>\n\
         app/views/posts/_form.cfm -> app/views/posts/_fields.cfm"
    );
    assert!(outcome(files, "shared/form").contains("partial=\"/shared/form\""));
    assert!(outcome(files, "../form").contains("not a name"));
    assert!(
        outcome("//- app/views/posts/a.cfm\n<cfset renderView(template='$0edit')>", "change").contains("its own name")
    );
}
