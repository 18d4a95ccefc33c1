use proptest::{prelude::*, test_runner::RngSeed};
use registry::Code;

use super::*;

fn parsed(tokens: &[&str]) -> Vec<Attribute> {
    parse_all(&tokens.iter().map(|token| token.to_string()).collect::<Vec<_>>()).unwrap()
}

#[test]
fn reads_sizes_values_and_modifiers() {
    let price = Attribute {
        size: vec![8, 2],
        required: true,
        default: Some("0.5".into()),
        ..Attribute::new("price", Type::Decimal)
    };
    let state =
        Attribute { values: vec!["on".into(), "off".into()], index: true, ..Attribute::new("state", Type::Enum) };
    let slug = Attribute { unique: true, ..Attribute::new("slug", Type::String) };
    let expected = [slug, price, state, Attribute::new("body", Type::Text)];

    assert_eq!(
        parsed(&["slug:unique", "price:DECIMAL{8,2}:required:default=0.5", "state:enum:on,off:index", "body:text"]),
        expected
    );
    assert_eq!(
        parsed(&["slug:unique price:decimal{8, 2}:default=0.5:required state:enum:on, off:index body:text"]),
        expected
    );
    assert_eq!(
        parsed(&["slug:unique,price:decimal{8.2}:required:default=0.5, state:enum:on,off:index,body:text"]),
        expected
    );
}

#[test]
fn the_official_spellings_mean_the_same() {
    assert_eq!(
        parsed(&["bio:text:optional rank:integer=0:optional state:enum:a,b=a note:string=a=b"]),
        parsed(&["bio:text", "rank:integer:default=0", "state:enum:a,b:default=a", "note:default=a=b"])
    );
}

#[test]
fn a_size_that_the_shell_expanded_is_put_together() {
    assert_eq!(parsed(&["tax:decimal6:index", "tax:decimal3:index"]), parsed(&["tax:decimal{6,3}:index"]));
}

#[test]
fn a_default_keeps_its_colons_commas_and_spaces() {
    assert_eq!(parsed(&["note:string:default=a: b, c"])[0].default.as_deref(), Some("a: b, c"));
}

#[test]
fn mistakes_name_the_cause_and_the_way_out() {
    for (token, cause, way_out) in [
        ("title:strng", "Unknown type `strng`", "`string`"),
        ("title:string:uniqe", "Unknown modifier", "`unique`"),
        ("age:integer:default=1; DROP TABLE x", "cannot be the default", "whole number"),
        ("price:decimal{2,5}", "size", "decimal{10,2}"),
        ("state:enum", "needs its values", "draft,published"),
        ("status:enum:in progress,done", "could be one value", "in_progress"),
        ("name:required:optional", "both required and optional", "Keep one"),
        ("rank:integer=1:default=2", "two default values", "rank:integer=0"),
        ("first-name", "cannot be", "letter"),
    ] {
        let error = parse_all(&[token.into()]).unwrap_err();
        assert!(error.message.contains(cause) && error.hint.contains(way_out), "{token}: {error:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_is_read_or_is_bad_input(
        tokens in prop::collection::vec("(a|:|,| |\\{|\\}|7|é|enum|decimal|:default=|index|\\PC){0,9}", 0..3),
    ) {
        match parse_all(&tokens) {
            Ok(attributes) => prop_assert!(attributes.iter().all(|attribute| project::is_identifier(&attribute.name))),
            Err(error) => prop_assert_eq!(error.code, Code::BadInput),
        }
    }
}
