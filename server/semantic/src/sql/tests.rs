use fixture::Fixture;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::Analysis;

/// The names of the file's queries. Each must be the very text at its place.
fn names_in(code: &str) -> Vec<SqlName> {
    let fixture = Fixture::blog(&format!("//- app/views/posts/list.cfm\n$0{code}"));
    let source = fixture.snapshot.source(&fixture.path).unwrap();
    let analysis = Analysis::new(&fixture.snapshot, &source);
    let names: Vec<_> = analysis.raw_sql().queries.iter().flat_map(|query| query.names.clone()).collect();
    names.iter().for_each(|name| assert_eq!(name.span.of(source.text()), name.text, "{code}"));
    names
}

#[test]
fn a_long_or_deep_query_is_left_unread() {
    let long = format!("SELECT titel FROM posts WHERE {}", ["id = 1"; 5000].join(" OR "));
    let deep = format!("SELECT {}titel{} FROM posts", "(".repeat(5000), ")".repeat(5000));
    for sql in [long, deep] {
        assert_eq!(names_in(&format!("<cfquery name='a'>{sql}</cfquery>")), []);
    }
}

const BLANKS: &[&str] = &[" ", "\t", "\n", "\r\n", "\r", " /* é ''a'' ## */ ", " -- 字\r\n"];

#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "SELECT", "FROM", "WHERE", "JOIN", "posts", "p", "title", "é", "(", ")", ",", ".", "=", "'", "[", "]", "`", "*",
    "#x#", "##", "<cfif a>", "<cfelse>", "</cfif>", "<cfqueryparam value='1'>", " ", " ", " ", "\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn layout_and_quoting_change_no_meaning(
        blanks in prop::collection::vec(prop::sample::select(BLANKS), 9),
        (open, close) in prop::sample::select(&[("", ""), ("`", "`"), ("[", "]")]),
        is_tag: bool,
    ) {
        let column = format!("p.{open}TITLE{close}");
        let words = ["select", &column, "FROM", "Posts", "p", "WHERE", "titel", "=", "1"];
        let sql: String = words.iter().zip(blanks).flat_map(|(word, blank)| [*word, blank]).collect();
        let code =
            if is_tag { format!("<cfquery name='a'>{sql}</cfquery>") } else { format!("<cfset queryExecute('{sql}')>") };
        let meanings: Vec<_> = names_in(&code).into_iter().map(|name| name.meaning).collect();
        let is_right =
            matches!(meanings[..], [SqlMeaning::Column { .. }, SqlMeaning::Table, SqlMeaning::UnknownColumn { .. }]);
        prop_assert!(is_right, "{meanings:?} in {code}");
    }

    #[test]
    fn any_text_keeps_its_names_in_place(tokens in prop::collection::vec(prop::sample::select(TOKENS), 0..12)) {
        let names = names_in(&format!("<cfquery name='a'>SELECT title FROM posts {}</cfquery>", tokens.concat()));
        prop_assert!(names.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
    }
}
