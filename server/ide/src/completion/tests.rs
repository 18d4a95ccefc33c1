use super::*;
use fixture::Fixture;

fn labels(fixture: &Fixture) -> Vec<String> {
    let source = fixture.snapshot.source(&fixture.path).unwrap();
    let found = completions(&fixture.snapshot, Cursor::new(&source, fixture.offset));
    found.items.into_iter().map(|item| item.label).collect()
}

fn view(name: &str, code: &str) -> Fixture {
    Fixture::blog(&format!(
        "//- app/views/posts/{name}.cfm\n<cfoutput>\n<p>{code}\n<a href=\"#URLFor(route='about')#\">it's</a></cfoutput>"
    ))
}

#[track_caller]
fn starts(fixture: Fixture, expected: &str) {
    let (labels, expected) = (labels(&fixture), expected.split(' ').collect::<Vec<_>>());
    let text = fixture.snapshot.source(&fixture.path).unwrap().text().to_owned();
    assert_eq!(labels.iter().take(expected.len()).collect::<Vec<_>>(), expected, "{text}");
}

#[test]
fn strings_complete_however_much_is_closed() {
    for ending in ["", "\"", "\")", "\");", ")", ");"] {
        starts(Fixture::action(&format!("x = model(\"Po$0{ending}")), "Author Comment Post");
        starts(Fixture::action(&format!("model('Post').findAll(include=\"author,comments($0{ending}")), "author post");
        starts(
            Fixture::action(&format!("if (a) {{ redirectTo(controller='posts', action=\"$0{ending}\n}}")),
            "index show edit create",
        );
    }
    for ending in ["", "\"", "\")", "\")#", ")#", "#", "</p>"] {
        starts(view("show", &format!("#includePartial(\"$0{ending}")), "form /posts/form");
        starts(
            view("show", &format!("#textField(objectName=\"post\", property=\"$0{ending}")),
            "id title status authorId",
        );
    }
    starts(view("show", "<cfif model('Author').exists(where=\"id = 1 AND $0"), "id name");
    starts(view("show", "<cfset x = model('Post').findAll(include='author', order='authors.$0"), "id name");
}

#[test]
fn html_and_blocks_may_be_open_too() {
    for open in ["<a href=\"", "<cfif a>", "<cfloop query='posts'><td class='a' title=\""] {
        starts(view("show", &format!("{open}#URLFor(route='$0")), "postComments");
    }
    let alone = |path: &str, text: &str| Fixture::blog(&format!("//- app/{path}\n{text}model('$0"));
    starts(alone("views/a.cfm", "<cfoutput>\n<cfif a><cfelse>#"), "Author");
    starts(alone("views/a.cfm", "<cfif a><cfscript>if (a < b) {\n"), "Author");
    starts(alone("controllers/A.cfc", "component {\nfunction a() {\nb.each(() => {\nc = "), "Author");
    starts(alone("controllers/A.cfc", "<cfcomponent>\r\n<cffunction name='a'>\r\n<cfset b = "), "Author");
}

#[test]
fn each_kind_of_string() {
    let routes =
        |code: &str| Fixture::blog(&format!("//- config/routes.cfm\n<cfscript>mapper()\n{code}\n.end();</cfscript>"));
    starts(routes(".get(name='a', to='$0"), "pages posts admin.reports");
    starts(routes(".get(name='a', to='pages##$0')"), "about");
    starts(view("show", "#linkTo(route='$0"), "postComments newPostComment");
    starts(Fixture::action("filters(through='$0"), "index other");
    starts(Fixture::action("renderView(controller='posts', action='$0"), "edit");
    starts(
        Fixture::blog("//- app/models/Author.cfc\ncomponent { function config() { validatesPresenceOf('id, $0 \n} }"),
        "id name",
    );
    starts(view("show", "<cfinclude template='$0"), "_form.cfm edit.cfm");
    starts(view("show", "<cfinclude template='../$0'>"), "../pages/ ../posts/");
    starts(view("show", "#selectTag(name='a', options=model('Author').findAll(), textField='$0"), "id name");
    starts(Fixture::action("model('Post').findAll(returnAs='$0"), "query objects");
    assert!(labels(&Fixture::action("get('$0")).contains(&"dataSourceName".into()));
    assert_eq!(labels(&Fixture::action("writeOutput('$0")), [""; 0]);
    assert_eq!(labels(&Fixture::action("// model('$0")), [""; 0]);
}

#[test]
fn arguments_that_are_not_yet_given() {
    starts(view("show", "#linkTo(route='postComment', $0"), "postKey key format text controller");
    starts(Fixture::action("model('Post').create(title='a', $0"), "id status authorId properties");
    starts(Fixture::action("model('Post').new().comments($0"), "where order");
    for keys in ["{$0", "properties={ti$0})", "{a: 1, s$0: 2})"] {
        starts(Fixture::action(&format!("model('Post').create({keys}")), "id title");
    }
}

