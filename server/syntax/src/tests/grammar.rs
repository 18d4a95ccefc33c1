//! What is valid and what is not. Lucee 7 gave each verdict, except where a list says that it is Adobe's.

use super::*;

#[track_caller]
fn accepts(read: fn(&str) -> File, codes: &[&str]) {
    for code in codes {
        let file = read(code);
        assert!(!file.has_errors(), "{code}: {:?}", file.errors());
    }
}

/// `$0` stands before what the one error points at.
#[track_caller]
pub fn refuses(read: fn(&str) -> File, cases: &[(&str, &str)]) {
    for (marked, message) in cases {
        let file = read(&marked.replace("$0", ""));
        let [error] = file.errors() else { panic!("{marked}: {:#?}", file.errors()) };
        assert_eq!(Some(error.span.start as usize), marked.find("$0"), "{marked}: {error:?}");
        assert!(error.message.contains(message), "{marked}: {}", error.message);
    }
}

#[test]
fn expressions() {
    accepts(
        script,
        &[
            "x = [1, 2,]; y = {a: 1, 'b' = 2, c.d: 3, #e#: 4, 'f' & g: 5,}; z = [:]; z = [=]; z = [a: 1];",
            "x = {first, second};",
            "x = {and: 2, in: 3, var: 4, function: 5, new: 6, true: 1, null: 2};",
            "x = a?.b?.c() ?: d ? e() : f;",
            "x = a.1.b2 + 1e5 + .5 + 1.5.round() + 'a'.len() + a \\ b;",
            "x = a is not b and a does not contain b or a less than or equal to b and a not equal b;",
            "x = new a.B(1); x = new 'a.#b#'(); x = new java:java.io.File('a'); x = new component { function a() {} };",
            "x = a.B::c(); x = a.B::['c'](); x = java:java.lang.Math::abs(1);",
            "x = run():function(result) {}; y = new Job():listener;",
            "x = (a, string b = 'c') => a; x = () => { return 1; }; x = (a = 1); x = function(a) output=false {}();",
            "'a#b#' = 1; #a# = 1; a && b += 1; this = 1; new = 1;",
            "x = \"a #f(\"b\", '#c#')# ## \"\" d\";",
            "x = a <!--- a <!--- nested ---> comment ---> /* b */ // c\n .d();",
            "x = i<cfCount; $a = €b;",
        ],
    );
    refuses(
        script,
        &[
            ("f(a, b$0, );", "A call cannot end with one"),
            ("f(a $0b);", "Expected `,` or `)`, but found `b`."),
            ("x = [1,$0, 2];", "Expected a value"),
            ("x = [1, $0a: 2];", "a name for each"),
            ("x = {a.b$0};", "Expected `=` or `:` and a value"),
            ("x = a.$0;", "Expected a name"),
            ("x = a ? b$0;", "the `:` of `? :`"),
            ("f() $0= 1;", "Expected a variable"),
            ("x = 1 $0y = 2;", "Expected `;` or the end of the line"),
            ("x = $0\u{a0}1;", "the character U+00A0"),
            ("x = 'a$0#b';", "never closed"),
            ("x = 1; $0/* y", "Expected `*/`"),
        ],
    );
}

#[test]
fn statements() {
    accepts(
        script,
        &[
            "a = 1\nb = 2\nif (a) b()\nelse c()",
            "if (a) {} elseif (b) {} else if (c); else d();",
            "outer: for (var a in b) { while (c) continue outer; do d(); while (e) }",
            "for (;;) { break; }",
            "switch (a) { case 'b': case c(): d(); break; default: e(); case 1: {} }",
            "try { a(); } catch (b.C e) d(); catch ('f' local.e) {} catch (any var e); catch ('g') {} finally {}",
            "function f() { var a; var = b = 1; var c = var d = 1; flag\nreturn\n1 }",
            "private a.B[] function f(required string[] a, function g, b: 1 hint='c', d e required,) x=1 y {}",
            "function function f() {} string\nfunction g() {}",
            "int function f() type='java' { return '}' + \"\\\"{\".length(); }",
            "import a.b.*; import 'c.D'; pageencoding 'utf-8';",
            "```\n<cfoutput>#a# `````` </cfoutput>\n```\na = 1;",
        ],
    );
    refuses(
        script,
        &[
            ("$0try { a(); } b();", "Expected a `catch (...)` or a `finally`"),
            ("a(); $0else { b(); }", "follows no `if`"),
            ("do { a(); }$0;", "the `while (...)` of `do`"),
            ("for (a = 1; a < 2$0) {}", "Expected `;`"),
            ("switch (a) { $0b(); case 1: }", "Expected `case` or `default:`"),
            ("public public $0string function f() {}", "one level of access"),
            ("function f(a$0.b) {}", "Expected `,` or `)`"),
            ("a(); $0} b();", "closes nothing"),
        ],
    );
}

