//! Navigation on a small app, and what must hold for any text and any cursor.

use fixture::Fixture;
use proptest::{prelude::*, test_runner::RngSeed};
use semantic::Analysis;
use wheels::{Index, Place, Snapshot};

use crate::*;

/// Each place as its file's name and the text there.
fn shown(snapshot: &Snapshot, places: &[Place]) -> String {
    let show = |place: &Place| {
        let text = place.span.of(snapshot.source(&place.path).unwrap().text()).to_owned();
        format!("{}:{text}", place.path.rsplit('/').next().unwrap())
    };
    places.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_kind_of_name_leads_to_its_declaration() {
    for (code, expected) in [
        ("model('$0post')", "Post.cfc:"),
        ("URLFor(route='$0adminStats')", "routes.cfm:stats"),
        ("URLFor(controller='admin.reports', action='$0yearly')", "Reports.cfc:yearly"),
        ("renderPartial('/posts/$0form')", "_form.cfm:"),
        ("model('Post').findAll(include='comments($0author)')", "Comment.cfc:author"),
        ("model('Post').findAll(include='author', order='$0name')", "001_tables.cfc:name"),
        ("model('Post').findOneBy$0Status(1)", "001_tables.cfc:status"),
        ("model('Post').$0live()", "Post.cfc:live"),
        ("model('Post').new().$0teaser()", "Post.cfc:teaser"),
        ("filters('$0other')", "Comments.cfc:other"),
        ("createObject('component', 'app.$0models.Post')", "Post.cfc:"),
        ("createObject('$0Pages')", "Pages.cfc:"),
        ("cfinvoke(component='$0Pages', method='about')", "Pages.cfc:"),
        ("createObject('java', '$0Pages')", ""),
        ("URLFor(route='$0none')", ""),
    ] {
        let Fixture { snapshot, path, offset, .. } = &Fixture::action(&format!("{code};"));
        let places = definition::definitions_at(snapshot, &snapshot.source(path).unwrap(), *offset);
        assert_eq!(shown(snapshot, &places), expected, "{code}");
    }
}

#[test]
fn references_include_those_made_by_convention() {
    let Fixture { snapshot, .. } =
        &Fixture::action("model('Post').findAllByTitle(1, order='title'); model('Author').findAll(order='title');");
    let check = |symbol: Symbol| shown(snapshot, &references::references(snapshot, &symbol));
    assert_eq!(
        check(Symbol::column(snapshot, "post", "TITLE")),
        "Comments.cfc:Title Comments.cfc:title Post.cfc:title _form.cfm:title"
    );
    assert_eq!(check(Symbol::model(snapshot, "author")), "Comments.cfc:Author Comment.cfc:author Post.cfc:author");
    assert_eq!(check(Symbol::action(snapshot, "posts", "edit")), "Posts.cfc:edit Posts.cfc:edit routes.cfm:posts");
    assert_eq!(check(Symbol::association(snapshot, "Post", "comments")), "Posts.cfc:comments");
    assert_eq!(check(Symbol::File("app/views/posts/_form.cfm".into())), "edit.cfm:form");
}

#[test]
fn hover_describes_models_routes_and_variables() {
    let hover = |fixture: Fixture| {
        hover::hover(&fixture.snapshot, &fixture.snapshot.source(&fixture.path).unwrap(), fixture.offset)
            .unwrap()
            .markdown
    };
    assert_eq!(
        hover(Fixture::action("model('$0Comment');")).replace('\n', " "),
        "Model `Comment`, table `comments`  - `id` integer, primary key - `body` text - `postId` integer - `authorId` integer  \
         belongsTo `author`, belongsTo `post`"
    );
    assert!(
        hover(Fixture::action("URLFor('$0adminStats');")).contains("GET /admin/stats/[year] → admin.reports#yearly")
    );
    assert!(hover(Fixture::blog("//- app/views/posts/index.cfm\n<cfset $0posts>")).starts_with("`posts`: Post query"));
    assert!(
        hover(Fixture::action("model('Post').new().$0teaser();"))
            .contains("teaser(numeric words=5)\n```\n\nThe first words.")
    );
}

#[test]
fn a_long_signature_keeps_only_its_names_in_the_label() {
    let parameter = |at| signature::Parameter {
        name: format!("p{at}"),
        label: format!("required string p{at}"),
        documentation: "Help.".into(),
        aliases: Vec::new(),
    };
    let of = |count| {
        signature::Signature { name: "f".into(), parameters: (0..count).map(parameter).collect(), ..Default::default() }
            .fitted()
    };
    assert_eq!(of(1).label(), "f(required string p0)");
    assert_eq!(of(9).label(), "f(p0, p1, p2, p3, p4, p5, p6, p7, p8)");
    assert_eq!(of(9).parameters[8].documentation, "`required string p8` Help.");
}

#[test]
fn signature_help_follows_names_and_positions() {
    for (code, expected) in [
        ("linkTo('a', $0", Some("route")),
        ("linkTo(text='a', key=ucase(1) & $0", Some("key")),
        ("linkTo(text='a', $0", None),
    ] {
        let Fixture { snapshot, path, offset, .. } = &Fixture::action(code);
        let source = snapshot.source(path).unwrap();
        let cursor = Cursor::new(&source, *offset);
        let signature = signature::signature_at(snapshot, cursor).unwrap();
        assert_eq!(signature.active(cursor).map(|at| signature.parameters[at].name.as_str()), expected, "{code}");
    }
}

#[test]
fn hover_and_definition_work_inside_an_unclosed_call() {
    for rest in ["", ", ", ", where='", ", where='id = 1'\nnext = 1;"] {
        let Fixture { snapshot, path, offset, .. } =
            &Fixture::action(&format!("model('Post').findAll(include='aut$0hor'{rest}"));
        let source = snapshot.source(path).unwrap();
        assert!(hover::hover(snapshot, &source, *offset).unwrap().markdown.contains("Author"), "{rest}");
        assert_eq!(&*definition::definitions_at(snapshot, &source, *offset)[0].path, "app/models/Post.cfc", "{rest}");
    }
}

#[test]
fn jumps_go_round_the_conventions() {
    let Fixture { snapshot, .. } = &Fixture::blog("//- tests/specs/models/PostSpec.cfc\ncomponent {}");
    let from = |path: &str, text: &str| {
        let source = snapshot.source(path).unwrap();
        jumps::jumps(snapshot, &source, source.text().find(text).unwrap())
            .into_iter()
            .map(|own| own.label)
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(from("app/models/Post.cfc", ""), "controller Posts, migration 001_tables.cfc, spec PostSpec.cfc");
    assert_eq!(from("app/controllers/Posts.cfc", "renderView"), "view edit.cfm, model Post.cfc");
    assert_eq!(
        from("app/views/posts/_form.cfm", ""),
        "view edit.cfm, action Posts#edit, action Posts#create, model Post.cfc"
    );
    assert_eq!(from("tests/specs/models/PostSpec.cfc", ""), "model Post.cfc");
}

const PIECES: &str = "component {|}|function show() {|function config() {|model('Post')|model(|.findAll(|.where(|.comments()|include=|\
    where=|order=|'|\"|#|##|(|)|,|.|;|=|é😀|\r\n| AND |comments|posts.|title|post|post = |x|<cfscript>|</cfscript>|<cfoutput>|</cfoutput>|\
    <cfset |<cfloop query=|>|linkTo(route=|includePartial(|renderView(action=|textField(|hasMany(|filters(|mapper()|.get(to=|&|[|for (x in |/|_|\
    <a href=\"|<cfif a>|</cfif>|<cfinclude template=|.create({|.findOneByIdAnd|returnAs=";
const PATHS: [&str; 4] =
    ["app/controllers/Posts.cfc", "app/models/Post.cfc", "app/views/posts/_form.cfm", "config/routes.cfm"];

/// Everything that the editor can ask about one place.
fn answers(snapshot: &Snapshot, path: &str, offset: usize) -> String {
    let source = snapshot.source(path).unwrap();
    let cursor = Cursor::new(&source, offset);
    let completions = completion::completions(snapshot, cursor);
    assert!(source.text().get(completions.span.range()).is_some());
    let mentions = Analysis::new(snapshot, &source).mentions();
    assert!(mentions.iter().all(|own| source.text().get(own.span.range()).is_some()));
    let symbol = Symbol::at(&Analysis::new(snapshot, &source), offset).map(|(_, symbol)| symbol);
    let about = (
        hover::hover(snapshot, &source, offset),
        definition::definitions_at(snapshot, &source, offset),
        signature::signature_at(snapshot, cursor).map(|own| own.active(cursor)),
        symbol
            .as_ref()
            .map(|symbol| (references::references(snapshot, symbol), rename::rename(snapshot, symbol, "other"))),
    );
    let around = (
        jumps::jumps(snapshot, &source, offset),
        jumps::lenses(snapshot, &source),
        outline::of_file(snapshot, &source),
    );
    format!("{completions:?} {about:?} {around:?}")
}

#[test]
fn no_text_and_no_cursor_panics() {
    let fixture = Fixture::blog("");
    let index = std::cell::RefCell::new(Index::new(fixture.snapshot.app().clone()));
    let pieces = prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..8);
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, cases: 200, ..Default::default() };
    proptest!(config, |(path in prop::sample::select(&PATHS[..]), at: prop::sample::Index, pieces in pieces, back in 0..40_usize)| {
        let mut text = fixture.snapshot.source(path).unwrap().text().to_owned();
        let (at, typed) = (at.index(text.len()), pieces.concat());
        text.insert_str(at, &typed);
        let mut index = index.borrow_mut();
        index.set_buffer(path, &text);
        answers(&index.snapshot(), path, text.floor_char_boundary((at + typed.len()).saturating_sub(back / 2 * (back % 2))));
        index.close_buffer(path);
    });
}

