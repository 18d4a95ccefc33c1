mod grammar;
mod limits;
mod properties;
mod recovery;

use crate::*;

fn script(code: &str) -> File {
    parse(code, Dialect::Script)
}

fn page(text: &str) -> File {
    parse(text, Dialect::Page)
}

fn component(text: &str) -> File {
    parse(text, Dialect::Component)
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
        let file = component(source);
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
    let file = page(
        r#"<cfinclude template="a"><cfscript>include "b"; include template="c"; cfinclude(template="d");</cfscript>"#,
    );
    assert_eq!(file.includes().map(|path| path.constant().unwrap()).collect::<String>(), "abcd");
}

#[test]
fn pages_are_text_and_output() {
    assert_eq!(
        shape(&page(
            r##"#a#<!--- c ---><cfoutput><a href="#b#"><cfif c>d<cfelseif e>f<cfelse>g</cfif></a></cfoutput>"##
        )),
        "Text<#a#> Tag'output'(Body:Block(Text<<a href=\"> Output(Value:Identifier'b') Text<\">> \
         If(Condition:Identifier'c' Then:Block(Text<d>) Else:If(Condition:Identifier'e' Then:Block(Text<f>) \
         Else:Block(Text<g>))) Text<</a>>))"
    );
}

#[test]
fn code_is_found_in_sql_and_html_comments() {
    let file = page(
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
        let file = page(source);
        let names = |test: fn(Node) -> bool| {
            file.calls().filter(|call| test(call.node())).map(|call| call.name()).collect::<String>()
        };
        assert_eq!(names(|node| node.is_conditional()), "bce");
        assert_eq!(names(|node| node.is_in_loop()), "c");
        assert_eq!(names(|node| node.is_in_try()), "d");
    }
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

#[test]
fn a_loop_has_its_parts_and_a_try_its_finally() {
    assert_eq!(
        shape(&script("for (i = 1; i < n; i++) {} try {} finally { a(); }")),
        "Loop(Init:Assign'='(Target:Identifier'i' Value:Number<1>) \
         Condition:Binary'<'(Left:Identifier'i' Right:Identifier'n') Step:Unary'++'(Value:Identifier'i') Body:Block) \
         Try(Body:Block Finally(Body:Block(Call'a')))"
    );
    assert_eq!(
        shape(&page("<cftry><cffinally></cffinally></cftry>")),
        "Try'try'(Body:Block(Finally'finally'(Body:Block)))"
    );
}

#[test]
fn operators_bind_as_in_lucee() {
    fn grouped(node: Node) -> String {
        let operands: Vec<_> = node.children().map(grouped).collect();
        if operands.is_empty() { node.text().into() } else { format!("({})", operands.join(" ")) }
    }
    for (code, expected) in [
        ("a or b and not c eq d & e + f mod g * h ^ i", "(a (b ((c (d (e (f (g (h i)))))))))"),
        ("a ^ b * c mod d + e & f eq g and h or i xor j", "(((((((((a b) c) d) e) f) g) h) i) j)"),
        ("a - b - c", "((a b) c)"),
        ("-a ^ b", "((a) b)"),
        ("a = b ? c : d ?: e", "(a (b c (d e)))"),
        ("a greater than or equal to b or c", "((a b) c)"),
    ] {
        assert_eq!(grouped(script(code).root().children().next().unwrap()), expected, "{code}");
    }
}

#[test]
fn a_tag_has_a_body_only_if_its_end_tag_comes() {
    assert_eq!(
        shape(&page("<cfif a><cfhttp url=u>x</cfif><cfhttp>y</cfhttp>")),
        "If(Condition:Identifier'a' Then:Block(Tag'http'(Attribute:Pair'url'(Value:String<u>)) Text<x>)) \
         Tag'http'(Body:Block(Text<y>))"
    );
}

#[test]
fn names_are_equal_in_any_case_and_across_files() {
    let key = |code| script(code).calls().next().unwrap().key();
    assert_eq!(key("findAll()"), key("FINDALL()"));
    assert_ne!(key("findAll()"), key("findOne()"));
    assert_eq!(key("findAll()").as_str(), "findall");
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = "// a\ncomponent {\n  function f() {\n    a = 1 // b\n    g()\n  }\n}\n";
    let clean = shape(&component(text));
    for saved in [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")] {
        assert_eq!(shape(&component(&saved)), clean);
    }
}
