mod flow;

use fixture::Fixture;

use super::*;

/// The mentions in the cursor's file other than calls and variables, as `name:Target`, with `?` if uncertain.
fn mentions(fixture: &Fixture) -> String {
    let source = fixture.snapshot.source(&fixture.path).unwrap();
    assert!(!source.has_errors());
    let all = Analysis::new(&fixture.snapshot, &source).mentions();
    let shown = all.iter().filter(|own| !matches!(own.target, Target::Function | Target::Variable)).map(|mention| {
        assert!(mention.computed || mention.span.of(source.text()) == mention.name, "{mention:?}");
        let target = match &mention.target {
            Target::Column { models, .. } => models.join("+"),
            Target::Association { model } => format!("of {model}"),
            Target::Action { controller } => format!("in {controller}"),
            Target::Controller { package } => format!("{package}Controller"),
            Target::Template { path, .. } | Target::File { path } => path.clone().unwrap_or_default(),
            other => format!("{other:?}").split([' ', '(']).next().unwrap().into(),
        };
        format!("{}:{target}{}", mention.name, if mention.certain { "" } else { "?" })
    });
    shown.collect::<Vec<_>>().join(" ")
}

fn type_at(fixture: &Fixture) -> String {
    let source = fixture.snapshot.source(&fixture.path).unwrap();
    let found = Analysis::new(&fixture.snapshot, &source).model_of(source.node_at(fixture.offset));
    found.map_or(String::new(), |own| format!("{:?} {}{}", own.shape, own.name, if own.certain { "" } else { "?" }))
}

#[test]
fn clauses_name_columns_of_the_joined_models() {
    let check = |code: &str| mentions(&Fixture::action(&format!("$0model('Post').{code};"))).replace("Post:Model ", "");
    assert_eq!(
        check(
            r#"findAll(include="comments(author)", where="title = 'a AND b' AND (authors.name LIKE '#q#' OR id BETWEEN 1 AND x)")"#
        ),
        "comments:of Post author:of Comment title:Post+Comment+Author authors:Table name:Author id:Post+Comment+Author"
    );
    assert_eq!(
        check(r#"findAll("id IN (SELECT a FROM b WHERE c = 1 AND d = 2)", "title DESC, random")"#),
        "id:Post title:Post"
    );
    assert_eq!(
        check(r#"findAll(where="id = " & key & " AND status = 1", include=more)"#),
        "id:Post? status:Post? *:of Post?"
    );
    assert_eq!(check(r#"findAll(select="id, COUNT(title) AS n", order="n")"#), "id:Post title:Post?");
    assert_eq!(check(r#"live().where("name", 1).include("author").get()"#), "name:Post+Author author:of Post");
    assert_eq!(check(r#"findOneByTitleAndNope(1).comments(order="body")"#), "Title:Post Nope:Post body:Comment");
    assert_eq!(check(r#"create(title="a", reload=true)"#), "title:Post");
}

#[test]
fn urls_filters_and_templates() {
    let fixture = Fixture::action(
        r#"$0redirectTo(route="postComments", postKey=1); URLFor(controller="posts", action="show"); renderView(action="a");
        filters("one, two", "before", "index"); renderPartial("/shared/#x#"); set(a=1); other.linkTo(route="no");"#,
    );
    assert_eq!(
        mentions(&fixture),
        "postComments:Route postKey:RouteKey posts:Controller show:in Posts a:app/views/comments/a.cfm one:Method two:Method \
         index:in Comments /shared/*:? a:Setting"
    );
}

#[test]
fn route_targets_get_their_package() {
    let routes =
        r###"<cfscript>$0mapper().namespace("admin").get(name="a", to="reports##yearly").end().end();</cfscript>"###;
    assert_eq!(
        mentions(&Fixture::blog(&format!("//- config/routes.cfm\n{routes}"))),
        "reports:admin.Controller yearly:in admin.Reports"
    );
}

#[test]
fn types_follow_variables() {
    for (code, expected) in [
        ("var a = model('post').findAll(); $0a;", "Query Post"),
        ("local.a = model('Post').findAll(returnAs='objects'); for (var b in a) { $0b; }", "Object Post"),
        ("a = model('Post').new(); a = a.author(); $0a;", "ObjectOrFalse Author"),
        ("a = model('Post').findAll(); if (b) { a = []; } $0a;", "Query Post?"),
        ("a = model('Post').findAll(); a = []; $0a;", ""),
        ("a = model('Post').findAll(returnAs=how); $0a;", ""),
        ("a = a.b(); while (c) { a = a; } $0a;", ""),
    ] {
        assert_eq!(type_at(&Fixture::action(code)), expected, "{code}");
    }
}

#[test]
fn filters_and_actions_reach_their_views() {
    let view =
        |name: &str, text: &str| Fixture::blog(&format!("//- app/views/posts/{name}.cfm\n<cfoutput>{text}</cfoutput>"));
    assert_eq!(type_at(&view("show", "<cfparam name='post'>#$0post#")), "ObjectOrFalse Post");
    assert_eq!(type_at(&view("show", "<cfloop array='#comments#' index='c'>#$0c#</cfloop>")), "Object Comment");
    assert_eq!(type_at(&view("index", "#$0post#")), "");
    assert_eq!(type_at(&view("_form", "#arguments.$0draft#")), "Object Post");
    assert_eq!(mentions(&view("_form", "$0#textField('post', 'body', 'comments')#")), "body:Comment comments:of Post");
    assert_eq!(
        mentions(&view("index", "$0<cfloop query='posts'>#name# #posts.id#</cfloop>")),
        "name:Post+Author? id:Post+Author"
    );
}