#[test]
fn after_any_edits_the_answers_equal_fresh_ones() {
    const EDITS: [(usize, &str, &str); 6] = [
        (0, "\"Post\").findByKey", "\"Author\").findByKey"),
        (0, "only=\"show,edit\"", "only=\"show\""),
        (0, "renderView(action=\"edit\")", "renderPartial(\"form\")"),
        (1, "hasMany(\"comments\")", "table(\"authors\")"),
        (2, "\"title\"", "\"name\""),
        (3, "name=\"posts\"", "name=\"notes\""),
    ];
    let fixture = Fixture::blog("");
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, cases: 12, ..Default::default() };
    proptest!(config, |(edits in prop::collection::vec(prop::sample::select(&EDITS[..]), 1..5))| {
        let app = fixture.snapshot.app();
        let (mut live, mut fresh) = (Index::new(app.clone()), Index::new(app.clone()));
        let ask = |index: &Index| [(PATHS[2], 35), (PATHS[2], 52)].map(|(path, at)| answers(&index.snapshot(), path, at));
        for (file, old, new) in edits {
            ask(&live);
            let source = live.snapshot().source(PATHS[file]).unwrap();
            let text = if source.text().contains(old) { source.text().replace(old, new) } else { source.text().replace(new, old) };
            live.set_buffer(PATHS[file], &text);
        }
        PATHS.iter().for_each(|path| fresh.set_buffer(path, live.snapshot().source(path).unwrap().text()));
        prop_assert_eq!(ask(&live), ask(&fresh));
    });
}

#[test]
fn a_request_reads_no_file_again_once_the_index_is_built() {
    let fixture = Fixture::blog("");
    let (path, offset) = (PATHS[2], 52);
    let before = answers(&fixture.snapshot, path, offset);
    assert!(before.contains("Post.title"));
    for file in fixture.snapshot.files() {
        std::fs::write(fixture.snapshot.app().absolute(&file), "").unwrap();
    }
    assert_eq!(answers(&fixture.snapshot, path, offset), before);
}
