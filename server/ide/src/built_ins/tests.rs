use fixture::Fixture;
use lucee::Reference;

use super::BuiltIns;
use crate::{Cursor, completion::completions};

/// Code that starts with `<` is a view, and any other an action's body.
fn fixture(code: &str) -> Fixture {
    match code.starts_with('<') {
        true => Fixture::blog(&format!("//- app/views/posts/index.cfm\n{code}")),
        false => Fixture::action(code),
    }
}

fn built_ins() -> BuiltIns<'static> {
    BuiltIns(Reference::embedded())
}

#[test]
fn hover_knows_functions_tags_and_their_parameters() {
    let mut wrong = Vec::new();
    for (code, expected) in [
        ("x = LE$0FT(a, 1);", Some("string function left(required string string, required number count)")),
        ("arraySort(array=a, sort$0Order=b);", Some("`string sort_order=asc`")),
        ("cfht$0tp(url=a);", Some("<cfhttp url ...>")),
        ("ht$0tp url=a;", Some("<cfhttp url ...>")),
        ("<cfqu$0ery name=\"q\">x</cfquery>", Some("<cfquery ...>")),
        ("<cfif a></CF$0IF>", Some("tags/if.html")),
        ("<cfdump v$0ar=\"#a#\">", Some("`any var`")),
        ("<cfloop arr$0ay=\"#a#\" item=\"b\"></cfloop>", Some(" array`")),
        ("<cffunction name=\"f\" acc$0ess=\"public\"></cffunction>", Some("`string access`")),
        ("<cfoutput>#uc$0ase(a)#</cfoutput>", Some("function uCase(")),
        ("x = a.le$0ft(1);", None),
        ("le$0ft = \"left(a)\";", None),
        ("x = \"<cfqu$0ery>\";", None),
        ("<!--- <cfqu$0ery> --->", None),
        ("<fo$0rm></form>", None),
        ("<cffunction name=\"le$0ft\"></cffunction>", None),
    ] {
        let fixture = fixture(code);
        let hover = built_ins().hover(&fixture.snapshot.source(&fixture.path).unwrap(), fixture.offset);
        if !hover.as_ref().map_or(expected.is_none(), |own| expected.is_some_and(|part| own.markdown.contains(part))) {
            wrong.push((code, hover));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn completion_offers_what_fits_half_typed_code() {
    let mut wrong = Vec::new();
    for (code, replaced, offered, absent) in [
        ("x = arrayS$0", "arrayS", "arraySort", "cfquery"),
        ("x = arraySort(a, $0", "", "sort_order", "cfquery"),
        ("x = arraySort(array=a, so$0", "so", "sort_order", "array"),
        ("if (a <c$0) {}", "c", "ceiling", "cfquery"),
        ("cfhttp(url=a, me$0);", "me", "method", "url"),
        ("cffile(action=\"m$0\");", "m", "move", "true"),
        ("<p><cfqu$0", "cfqu", "cfquery", "arraySort"),
        ("<p><$0</p>", "", "cfloop", "arraySort"),
        ("<cfquery name=\"q\" $0", "", "maxRows", "name"),
        ("<cfquery name=\"q\" max$0>\nselect 1\n</cfquery>", "max", "maxRows", "name"),
        ("<cfloop\n  array=\"#a#\"\n  it$0\n<p>", "it", "item", "array"),
        ("<cfdump v$0=\"#a#\">", "v", "var", "arraySort"),
        ("<cfquery psq=\"$0", "", "true", "name"),
        ("<cfquery $0>\n<p>", "", "name", "arraySort"),
        ("<cfsavecontent $0", "", "variable", "arraySort"),
        ("<cfdump expand=\"$0\">", "", "false", "var"),
        ("<cffunction name=\"f\"><cfargument name=\"a\" $0></cffunction>", "", "required", "name"),
        ("<cfoutput>#dateF$0#</cfoutput>", "dateF", "dateFormat", "cfquery"),
        ("<cfset a = dateF$0", "dateF", "dateFormat", "cfquery"),
    ] {
        let fixture = fixture(code);
        let source = fixture.snapshot.source(&fixture.path).unwrap();
        let cursor = Cursor::new(&source, fixture.offset);
        let mut found = completions(&fixture.snapshot, cursor);
        built_ins().complete(cursor, &mut found);
        let has = |label: &str| found.items.iter().any(|item| item.label.eq_ignore_ascii_case(label));
        if found.span.of(cursor.source.text()) != replaced || !has(offered) || has(absent) {
            wrong.push(format!("{code}: {} items, in {:?}", found.items.len(), cursor.node().parent()));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn completion_is_silent_in_text() {
    for code in [
        "<di$0",
        "<p>array$0</p>",
        "<a hr$0>",
        "x = \"array$0\";",
        "// array$0",
        "<!--- <cf$0 --->",
        "<!--- <cfquery $0 --->",
        "<cfquery name=\"q\">select $0",
        "<cfdump var=\"a\"> $0",
        "x = a.$0",
    ] {
        let fixture = fixture(code);
        let source = fixture.snapshot.source(&fixture.path).unwrap();
        let cursor = Cursor::new(&source, fixture.offset);
        let mut found = completions(&fixture.snapshot, cursor);
        built_ins().complete(cursor, &mut found);
        assert_eq!(found.items.first(), None, "{code}");
    }
}

#[test]
fn signature_help_follows_the_cursor() {
    for (code, expected) in [
        ("x = dateAdd(\"d\", $0", Some(("dateAdd", Some("number")))),
        ("x = left(trim(a), $0);", Some(("left", Some("count")))),
        ("x = left(trim($0), 1);", Some(("trim", Some("string")))),
        ("arraySort(array=a, sortOrder=$0", Some(("arraySort", Some("sort_order")))),
        ("<cfmail to=\"a\" from=\"$0", Some(("cfmail", Some("from")))),
        ("<cfmail to=\"a\" $0></cfmail>", Some(("cfmail", None))),
        ("<cfmail to=\"a\">$0</cfmail>", None),
        ("<cfquery name=\"$0", Some(("cfquery", Some("name")))),
        ("a.left($0);", None),
    ] {
        let fixture = fixture(code);
        let source = fixture.snapshot.source(&fixture.path).unwrap();
        let found = built_ins().signature(Cursor::new(&source, fixture.offset));
        let found = found.as_ref().map(|(at, own)| (own.name.as_str(), at.map(|at| own.parameters[at].name.as_str())));
        assert_eq!(found, expected, "{code}");
    }
}

#[test]
fn tags_in_prose_stay_visible() {
    assert_eq!(super::markdown(Some("Use <cfloop> or `<cfwhile>`.")), "Use \\<cfloop> or `<cfwhile>`.");
}
