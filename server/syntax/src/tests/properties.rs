use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

const PIECES: &str = "component |{|}|function f|function|(|)|\"|'|#|##|,|.|=|;|é😀|\r|\n|\n  | |a|1|<cfscript>|</cfscript>|\
    <cfoutput>|</cfoutput>|<cfif |<cfelse>|<cfelseif |</cfif>|>|/>|<|<cfset |<cfquery>|</cfquery>|<!---|--->|/**|*/|//|\
    <cfcomponent>|<cffunction name=|</cffunction>|<cfargument |include |[|]|&|var |if (|else |for (|in |switch (a) {|case |\
    try |catch (|do |return |new |=>|?|:|::|```|param |property |lock |cfhttp(|<cftry>|<cfcatch>|not |-|throw ";

/// Its tokens are separated by spaces.
const FUNCTION: &str = "    public string function NAME ( required a , b = \" c \" ) {\n        \
    var d = model ( \" Post \" ) . findAll ( where = \" id = # a # \" ) ;\n        \
    if ( d . recordCount ) {\n            return { e : [ 1 , 2 ] } ;\n        }\n    }\n";

fn config() -> ProptestConfig {
    // The variable `PROPTEST_CASES` makes a longer run of it.
    let cases = ProptestConfig::default().cases.max(2000);
    ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases, ..Default::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_gives_a_sound_tree(
        pieces in prop::collection::vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..30),
        dialect in select(&[Dialect::Page, Dialect::Component, Dialect::Script][..]),
    ) {
        let text = pieces.concat();
        let file = parse(&text, dialect);
        for node in file.root().descendants() {
            let parent = node.parent().unwrap();
            prop_assert!(text.get(node.span().range()).is_some() && text.get(node.name_span().range()).is_some());
            prop_assert!(parent.span().contains(node.span()) && parent.children().any(|child| child == node));
            let _ = (node.constant(), node.path(), node.doc(), node.as_str().map(|string| (string.parts(), string.list_items())));
        }
        prop_assert!(file.comments().windows(2).all(|pair| pair[0].end <= pair[1].start));
        for error in file.errors() {
            prop_assert!(text.get(error.damage.range()).is_some() && error.damage.contains(error.span));
        }
        for (offset, _) in text.char_indices().filter(|(at, _)| !text[..*at].ends_with('\r')) {
            prop_assert!(file.node_at(offset).span().touches(offset) && file.node_at_cursor(offset).span().touches(offset));
            prop_assert_eq!(file.lines().offset_utf16(&text, file.lines().position_utf16(&text, offset)), offset);
        }
    }

    #[test]
    fn a_token_too_many_or_too_few_costs_no_other_function(position: Index, copies in select(&[0, 2][..])) {
        let broken = FUNCTION.replace("NAME", "broken");
        let mut parts: Vec<_> = broken.split_inclusive([' ', '\n']).map(String::from).collect();
        let position = position.index(parts.len());
        let token = parts[position].trim().to_owned();
        parts[position] = parts[position].replacen(&token, &vec![token.as_str(); copies].join(" "), 1);
        let [first, last] = ["first", "last"].map(|name| FUNCTION.replace("NAME", name));
        let file = component(&format!("component {{\n{first}{}{last}}}", parts.concat()));
        prop_assert!(file.function("first").is_some() && file.function("last").is_some(), "{}", file.text());
    }
}
