//! What `crawl` requests, reports and skips. That it changes nothing is in `looking.rs`.

use super::*;

#[apply(test!)]
fn reports_what_throws_and_skips_what_acts_outside() {
    let app = blog_with_posts();
    controller(
        &app,
        &[
            "function config() { super.config(); filters(through='guard', only='secret'); }",
            "function broken() { total = nothing; }",
            "function export() { new app.lib.Exporter().run(); }",
            "function ping() { notify(); }",
            "function mail() { cfmail(to='a@example.com', from='b@example.com', subject='Hi') {} }",
            "function secret() { session.clear(); }",
            "function signIn() { session.isIn = true; renderText(''); }",
            "private function guard() { if (isNull(session.isIn)) renderText('no'); }",
            "private function notify() { cfhttp(url='http://127.0.0.1:1'); }",
        ],
    );
    app.write("app/lib/Exporter.cfc", "component {\nfunction run() { fileWrite(expandPath('/../export.txt'), ''); } }");
    for view in ["broken", "export", "ping", "mail"] {
        app.write(&format!("app/views/trial/{view}.cfm"), "");
    }
    app.write(
        "app/views/trial/secret.cfm",
        "<a href='/trial/secret?2'>Again</a> <a href='/gone/away/for/good'>Dead</a>",
    );
    app.write("wheels-lsp.toml", "send-mail = true");

    let crawled = app.json(&["crawl"], 1);
    let page =
        |report: &Value, url: &str| report["pages"].as_array().unwrap().iter().find(|page| page["url"] == url).cloned();
    let thrown = page(&crawled, "/trial/broken").unwrap()["exception"].clone();
    assert_eq!((&thrown["path"], &thrown["line"]), (&json!("app/controllers/Trial.cfc"), &json!(3)));
    assert_eq!(page(&crawled, "/posts/3").unwrap()["queryCount"], 1);
    assert_eq!(page(&crawled, "/trial/secret").unwrap()["haltedBy"], "guard");
    assert_eq!(column(&crawled["skipped"], "pattern"), ["/trial/export", "/trial/ping"]);
    assert!(crawled["skipped"][0]["reason"].as_str().unwrap().contains("app/lib/Exporter.cfc:2"));
    assert_eq!(column(&crawled["mail"], "sent"), [false]);
    assert!(!app.root.join("export.txt").exists());

    // A page that signs out does not spoil the next.
    app.json(&["request", "GET", "/trial/signIn", "--session=admin"], 0);
    let signed_in = app.json(&["crawl", "--session=admin"], 1);
    assert_eq!(page(&signed_in, "/trial/secret?2").unwrap().get("haltedBy"), None);
    assert_eq!(page(&signed_in, "/gone/away/for/good").unwrap()["from"], "/trial/secret");
    assert_eq!(app.json(&["crawl", "--all"], 2)["error"]["code"], "needs_consent");
}
