use proptest::{prelude::*, test_runner::RngSeed};
use syntax::Kind;

use super::*;

fn any_type_at(fixture: &Fixture) -> String {
    let source = fixture.snapshot.source(&fixture.path).unwrap();
    let found = Analysis::new(&fixture.snapshot, &source).type_of(source.node_at(fixture.offset));
    found.map_or(String::new(), |own| format!("{own:?}"))
}

fn controller(functions: &str) -> Fixture {
    Fixture::blog(&format!(
        "//- app/controllers/Comments.cfc\ncomponent extends=\"wheels.Controller\" {{\n{functions}\n}}"
    ))
}

#[test]
fn types_follow_keys_and_guards() {
    for (code, expected) in [
        ("var s = {a: model('Post').findAll()}; s.$0a;", "Query Post"),
        ("var s = {}; s.a.b = model('Post').new(); s.c = 1; s.a.$0b;", "Object Post"),
        ("var s = {a: model('Post').new()}; var t = s; t.$0a;", "Object Post"),
        ("var s = {a: model('Post').new()}; s[k] = 1; s.$0a;", "Object Post?"),
        ("var all = []; ArrayAppend(all, model('Post').new()); for (var p in all) { $0p; }", "Object Post"),
        ("var p = model('Post').findOne(); if (IsObject(p)) { $0p; }", "Object Post"),
        ("var p = model('Post').findOne(); if (!IsObject(p)) { return; } $0p;", "Object Post"),
        ("var p = false; if (c) { p = model('Post').new(); } if (IsObject(p)) { $0p; }", "Object Post"),
        ("var p = 1; try { p = model('Post').new(); } catch (any e) { abort; } $0p;", "Object Post"),
        ("model('Post').findAll(returnAs='objects').each(function(p) { $0p; });", "Object Post"),
        ("session.post = model('Post').new(); session.$0post;", "Object Post"),
    ] {
        assert_eq!(type_at(&Fixture::action(code)), expected, "{code}");
    }
}

#[test]
fn structs_scalars_and_unions() {
    for (code, expected) in [
        ("var a = {}; $0a;", "Struct"),
        ("var a = 'x'; a &= 1; $0a;", "Scalar(Text)"),
        ("var a = c ? 1 + 2 : []; $0a;", "Union([Array, Scalar(Number)])"),
        ("var a = c ? 'x' : unknown(); $0a;", ""),
    ] {
        assert_eq!(any_type_at(&Fixture::action(code)), expected, "{code}");
    }
}

#[test]
fn a_parameter_has_what_its_callers_pass() {
    for (callers, expected) in [
        ("present(model('Post').new());", "Object Post"),
        ("present(item=model('Post').new()); present(model('Post').findOne());", "Object Post"),
        ("var all = {item: model('Post').new()}; present(argumentCollection=all);", "Object Post"),
        ("present(model('Post').new()); present(other);", "Object Post"),
        ("present(model('Post').new()); present(other());", "Object Post?"),
        ("present(model('Post').new()); invoke(this, 'present');", "Object Post?"),
        ("", ""),
    ] {
        let fixture =
            controller(&format!("function index() {{ {callers} }} private function present(item) {{ $0item; }}"));
        assert_eq!(type_at(&fixture), expected, "{callers}");
    }
}

#[test]
fn a_service_keeps_what_it_is_made_with() {
    let fixture = Fixture::blog(
        "//- app/lib/Shelf.cfc
        component { function init(posts) { variables.posts = arguments.posts; return this; } function all() { $0posts; } }
//- app/controllers/Comments.cfc
        component extends='wheels.Controller' { function index() { CreateObject('component', 'app.lib.Shelf').init(model('Post')); } }",
    );
    assert_eq!(type_at(&fixture), "Class Post");
}

#[test]
fn a_chain_of_any_length_keeps_its_type() {
    let links: String = (0..3000).map(|step| format!("var v{} = v{step};\n", step + 1)).collect();
    assert_eq!(type_at(&Fixture::action(&format!("var v0 = model('Post').new();\n{links} $0v3000;"))), "Object Post");
}

