//! An upgraded app, on real Wheels.

use super::apps;
use crate::support::{framework, java};

#[apply(test!)]
fn an_app_of_wheels_1_runs_on_wheels_4_with_no_edit_by_hand() {
    framework();
    java();
    let app = apps::on_wheels_1();
    app.json(&["upgrade", "apply", "--yes"], 0);
    app.write("db/.keep", "");
    app.json(&["migrate"], 0);
    let body = |request: &[&str]| {
        let answer = app.json(&[&["request"], request, &["--yes"]].concat(), 0);
        answer["body"].as_str().unwrap().trim().to_owned()
    };
    let home = body(&["GET", "/"]);
    for part in
        ["Notes: Hello", "href=\"/n/1\"", "<b>One</b>", "onclick=\"return confirm('Sure?');\"", "href=\"/notes/all\""]
    {
        assert!(home.contains(part), "{part} is not in {home}");
    }
    assert_eq!(body(&["GET", "/n/a.b"]), "note a.b A");
    assert_eq!(body(&["GET", "/notes/show/7"]), "note 7 A");
    assert_eq!([body(&["GET", "/all.xml"]), body(&["GET", "/all"])], ["xml", "none"]);
    assert_eq!(body(&["GET", "/notes/index/7"]), "none");
    assert_eq!(body(&["POST", "/notes/save", "words=Hi"]), "1 saved");

    app.json(&["generate", "scaffold", "Tag", "label"], 0);
    app.json(&["migrate"], 0);
    assert!(body(&["GET", "/tags/new"]).contains("tag[label]"));
}
