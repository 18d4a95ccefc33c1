//! Columns and models. In each case, `«old»` marks what must become the new name, and `«old→text»` another change.

use fixture::Fixture;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

/// The text before and after the marked changes.
fn sides(marked: &str, new: &str) -> (String, String) {
    let (mut before, mut after) = (String::new(), String::new());
    for (position, part) in marked.split(['«', '»']).enumerate() {
        let (old, new) = if position % 2 == 0 { (part, part) } else { part.split_once('→').unwrap_or((part, new)) };
        before.push_str(old);
        after.push_str(new);
    }
    (before, after)
}

/// Checks the marked files, and gives the lines to review in them.
#[track_caller]
fn check(symbol: impl Fn(&Snapshot) -> Symbol, new: &str, marked: &str) -> (Vec<String>, Renaming) {
    let (before, after) = sides(marked, new);
    let snapshot = &Fixture::blog(&before);
    let snapshot = &snapshot.snapshot;
    let renaming = rename(snapshot, &symbol(snapshot), new).unwrap();
    let mut review = Vec::new();
    for file in format!("\n{after}").split("\n//- ").skip(1) {
        let (path, expected) = file.split_once('\n').unwrap();
        let source = snapshot.source(path).unwrap();
        let mut text = source.text().to_owned();
        renaming
            .edits
            .get(path)
            .into_iter()
            .flatten()
            .rev()
            .for_each(|(span, new)| text.replace_range(span.range(), new));
        assert_eq!(text, expected);
        let places = renaming.doubts.iter().map(|(place, _)| place).filter(|place| &*place.path == path);
        review
            .extend(places.map(|place| source.text().lines().nth(place.line as usize - 1).unwrap().trim().to_owned()));
    }
    assert!(renaming.edits.keys().all(|path| !path.contains("migrations")));
    (review, renaming)
}

#[track_caller]
fn column(old: &str, new: &str, marked: &str) -> Vec<String> {
    let (model, name) = old.split_once('.').unwrap();
    check(|snapshot| Symbol::column(snapshot, model, name), new, marked).0
}

fn action(code: &str) -> String {
    format!("//- app/controllers/Comments.cfc\ncomponent {{ function index() {{\n{code}\n}} }}\n")
}

const PAGES: &str = "//- app/migrator/migrations/002_pages.cfc\ncomponent extends='wheels.migrator.Migration' { \
    function up() { t = createTable('pages'); t.string('title,name'); t.create(); addRecord(table='posts', title='a'); } }\n\
    //- app/models/Page.cfc\ncomponent extends='wheels.Model' {}\n";

#[test]
fn a_column_is_renamed_wherever_it_is_settled() {
    let code = r##"
        post = model("Post").findOneByStatusAnd«Title→Heading»(values="a,b", order="«TITLE» DESC");
        rows = model("post").findAll(where="«title» = 'a' OR status = posts.«title»", select="id,«title»");
        model("Post").where("«title»", "a").orderBy("«title»").get();
        model("Post").findAll(order="COALESCE(status, «title»)");
        post.update(«title»=post.«title» & post["«title»"] & rows.«title» & ValueList(rows.«title»));
        if (post.«titleHasChanged→headingHasChanged»() || post.«hasTitle→hasHeading»() || StructKeyExists(post, "«title»")) {}
        values = {"«title»": "a"};
        values.«title» &= params.post.«title» & IsDefined("params.post.«title»");
        model("Post").create(values);
        raw = queryExecute("SELECT p.«title», g.title AS other FROM posts p, pages g WHERE p.«title» <> 'a'");
        page = model("Page").findOneByTitle(raw.«title»); // title
        meta = {title: page.title};"##;
    let view = r##"//- app/views/comments/index.cfm
        <cfoutput query="rows" group="«title»">#«title»# The title. #textField(objectName="post", property="«title»")#
        <input name="post[«title»]" title="a"> #textField(objectName="page", property="title")#</cfoutput>
//- app/db/seeds.cfm
        <cfset seedOnce(modelName="Post", uniqueProperties="«title»", properties={«title»: "a"})>
//- tests/specs/PostsSpec.cfc
        component { function run() { processRequest(params={action: "create", post: {«title»: "a"}}); } }"##;
    assert_eq!(
        column("Post.title", "heading", &(PAGES.to_owned() + &action(code) + view)),
        ["meta = {title: page.title};"]
    );
}

#[test]
fn every_model_of_the_table_follows() {
    let models = r#"//- app/models/Draft.cfc
        component extends="wheels.Model" { function config() {
            table("posts"); validatesPresenceOf(properties="status, «title»", condition="Len(this.«title»)");
            property(name="«title»", label="Title"); property(name="loud", sql="UPPER(«title»)");
        } function clean() { if (StructKeyExists(this, "«title»")) this.«title» = ""; } }
//- app/models/Story.cfc
        component extends="wheels.Model" {
            function config() { table("posts"); property(name="caption", column="«title»"); }
            function shown() { return this.caption; } }"#;
    assert_eq!(column("Post.title", "heading", models), [""; 0]);
}

#[test]
fn what_may_be_another_tables_is_left_and_listed() {
    let code = "item = params.a ? model('Post').new() : model('Page').new();\nx = item.title;\ny = unknown().title;\n\
                z = 'title = 1';\nw = post[field];";
    let review = column("Post.title", "heading", &(PAGES.to_owned() + &action(code)));
    assert_eq!(review, ["x = item.title;", "y = unknown().title;", "z = 'title = 1';"]);
}