#[test]
fn code_that_walks_a_tree_ends() {
    let branches: String = (0..30).map(|key| format!("if (c) {{ n = n.k{key}; }}")).collect();
    assert_eq!(type_at(&Fixture::action(&format!("var n = {{}}; while (c) {{ {branches} }} $0n;"))), "");
}

#[test]
fn a_struct_lists_the_keys_that_it_is_given() {
    let fixture = Fixture::action("var s = {one: 1}; if (c) { s.two = []; } var t = s; $0t;");
    let source = fixture.snapshot.source(&fixture.path).unwrap();
    let keys = Analysis::new(&fixture.snapshot, &source).keys_of(source.node_at(fixture.offset));
    let mut shown: Vec<_> = keys.iter().map(|key| format!("{} {:?}", key.name, key.holds)).collect();
    shown.sort();
    assert_eq!(shown, ["one Some(Scalar(Number))", "two Some(Array)"]);
}

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "a = b;", "b = c;", "c = a;", "a = model('Post').new();", "b = model('Comment').findAll();", "a = a.author();",
    "c = one(a);", "b = two(c, b);", "s.k = a;", "c = s.k;", "s = {k: b};", "a = x;", "return c;", "b = b.comments();",
    "if (IsObject(a)) { b = a; }", "while (z) { a = c; c = b; }", "if (z) { return one(b); }", "for (c in b) { a = c; }",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_answer_depends_on_the_order_of_questions(
        bodies in prop::collection::vec(prop::collection::vec(prop::sample::select(STATEMENTS), 1..8), 3),
        order in prop::collection::vec(any::<prop::sample::Index>(), 12),
    ) {
        let [index, one, two] = [0, 1, 2].map(|number| bodies[number].join(" "));
        let fixture = controller(&format!(
            "$0function index() {{ {index} }} private function one(x) {{ {one} }} private function two(x, y) {{ {two} }}"
        ));
        let source = fixture.snapshot.source(&fixture.path).unwrap();
        let nodes: Vec<_> = source.nodes_of(Kind::Identifier).chain(source.nodes_of(Kind::Call)).collect();
        let kept = Analysis::new(&fixture.snapshot, &source);
        for node in order.iter().map(|index| *index.get(&nodes)) {
            let fresh = Analysis::new(&fixture.snapshot, &source);
            prop_assert_eq!(kept.types_of(node), fresh.types_of(node), "{} in {}", node.text(), source.text());
        }
    }
}

#[test]
fn a_chain_of_includes_is_followed_as_far_as_its_limit() {
    let type_at_end_of = |links: usize| {
        let mut files = String::from("//- app/views/posts/part0.cfm\n<cfset post = model('Post').new()>");
        for number in 1..=links {
            files += &format!("<cfinclude template='part{number}.cfm'>\n//- app/views/posts/part{number}.cfm\n");
        }
        type_at(&Fixture::blog(&(files + "<cfoutput>#$0post#</cfoutput>")))
    };
    assert_eq!(type_at_end_of(wheels::DEEPEST_INCLUDE - 1), "Object Post");
    assert_eq!(type_at_end_of(wheels::DEEPEST_INCLUDE), "");
}

#[test]
fn templates_that_feed_one_struct_to_each_other_come_to_an_end() {
    let mut files = String::from(
        "//- app/controllers/Pages.cfc\ncomponent { function show() { request.tags.page = model('Post').new(); } }",
    );
    for (number, source) in
        ["kids[1]", "parent()", "kids[request.tags.index]", "next", "kids[2].parent()"].iter().enumerate()
    {
        files += &format!(
            "\n//- lib/tag{number}.cfm\n<cfset request.tags.page.kids = request.tags.page.comments()>\
             <cfset request.tags.child = request.tags.page.{source}><cfset request.tags.page = request.tags.child>"
        );
    }
    assert!(type_at(&Fixture::blog(&(files + "<cfset request.tags.$0page>"))).is_empty());
}
