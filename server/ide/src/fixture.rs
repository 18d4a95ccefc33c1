//! Small apps for tests.

use std::fs;

use project::{App, index::Snapshot};
use tempfile::TempDir;

const BLOG: &str = r###"
//- config/routes.cfm
<cfscript>mapper()
    .resources(name="posts", nested=true).resources("comments").end()
    .get(name="about", to="pages##about")
    .namespace("admin").get(name="stats", pattern="stats/[year]", to="reports##yearly").end()
.end();</cfscript>
//- app/migrator/migrations/001_tables.cfc
component extends="wheels.migrator.Migration" { function up() {
    t = createTable("posts"); t.string("title,status"); t.integer("authorId"); t.create();
    t = createTable("comments"); t.text("body"); t.integer("postId,authorId"); t.create();
    t = createTable("authors"); t.string("name"); t.create();
} }
//- app/models/Post.cfc
component extends="wheels.Model" {
    function config() { belongsTo("author"); hasMany("comments"); scope(name="live", where="status = 'live'"); }
    /** The first words. */
    function teaser(numeric words = 5) { return this.title; }
}
//- app/models/Comment.cfc
component extends="wheels.Model" { function config() { belongsTo("post"); belongsTo("author"); } }
//- app/models/Author.cfc
component extends="wheels.Model" {}
//- app/controllers/Posts.cfc
component extends="wheels.Controller" {
    function config() { filters(through="findPost", only="show,edit"); }
    function index() { var hidden = 1; posts = model("Post").findAll(include="author"); }
    function show() { comments = post.comments(returnAs="objects"); }
    function edit() {}
    function create() { post = model("Post").new(); renderView(action="edit"); }
    private function findPost() { post = model("Post").findByKey(params.key); }
}
//- app/controllers/Pages.cfc
component extends="wheels.Controller" { function about() {} }
//- app/controllers/admin/Reports.cfc
component extends="wheels.Controller" { function yearly() {} }
//- app/views/posts/edit.cfm
<cfoutput>#includePartial(partial="form", draft=post)#</cfoutput>
//- app/views/posts/_form.cfm
<cfoutput>#textField(objectName="post", property="title")#</cfoutput>
//- app/views/pages/about.cfm
<cfoutput>#linkTo(route="about")#</cfoutput>
"###;

pub struct Fixture {
    pub snapshot: Snapshot,
    /// The file that had `$0`, and where.
    pub path: String,
    pub offset: usize,
    _folder: TempDir,
}

impl Fixture {
    /// A small blog, with these files added or replaced. `//- path` starts a file, and `$0` is the cursor.
    pub fn blog(files: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (mut path, mut offset) = (String::new(), 0);
        for file in format!("{BLOG}\n{files}").split("\n//- ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap_or((file, ""));
            if let Some(cursor) = text.find("$0") {
                (path, offset) = (name.into(), cursor);
            }
            let absolute = folder.path().join(name);
            fs::create_dir_all(absolute.parent().unwrap()).unwrap();
            fs::write(absolute, text.replace("$0", "")).unwrap();
        }
        Self { snapshot: Snapshot::of(App::at(folder.path()).unwrap()), path, offset, _folder: folder }
    }

    /// The blog with this code as the body of an action.
    pub fn action(code: &str) -> Self {
        Self::blog(&format!(
            "//- app/controllers/Comments.cfc\ncomponent {{\nfunction index() {{\n{code}\n}}\nfunction other() {{ x = \"y\"; }} }}"
        ))
    }
}
