//! H2, in each of its file formats.

use super::*;

/// `version` is the release that the app asks for, if any.
pub fn use_h2(app: &Sandbox, version: &str) {
    let source = |name| {
        let url = format!("'jdbc:h2:file:' & this.projectDir & 'db/{name};MODE=MySQL'");
        let driver = format!("class: 'org.h2.Driver', bundleName: 'org.h2', bundleVersion: '{version}'");
        format!("this.datasources['{name}'] = {{{driver}, connectionString: {url}, username: 'sa'}};")
    };
    app.write("config/app.cfm", format!("<cfscript>{}{}</cfscript>", source("blog"), source("blog_test")));
}

#[apply(test!)]
fn a_file_is_opened_by_the_release_that_made_it() {
    let app = Sandbox::blog_on_wheels();
    let release = "queryExecute('SELECT H2VERSION() AS v', [], {datasource: 'blog'}).v";
    for version in ["1.3.172", "1.4.200", "2.1.214", "2.3.232"] {
        std::fs::remove_dir_all(app.root.join("db")).unwrap();
        use_h2(&app, version);
        assert_eq!(app.json(&["migrate"], 0)["database"]["kind"], "H2");
        evaluate(&app, "model('Post').create(title='Mine').id");

        use_h2(&app, "");
        assert_eq!(evaluate(&app, &format!("{release} & model('Post').findOne().title")), format!("{version}Mine"));
        run_spec(&app, &format!("expect({release}).toBe('{version}'); expect(model('Post').count()).toBe(0);"), 0);
        assert!(!app.root.join("db/blog.lock.db").exists() && !app.root.join("db/blog_test.lock.db").exists());
    }
}
