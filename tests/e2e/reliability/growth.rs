//! Input whose cost could grow faster than its size.

use crate::support::Sandbox;

const VIEW: &str = "app/views/posts/odd.cfm";

#[apply(test!)]
fn findings_far_along_one_line_have_their_column_and_a_short_excerpt() {
    let app = Sandbox::blog();
    app.write(VIEW, format!("<cfoutput>{}</cfoutput>", "é #linkTo(route='nope')#".repeat(500)));
    let text = app.run(&["analyze", VIEW]).expect(0).stdout;
    assert!(text.contains(&format!("{VIEW}:1:{}", 28 + 24 * 499)), "{text}");
    assert!(text.lines().all(|line| line.len() < 300), "{text}");
}

#[apply(test!)]
fn strings_that_are_nested_without_end_are_past_a_limit() {
    let app = Sandbox::blog();
    app.write(VIEW, format!("<cfset a = {}a{}>", "\"#".repeat(100_000), "#\"".repeat(100_000)));
    assert_eq!(app.json(&["analyze", VIEW], 0)["unchecked"][0], VIEW);
}
