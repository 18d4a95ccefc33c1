use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

fn script(code: &str) -> File {
    parse(&format!("<cfscript>{code}</cfscript>"))
}

fn shape(file: &File) -> String {
    assert!(!file.has_errors(), "{:?}", file.errors());
    file.root().children().map(|node| format!("{node:?}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn chains_run_from_left_to_right() {
    let file = script(r#"mapper().resources("x", NESTED: true).wildcard().end();"#);
    let chain = file.calls().next().unwrap().chain();
    assert_eq!(chain.iter().map(|call| call.name()).collect::<Vec<_>>(), ["mapper", "resources", "wildcard", "end"]);
    assert_eq!(chain[1].argument("name", 0).unwrap().constant().unwrap(), "x");
    assert_eq!(chain[1].argument("nested", 1).unwrap().boolean(), Some(true));
    assert_eq!(chain[1].argument("path", 1), None);
    assert_eq!(chain[1].next_in_chain(), Some(chain[2]));
}

#[test]
fn script_and_tag_components_read_alike() {
    let sources = [
        r#"component extends="Base" { property name="p"; /** Finds. */ private string function find(required numeric id, tag = "a") { var x = go(id); } }"#,
        r#"<cfcomponent extends="Base"><cfproperty name="p"><!--- Finds. ---><CFFUNCTION name="find" access="private" returntype="string">
           <cfargument name="id" type="numeric" required="yes"><cfargument name="tag" default="a"><cfset var x = go(id)></CFFUNCTION></cfcomponent>"#,
    ];
    for source in sources {
        let file = parse(source);
        let component = file.component().unwrap();
        assert_eq!(component.extends().unwrap().word().unwrap(), "Base");
        assert_eq!(component.properties().next().unwrap().name(), "p");
        let function = file.function("FIND").unwrap();
        assert_eq!((function.access(), function.return_type().unwrap().as_ref()), (Access::Private, "string"));
        assert_eq!(function.doc().unwrap(), "Finds.");
        let [id, tag] = function.parameters().collect::<Vec<_>>()[..] else { panic!("{function:?}") };
        assert_eq!((id.name(), id.is_required(), id.type_name().unwrap().as_ref()), ("id", true, "numeric"));
        assert_eq!((tag.name(), tag.is_required(), tag.default().unwrap().text()), ("tag", false, "\"a\""));
        let assignment = function.body().unwrap().children().next().unwrap();
        assert!(assignment.has_var());
        assert_eq!(
            format!("{assignment:?}"),
            "Assign'='(Target:Identifier'x' Value:Call'go'(Argument:Identifier'id'))"
        );
        assert_eq!(file.calls().next().unwrap().enclosing_function(), Some(function));
    }
}

#[test]
fn literals_and_operators() {
    assert_eq!(
        shape(&script(r#"f({a=1}, [b: 2], [3], new a.B(), (x) => x ?: 1, a is not b);"#)),
        "Call'f'(Argument:Struct(Pair'a'(Value:Number<1>)) Argument:Struct(Pair'b'(Value:Number<2>)) \
         Argument:Array(Number<3>) Argument:New'a.B' Argument:Closure(Parameter:Parameter'x' \
         Body:Binary'?:'(Left:Identifier'x' Right:Number<1>)) Argument:Binary'is not'(Left:Identifier'a' Right:Identifier'b'))"
    );
}

#[test]
fn new_is_also_a_method() {
    let file = script("x = new(a=1, b=2); y = new(z);");
    assert_eq!(
        file.calls().map(|call| (call.name(), call.arguments().count())).collect::<Vec<_>>(),
        [("new", 2), ("new", 1)]
    );
}

#[test]
fn strings_decode_and_map_back() {
    let file = script(r###"f("a##b, ""c"", d", "x" & 1 & '#"y"#', "id=#key#");"###);
    let call = file.calls().next().unwrap();
    let list = call.positional(0).unwrap().as_str().unwrap();
    assert_eq!(list.value(), r#"a#b, "c", d"#);
    let written: Vec<_> = list.list_items().iter().map(|(_, span)| span.of(file.text())).collect();
    assert_eq!(written, ["a##b", r#"""c"""#, "d"]);
    assert_eq!(list.value_offset(list.file_offset(10)), Some(10));
    assert_eq!(call.positional(1).unwrap().constant().unwrap(), "x1y");
    let computed = call.positional(2).unwrap();
    assert_eq!(computed.constant(), None);
    assert_eq!(computed.constant_with(&mut |node| Some(node.name().to_uppercase())).unwrap(), "id=KEY");
}

#[test]
fn every_spelling_of_include() {
    let file = parse(
        r#"<cfinclude template="a"><cfscript>include "b"; include template="c"; cfinclude(template="d");</cfscript>"#,
    );
    assert_eq!(file.includes().map(|path| path.constant().unwrap()).collect::<String>(), "abcd");
}

#[test]
fn pages_are_text_and_output() {
    assert_eq!(
        shape(&parse(
            r##"#a#<!--- c ---><cfoutput><a href="#b#"><cfif c>d<cfelseif e>f<cfelse>g</cfif></a></cfoutput>"##
        )),
        "Text<#a#> Tag'output'(Body:Block(Text<<a href=\"> Output(Value:Identifier'b') Text<\">> \
         If(Condition:Identifier'c' Then:Block(Text<d>) Else:If(Condition:Identifier'e' Then:Block(Text<f>) \
         Else:Block(Text<g>))) Text<</a>>))"
    );
}

#[test]
fn code_is_found_in_sql_and_html_comments() {
    let file = parse(
        r#"<cfquery name="q">select 1 where a < #one()# <cfif two()>x::int</cfif></cfquery>
        <cfoutput><!-- #three()# --><!--- #no()# ---></cfoutput><!-- #no()# -->
        <cfscript>queryExecute("select #four()#", {a: five()}); // no()
        </cfscript>"#,
    );
    assert!(!file.has_errors());
    assert_eq!(
        file.calls().map(|call| call.name()).collect::<Vec<_>>(),
        ["one", "two", "three", "queryExecute", "four", "five"]
    );
    assert_eq!(
        file.comments().iter().map(|span| span.of(file.text())).collect::<Vec<_>>(),
        ["<!--- #no()# --->", "// no()"]
    );
}

#[test]
fn control_flow_is_known_in_both_syntaxes() {
    let sources = [
        "<cfscript>if (a()) b(); for (x in y) { c(); } try { d(); } catch (any x) { e(); }</cfscript>",
        "<cfif a()><cfset b()></cfif><cfloop array='#y#' item='x'><cfset c()></cfloop><cftry><cfset d()><cfcatch><cfset e()></cfcatch></cftry>",
    ];
    for source in sources {
        let file = parse(source);
        let names = |test: fn(Node) -> bool| {
            file.calls().filter(|call| test(call.node())).map(|call| call.name()).collect::<String>()
        };
        assert_eq!(names(|node| node.is_conditional()), "bce");
        assert_eq!(names(|node| node.is_in_loop()), "c");
        assert_eq!(names(|node| node.is_in_try()), "d");
    }
}

#[test]
fn depth_and_size_are_bounded() {
    let deep = script(&format!("x = {}1{};", "f(".repeat(3000), ")".repeat(3000)));
    assert!(deep.has_errors());
    assert!(deep.root().descendants().all(|node| node.ancestors().count() <= MAX_NESTING as usize + 1));
    let long = script(&format!("a(){};", ".b()".repeat(2000)));
    assert_eq!(long.calls().next().unwrap().chain().len(), 2001);
    assert_eq!(parse(&" ".repeat(MAX_BYTES + 1)).skipped(), Some(Skipped::TooLarge));
}

#[test]
fn lines_end_in_three_ways() {
    let text = "a\r\né😀x\rb\n";
    let lines = LineIndex::new(text);
    let x = text.find('x').unwrap();
    assert_eq!(lines.position(text, x), Position { line: 1, column: 2 });
    assert_eq!(lines.position_utf16(text, x), Position { line: 1, column: 3 });
    assert_eq!(lines.offset_utf16(text, Position { line: 1, column: 3 }), x);
    assert_eq!(lines.offset(text, Position { line: 0, column: 9 }), 1);
    assert_eq!(lines.offset(text, Position { line: 9, column: 0 }), text.len());
    assert_eq!(lines.line_count(), 4);
}

const PIECES: &str = "component |{|}|function f|(|)|\"|'|#|##|,|.|=|;|é😀|\r|\n|a|<cfscript>|</cfscript>|<cfoutput>|</cfoutput>|<cfif |<cfelse>|\
    </cfif>|>|<|<cfset |<cfquery>|</cfquery>|<!--|<!---|--->|/**|*/|<cfcomponent>|<cffunction name=|<cfargument |include |queryExecute(|[|]|&|var ";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 500, ..Default::default() })]

    #[test]
    fn no_text_panics(pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..30)) {
        let text = pieces.concat();
        let file = parse(&text);
        for node in file.root().descendants() {
            prop_assert!(text.get(node.span().range()).is_some() && text.get(node.name_span().range()).is_some());
            prop_assert!(node.parent().unwrap().children().any(|child| child == node));
            let _ = (node.constant(), node.path(), node.doc(), node.as_str().map(|string| (string.parts(), string.list_items())));
        }
        for (offset, _) in text.char_indices().filter(|(at, _)| !text[..*at].ends_with('\r')) {
            prop_assert!(file.node_at(offset).span().touches(offset));
            prop_assert_eq!(file.lines().offset_utf16(&text, file.lines().position_utf16(&text, offset)), offset);
        }
    }
}
