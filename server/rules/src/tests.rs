//! What must hold for all the rules together. Each rule's own cases are in `tests/rules`.

use std::{collections::HashMap, fs};

use proptest::{prelude::*, sample, test_runner::RngSeed};
use wheels::{Index, Snapshot};

use super::Checker;
use fixture::Fixture;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, cases, ..Default::default() }
}

fn findings(snapshot: &Snapshot) -> Result<Vec<String>, String> {
    let checker = Checker::new(snapshot).map_err(|invalid| invalid.reason)?;
    let mut all = Vec::new();
    for checked in checker.files(&checker.paths()) {
        for finding in &checked.findings {
            assert!(checked.source.text().get(finding.span.range()).is_some(), "{finding:?} is no part of the text");
            let crate::Finding { rule, severity, span, message, related, trace, offer, .. } = finding;
            let fix = finding.fix.as_ref().map(|fix| (&fix.title, &fix.edits, fix.safe));
            let shown = (rule, severity, span, message, related, trace, offer, fix);
            all.push(format!("{} {shown:?}", checked.source.path));
        }
    }
    Ok(all)
}

/// Files that the blog lacks, or that give the rules more to find.
const MORE: &str = r###"
//- wheels-lsp.toml
[rules]
unescaped-output = "warning"
//- config/settings.cfm
<cfscript>set(dataSourceName="blog");</cfscript>
//- app/global/functions.cfm
<cfscript>function shout(text) { return text; }</cfscript>
//- app/migrator/migrations/002_more.cfc
component extends="wheels.migrator.Migration" { function up() { addColumn("posts", "text", "summary"); } }
//- app/controllers/Controller.cfc
component extends="wheels.Controller" { function config() { protectsFromForgery(); } }
//- app/controllers/Comments.cfc
component extends="Controller" {
    function config() { super.config(); }
    function index() { comments = model("Comment").findAll(include="post", order="summary"); }
    function show() { comment = model("Comment").findByKey(params.key); redirectTo(route="posts"); }
}
//- app/views/comments/index.cfm
<p><cfoutput query="comments">#body# #shout(summary)# #linkTo(route="about")# #includePartial("/posts/form")#</cfoutput>
//- app/views/posts/show.cfm
<p><cfoutput>#post.title# #post.summary# #post.teaser()# #post.author().name# #shot(1)# #greeting#</cfoutput>
"###;

/// Each turns one text of a file into another, and back. All leave it valid.
const EDITS: [(&str, &str, &str); 19] = [
    ("wheels-lsp.toml", "warning", "off"),
    ("wheels-lsp.toml", "unescaped-output", "unknown-column"),
    ("config/settings.cfm", "dataSourceName", "tableNamePrefix"),
    ("config/routes.cfm", "name=\"about\"", "name=\"contact\""),
    ("config/routes.cfm", "resources(\"comments\")", "resources(\"notes\")"),
    ("app/global/functions.cfm", "shout", "shot"),
    ("app/migrator/migrations/001_tables.cfc", "title,", "heading,"),
    ("app/migrator/migrations/002_more.cfc", "summary", "abstract"),
    ("app/models/Post.cfc", "teaser", "teasers"),
    ("app/models/Post.cfc", "belongsTo(\"author\")", "table(\"authors\")"),
    ("app/models/Comment.cfc", "belongsTo(\"post\")", "\n\nhasMany(\"posts\")"),
    ("app/models/Author.cfc", "wheels.Model", "Post"),
    ("app/controllers/Controller.cfc", "protectsFromForgery()", "greeting = 1"),
    ("app/controllers/Posts.cfc", "only=\"show,edit\"", "only=\"edit\""),
    ("app/controllers/Posts.cfc", "private function findPost", "\nprivate function findPost"),
    ("app/controllers/Comments.cfc", "{ comments =", "{ var comments ="),
    ("app/views/posts/_form.cfm", "\"title\"", "\"titel\""),
    ("app/views/posts/edit.cfm", "partial=\"form\"", "partial=\"fields\""),
    ("app/views/posts/show.cfm", "<p>", "<b><cfset greeting = 1>"),
];

