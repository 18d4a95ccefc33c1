//! What is left open costs its own statement.

use super::grammar::refuses;
use super::*;

const SCRIPT: &str = r#"component {

    function first() {
        before("a");
        $0
        after("b", "c");
        if (a) {
            inner("d");
        }
    }

    /** The last. */
    private function second(required string e) {
        return other("f");
    }

}
"#;

const TAGS: &str = r##"<cfcomponent>
    <cffunction name="first">
        <cfoutput>
            #before("a")#
            $0
            <a href="#after("b", "c")#">it's</a>
            <cfif a>
                <cfset inner("d")>
            </cfif>
        </cfoutput>
    </cffunction>
    <!--- The last. --->
    <cffunction name="second">
        <cfreturn other("f")>
    </cffunction>
</cfcomponent>
"##;

#[track_caller]
fn costs_only_itself(around: &str, typed: &str) {
    let file = component(&around.replace("$0", typed));
    let context = format!("{typed}: {:#?}\n{:?}", file.errors(), file.root());
    let line = file.lines().line(around.find("$0").unwrap());
    let [error] = file.errors() else { panic!("{context}") };
    assert_eq!(file.lines().line(error.span.start as usize), line, "{context}");

    let members: Vec<_> = file.component().unwrap().children().filter_map(Node::as_function).collect();
    assert_eq!(members.iter().map(|function| function.name()).collect::<Vec<_>>(), ["first", "second"], "{context}");
    assert_eq!(members[1].doc().unwrap(), "The last.", "{context}");
    for (name, function) in [("before", 0), ("after", 0), ("inner", 0), ("other", 1)] {
        let call = file.calls().find(|call| call.is_named(name)).unwrap_or_else(|| panic!("{name} in {context}"));
        assert!(call.enclosing_function() == Some(members[function]) && !call.has_errors(), "{name} in {context}");
    }
}

#[test]
fn in_script() {
    for typed in [
        "x = model(\"Po",
        "x = model('Po);",
        "x = model(\"Post\").findAll(",
        "x = model(\"Post\").findAll(where=\"a = 1\",",
        "x = find(a=\"\"b\", c=\"d\");",
        "x = \"a #b\";",
        "x = {a: 1,",
        "x = [1, [2,",
        "if (a) {",
        "if (a {}",
        "a.each((b) => {",
        "a(); }",
        "a());",
    ] {
        costs_only_itself(SCRIPT, typed);
    }
}

#[test]
fn in_tags() {
    for typed in [
        "#post.title",
        "#post.",
        "#",
        "#linkTo(",
        "#linkTo(route=\"ed",
        "#linkTo(route=\"ed)#",
        "#linkTo(text=\"a\" route=\"b\")#",
        "<a href=\"#\">",
        "<cfset x = f(",
        "<cfset x = \"a>",
        "<cfparam name=\"a\"",
        "<cfif b>",
        "<cfloop query=\"a\">",
        "</cfif>",
    ] {
        costs_only_itself(TAGS, typed);
    }
}

#[test]
fn the_error_is_where_the_indentation_says() {
    refuses(
        component,
        &[
            ("component {\n  function a() $0{\n    b();\n\n  function c() {\n  }\n}", "never closed"),
            ("component {\n  function a() {\n    if (b) $0{\n      c();\n  }\n}", "never closed"),
            ("component {\n  function a() {\n    if (b)\n      c();\n    $0}\n  }\n}", "closes nothing"),
            (
                "<cfcomponent>\n$0<cffunction name='a'>\n<cffunction name='b'></cffunction>\n</cfcomponent>",
                "never closed",
            ),
        ],
    );
    refuses(
        page,
        &[
            ("<cfif a>\n  $0<cfif b>\n    c\n</cfif>", "never closed"),
            ("<cfscript>\nmapper()\n  .get$0(name='a'\n  .get(name='b')\n.end();\n</cfscript>", "never closed"),
            ("<cfoutput>\n#a(b=$0\"\n#c(d=\"e\")#\n<p class=\"f\">\n</cfoutput>", "never closed"),
            ("$0<cfscript>\na = 1;\n<p>Text, and more</p>", "Expected `</cfscript>`"),
        ],
    );
}

#[test]
fn a_string_over_several_lines_is_not_blamed_for_another_mistake() {
    refuses(script, &[("sql = \"\n  select a\n  from b\n\";\nf(a $0b);", "Expected `,` or `)`")]);
}

#[test]
fn each_mistake_is_reported() {
    let file = script("a(1 2);\nb = 1;\nc = ;\nd = '#fff';\n");
    assert_eq!(
        file.errors().iter().map(|error| file.lines().line(error.span.start as usize)).collect::<Vec<_>>(),
        [0, 2, 3]
    );
    assert_eq!(page("<cfoutput>a { color: #fff; background: #000; }</cfoutput>").errors().len(), 2);
}

#[test]
fn only_an_error_that_could_be_a_declaration_hides_one() {
    for (text, hides) in [
        ("component { function a() { b(; } }", false),
        ("component { function a(b c.d) {} }", true),
        ("component { public a() {} }", true),
        ("component { function a() {}", true),
    ] {
        assert_eq!(component(text).may_hide_declarations(), hides, "{text}");
    }
    assert!(!page("<cfoutput>#a(#</cfoutput>").may_hide_declarations());
}