#[test]
fn a_likely_use_is_changed_and_listed() {
    let code = "x = session.post.«title»;\nArrayAppend(parts, \"«title» LIKE '%a%'\");\n\
                data = DeserializeJSON(x); y = data.post.title;";
    assert_eq!(column("Post.title", "heading", &action(code)).len(), 3);
    assert_eq!(column("Post.title", "heading", &action("x = session.post.title;\nkeep({title: 1});")).len(), 2);
}

#[test]
fn the_code_around_a_use_can_settle_it() {
    let code = "keep({title: 1});\nx = session.post.properties.«title»;\nArrayAppend(parts, '«title» = 1');\n\
                post = model('Post').new(); assert('post.«title» EQ other.name');";
    assert_eq!(column("Post.title", "heading", &(PAGES.to_owned() + &action(code))).len(), 3);
}

#[test]
fn a_join_keeps_its_meaning() {
    let gains_a_twin = "rows = model('Post').findAll(include='author', where=\"«name→authors.title» = 'a'\");\n\
                        x = rows.«name→authorTitle» & rows.title;";
    column("Author.name", "title", &action(gains_a_twin));
    let loses_its_twin =
        "rows = model('Post').findAll(include='comments');\nx = rows.«authorId» & rows.«commentAuthorId→authorId»;";
    column("Post.authorId", "writerId", &action(loses_its_twin));
}

#[test]
fn associations_keep_their_keys() {
    let models = |own: &str, other: &str| {
        format!(
            "//- app/models/Post.cfc\ncomponent extends='wheels.Model' {{ function config() {{ {own} }} }}\n\
             //- app/models/Comment.cfc\ncomponent extends='wheels.Model' {{ function config() {{ {other} }} }}"
        )
    };
    let keyed = |key: &str| {
        let added = format!("«→, foreignKey=\"{key}\"»");
        models(&format!("hasMany(«→name=»'comments'{added});"), &format!("belongsTo(name='post'{added});"))
    };
    column("Comment.postId", "entryId", &keyed("entryId"));
    column("Post.id", "number", &keyed("postId"));
    let files = models(
        "hasMany(«→name=»'comments'«→, foreignKey=\"postId\"»); belongsTo('author');",
        "belongsTo(«→name=»'post'«→, modelName=\"Article\", foreignKey=\"postId\"»);",
    );
    check(|snapshot| Symbol::model(snapshot, "post"), "Article", &files);
}

#[test]
fn a_model_takes_its_file_and_its_table_along() {
    let code = r#"
        posts = model("«post»").findAll(where="«posts→articles».id IN (SELECT id FROM «posts→articles») AND title = 'posts.id'");
        rows = model("Comment").findAll(include="post");
        x = rows.«postAuthorId→articleAuthorId» & rows.postId & posts.title & new app.models.«Post»();
        queryExecute("SELECT «posts→articles».title, 1 AS posts FROM «posts→articles»");"#;
    let heir =
        "//- app/models/Draft.cfc\ncomponent extends='«Post»' { function config() { table('«posts→articles»'); } }";
    let (_, renaming) = check(|snapshot| Symbol::model(snapshot, "Post"), "Article", &(action(code) + heir));
    assert_eq!(renaming.moves, [("app/models/Post.cfc".into(), "app/models/Article.cfc".into())]);
    let Some(SchemaChange::Model { table, .. }) = renaming.schema_change else { panic!("no migration") };
    assert_eq!(table, Some(("posts".into(), "articles".into())));
    let (_, renaming) = check(
        |snapshot| Symbol::model(snapshot, "Draft"),
        "Sketch",
        &heir.replace(['«', '»'], "").replace("→articles", ""),
    );
    assert_eq!(renaming.schema_change, None);
}

#[test]
fn a_name_that_would_not_work_is_refused() {
    let fixture = Fixture::blog(
        &(action("model('Post').findOneByTitle('a');")
            + "//- app/views/posts/index.cfm\n<cfoutput query='posts'>#title#</cfoutput>"),
    );
    let snapshot = &fixture.snapshot;
    for new in
        ["STATUS", "Title", "author", "teaser", "live", "save", "recordCount", "deletedAt", "a b", "url", "upAndDown"]
    {
        assert!(rename(snapshot, &Symbol::column(snapshot, "Post", "title"), new).is_err(), "{new}");
    }
    for new in ["comment", "Comments", "POST", "Model", "Session", "../A"] {
        assert!(rename(snapshot, &Symbol::model(snapshot, "Post"), new).is_err(), "{new}");
    }
}

const STATEMENTS: &[&str] = &[
    "post.«title» = 'é title';",
    "/* post.title */",
    "x = post['«title»'];",
    "model('Post').count(where=\"«title» = '#post.«title»#'\");",
    "queryExecute('UPDATE posts\r\nSET «title» = ''title'' WHERE «title» = ''##''');",
    "model('Page').count(where='title = 1');",
    "post.subtitle = titles;",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn only_the_column_changes_in_any_mix_of_code(
        statements in prop::collection::vec(prop::sample::select(STATEMENTS), 1..8),
        blank in prop::sample::select(&["", " ", "\r\n"]),
        new in "z[a-z_0-9]{1,12}",
    ) {
        let code = format!("post = model('Post').new();{}", statements.join(blank));
        column("Post.title", &new, &(PAGES.to_owned() + &action(&code)));
    }
}