#[test]
fn after_any_edits_the_findings_equal_fresh_ones() {
    let step = (0..8u8, sample::select(&EDITS[..]), prop::bool::weighted(0.7));
    proptest!(config(12), |(steps in prop::collection::vec(step, 10))| {
        let fixture = Fixture::blog(MORE);
        let app = fixture.snapshot.app();
        let mut texts: HashMap<_, _> = EDITS.map(|(path, ..)| (path, fs::read_to_string(app.absolute(path)).unwrap())).into();
        let (mut live, mut buffers) = (Index::new(app.clone()), HashMap::new());
        prop_assert!(!findings(&live.snapshot()).unwrap().is_empty());
        for (how, (path, one, other), is_checked) in steps {
            // A request that still runs makes the index copy its tables.
            let _in_use = (how % 2 == 0).then(|| live.snapshot());
            let text = texts.get_mut(path).unwrap();
            *text = if text.contains(other) { text.replacen(other, one, 1) } else { text.replacen(one, other, 1) };
            match how {
                0..=2 => { live.set_buffer(path, text); buffers.insert(path, text.clone()); }
                3..=5 => { fs::write(app.absolute(path), text).unwrap(); live.refresh(); }
                6 => { fs::remove_file(app.absolute(path)).ok(); live.refresh(); }
                _ => buffers.drain().for_each(|(path, _)| live.close_buffer(path)),
            }
            if is_checked {
                let mut fresh = Index::new(app.clone());
                buffers.iter().for_each(|(path, text)| fresh.set_buffer(path, text));
                prop_assert_eq!(findings(&live.snapshot()), findings(&fresh.snapshot()));
            }
        }
    });
}

#[test]
fn no_clause_panics() {
    const PIECES: &str =
        "title|author|comments|posts.|.|,|(|)|'|''| | AND | or | IN | IS NULL| AS | desc|=|<>|*|é|İ|😀|\n|##|#x#|[|]";
    let clause = || prop::collection::vec(sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..9);
    let fixture = Fixture::blog("");
    proptest!(config(20), |(clauses in prop::collection::vec(clause(), 20))| {
        let call = |pieces: &Vec<&str>| {
            let arguments = ["where", "order", "include", "select", "group"].map(|name| format!("{name}=\"{}\"", pieces.concat()));
            format!("model(\"Post\").findAll({});\n", arguments.join(", "))
        };
        let (mut index, calls) = (Index::new(fixture.snapshot.app().clone()), String::from_iter(clauses.iter().map(call)));
        index.set_buffer("app/controllers/Pages.cfc", &format!("component {{ function about() {{ {calls} }} }}"));
        prop_assert!(index.snapshot().parses("app/controllers/Pages.cfc") && findings(&index.snapshot()).is_ok());
    });
}

#[test]
fn no_damaged_string_panics() {
    let fixture = Fixture::blog(MORE);
    let damage = (prop::bool::weighted(0.15), "[é İ,.()/*'\\[\\]-]{0,2}", 0..4usize);
    proptest!(config(20), |(damages in prop::collection::vec(damage, 100))| {
        let (mut index, mut damages) = (Index::new(fixture.snapshot.app().clone()), damages.iter().cycle());
        for source in fixture.snapshot.sources(&fixture.snapshot.files()) {
            let mut parts: Vec<String> = source.text().split('"').map(String::from).collect();
            for (string, (_, text, kept)) in parts.iter_mut().skip(1).step_by(2).zip(&mut damages).filter(|(_, it)| it.0) {
                string.replace_range(string.len().min(*kept).., text);
            }
            index.set_buffer(&source.path, &parts.join("\""));
        }
        prop_assert!(findings(&index.snapshot()).is_ok());
    });
}