#[test]
fn members_follow_the_type() {
    let has = |fixture: Fixture, present: &str, absent: &str| {
        let labels = labels(&fixture);
        assert_eq!(present.split(' ').find(|name| !labels.iter().any(|own| own == name)), None, "{present}");
        assert_eq!(absent.split(' ').find(|name| labels.iter().any(|own| own == name)), None);
    };
    has(Fixture::action("model('Post').$0\ny = 1;"), "findAll findOneByTitle live where", "save title hasMany");
    has(view("show", "#post.$0"), "title teaser save comments titleHasChanged", "findAll live");
    has(view("index", "#posts.$0#"), "title name recordCount", "save");
    has(view("index", "<cfloop query='posts'>#$0</cfloop>"), "title posts linkTo", "hidden post findAll");
    starts(view("show", "#params.$0"), "key");
    starts(Fixture::action("model('Post').findAllByIdAndSt$0"), "findAllByIdAndTitle findAllByIdAndStatus");
}

#[test]
fn where_nothing_is_typed_yet() {
    let offers = |fixture: Fixture, label: &str| assert!(labels(&fixture).iter().any(|own| own == label), "{label}");
    offers(Fixture::action("early = 1;\n$0\nlate = 2;"), "early");
    offers(Fixture::action("early = 1; x = $0;"), "early");
    offers(Fixture::action("early = 1; return $0;"), "early");
    offers(Fixture::action("model('Post').findAll($0);"), "where");
    offers(Fixture::action("model('Post').findAll(wh$0='a');"), "where");
    offers(Fixture::action("model('Post').findAll(order='id, $0');"), "title");
    offers(Fixture::action("model('Post').findAll(where='id = ' & a & ' AND $0 = ' & b);"), "title");
    offers(Fixture::action("renderView(template='$0');"), "/posts/edit");
    offers(Fixture::action("early = 1; if (len($0\n    late = 2;"), "early");
    for code in ["<cfif $0", "<cfset $0", "<cfif $0></cfif>", "<cfset $0>", "<cfreturn $0>"] {
        offers(view("show", code), "post");
    }
    offers(view("show", "#$0#"), "post");
    offers(view("show", "#textField(objectName='$0')#"), "post");
    offers(view("show", "#linkTo(route='$0', key=1)#"), "post");
    offers(view("index", "<cfloop query='$0'></cfloop>"), "posts");
    assert!(!labels(&Fixture::action("$0\nlate = 2;")).contains(&"late".into()));
    assert_eq!(labels(&Fixture::action("function $0() {}")), [""; 0]);
}

#[test]
fn raw_sql_and_its_result_have_columns() {
    starts(Fixture::action("queryExecute('SELECT id FROM $0');"), "authors comments posts");
    starts(Fixture::action("queryExecute('SELECT a.$0 FROM posts p JOIN authors a ON a.id = p.id');"), "id name");
    starts(Fixture::action("queryExecute('SELECT id FROM authors WHERE $0');"), "id name");
    starts(Fixture::action("queryExecute('SELECT id FROM authors WHERE $0"), "id name");
    starts(view("show", "<cfquery name='a'>SELECT $0 FROM authors</cfquery>"), "id name");
    starts(view("show", "<cfquery name='a'>SELECT name, 1 AS one FROM authors</cfquery>\n<p>#a.$0"), "name one");
}

#[test]
fn a_list_opens_by_itself_only_where_a_name_is_expected() {
    let opens = |fixture: Fixture| {
        let source = fixture.snapshot.source(&fixture.path).unwrap();
        is_welcome(Cursor::new(&source, fixture.offset), true) && !labels(&fixture).is_empty()
    };
    for code in ["model('$0", "model('$0')", "model('Post').$0", "model('Post').findAll(order='posts.$0')"] {
        assert!(opens(Fixture::action(code)), "{code}");
    }
    let finder = ["$0", "$0)", "where='id > 1',$0", "order='title'$0", "order='title'$0)", "where=\"title = '$0\")"];
    let others = ["x = {a: 1,$0}", "x = 1.$0", "x = 12$0", "x = a /$0", "// see model.$0", "model('Post'$0"];
    for code in finder.map(|rest| format!("model('Post').findAll({rest}")).into_iter().chain(others.map(String::from)) {
        assert!(!opens(Fixture::action(&code)), "{code}");
    }
    for page in ["#$0", "#$0#", "#post.$0"] {
        assert!(opens(view("show", page)), "{page}");
    }
    for page in
        ["#post.title#$0", "#linkTo(text='#post.id#$0')#", "Read the post.$0", "It'$0", "po$0", "<!--- po$0 --->"]
    {
        assert!(!opens(view("show", page)), "{page}");
    }
}

#[test]
fn a_word_that_is_complete_comes_first() {
    let first = |code: &str| {
        let fixture = Fixture::action(code);
        let source = fixture.snapshot.source(&fixture.path).unwrap();
        let mut found = completions(&fixture.snapshot, Cursor::new(&source, fixture.offset));
        found.narrow(found.span.of(source.text()));
        found.items.into_iter().next().map(|item| item.label)
    };
    for (code, word) in [
        ("if (a) { b(); } else$0", "else"),
        ("x = {b: true$0\n}", "true"),
        ("posts = 1; post = 2; return post$0", "post"),
        ("return$0", "return"),
    ] {
        assert_eq!(first(code).as_deref(), Some(word), "{code}");
    }
    let names = labels(&Fixture::action("model('Post').findAll(inc$0)"));
    assert_eq!(names.iter().find(|name| name.starts_with("inc")).unwrap(), "include");
}