#[test]
fn tags_in_script() {
    accepts(
        script,
        &[
            "lock name='a' timeout=1 { transaction { transaction action='rollback'; } }",
            "cfcookie(expires=now() name='a', value=1 == 2); cfheader(name: 'a') b(); cf_own(a=1); _own a=1;",
            "param name='a' default=1; param b = 1; param url.c default='';",
            "include 'a' & b; abort; exit 'tag'; throw 'a'; throw {message: 'a'}; throw(type='a'); throw ('a') & b;",
            "file = 1; log.info('a'); query\n.run(); http eq 1; location(url='a'); thread.a = 1; _a\nb = 1;",
        ],
    );
    refuses(
        script,
        &[
            ("function f() { location url='a$0'\n}", "Expected an attribute, `;` or `{`"),
            ("log text='a' $0TEXT='b';", "given again"),
            ("cfinclude($0'a');", "Expected an attribute's name"),
        ],
    );
}

#[test]
fn components() {
    accepts(
        component,
        &[
            "<!--- a ---> /** b */ import c.D; abstract component extends=e.F, g:h='i' { abstract function j(); }",
            "component { property a; property string b default=-1.5; property c.D name='e'; private final f = 1; }",
            "component { static { private a = 1; } }",
            "interface { function a(); }",
            "Any text <cfcomponent><cfscript>function a() {}</cfscript></cfcomponent>",
            "<cfscript>component {}</cfscript>",
            "component { a = '<!---'; }",
        ],
    );
    refuses(
        component,
        &[
            ("$0", "Expected a component"),
            ("component { $0function () {} }", "Expected a name"),
            ("component { $0property type='a'; }", "Expected a name"),
            ("/* From $0<cfcomponent> */ component {}", "even in script's comments and strings"),
            ("component { a = '$0<cfoutput>'; }", "even in script's comments and strings"),
        ],
    );
}

#[test]
fn pages() {
    accepts(
        page,
        &[
            "<?xml?><p class=\"a\"\"><br/ for (i=0;i<n;i++) </</td> # <cf <cf1> ---> <!-- <cfset a = 1> -->",
            "<div <cfif a>class=\"b<cfelse>class=\"c</cfif> d\">",
            "<cfset a = 1 / ><cfset a = b<c><cfset><cfif a>=</cfif ><cfreturn/>",
            "<cfsetting showDebugOutput=no></cfsetting><cfcontent type=text/html><cfquery sql='a'><cf_own a-b:c=#d > e#></cf_own>",
            "<cftransaction><cfif a><cftransaction action='rollback'></cfif></cftransaction>",
            "<cfwhile a lt 3><cfbreak></cfwhile><cfparam name='a'default= // b\n'c'>",
            "<cffunction name='a'><cffunction name='b'></cffunction>#</cffunction>",
            "<cfimport prefix='ui' taglib='a'><ui:box a='#b#'><cfset c = 1></ui:box><other:box a='#'>",
            "<cfoutput>## #a.b# # c # #d['#e#']#</cfoutput>",
        ],
    );
    refuses(
        page,
        &[
            ("<cfoutput>color: $0#fff;</cfoutput>", "never closed"),
            ("<cffunction name='a' output='true'>$0#</cffunction>", "never closed"),
            ("<cfoutput>#a $0> b#</cfoutput>", "compare with `gt`"),
            ("<cfset a = 1$0;>", "Expected the `>` of this tag"),
            ("<cfparam name='a'$0, default='b'>", "Expected an attribute or `>`"),
            ("<cfparam name='a' $0Name='b'>", "given again"),
            ("<cfinclude template='a'>$0</cfinclude>", "has no body"),
            ("<cfif a><cfelse>$0<cfelse></cfif>", "has no `<cfelse>` yet"),
            ("<cffunction name='a'><cfsilent>$0<cfargument name='b'></cfsilent></cffunction>", "inside `<cffunction>`"),
            ("$0<cftry></cftry>", "Expected a `<cfcatch>`"),
            ("$0<cfloop list='a'>", "Expected `</cfloop>`"),
            ("<cfif a>$0<!--- b </cfif>", "Expected `--->`"),
        ],
    );
}

#[test]
fn what_only_adobe_coldfusion_accepts() {
    accepts(
        script,
        &[
            "x = a => a * 2;",
            "f(...a); x = [...b];",
            "cfoutput(query='a') { b(); }",
            "throw message='a' type='b';",
            "x = a == !b;",
            "param string a = 1;",
        ],
    );
    accepts(page, &["<cfdiv id='a'><div></div></cfdiv><cfinput name='b'>"]);
}
