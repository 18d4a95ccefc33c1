//! Seeing what the running app does: `serve`, `request`, `eval`, `db query`, `logs`, `crawl` and the test loop.

mod crawl;
mod eval;
mod looking;
mod request;
mod serve;
mod test_loop;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The sample app, migrated, with four posts.
fn blog_with_posts() -> Sandbox {
    let app = Sandbox::blog_on_wheels();
    add_posts(&app);
    app
}

fn add_posts(app: &Sandbox) {
    app.json(&["migrate"], 0);
    let create = "for (n in [1, 2, 3, 4]) model('Post').create(title='Post #n#', body='Text');";
    app.json(&["eval", create, "--commit", "--yes"], 0);
}

/// Writes the controller `Trial`, with one line for each of its functions from line 2.
fn controller(app: &Sandbox, functions: &[&str]) {
    app.write("app/controllers/Trial.cfc", format!("component extends='Controller' {{\n{}\n}}", functions.join("\n")));
}

fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[track_caller]
fn value_of(app: &Sandbox, code: &str) -> Value {
    app.json(&["eval", code], 0)["value"].clone()
}
