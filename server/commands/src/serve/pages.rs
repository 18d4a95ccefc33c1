//! What the server adds to the app's pages, and its own page for an app that does not start.

use html_escape::{encode_double_quoted_attribute, encode_text};
use memchr::memmem;
use project::App;
use registry::secrets::Secrets;

use crate::{Error, Problem};

pub const VERSION_PATH: &str = "/__wheels-lsp/version";
pub const SCRIPT_PATH: &str = "/__wheels-lsp/refresh.js";
pub const SCRIPT: &str = include_str!("refresh.js");

const LINES_AROUND: usize = 3;
const EDITORS: [(&str, &str); 2] = [("Cursor", "cursor"), ("Zed", "zed")];

pub fn refresh_script(version: u64) -> String {
    format!(r#"<script src="{SCRIPT_PATH}" data-version="{version}"></script>"#)
}

/// Before the end of the body. A part of a page, which has none, stays as it is.
pub fn add_at_end(page: &mut Vec<u8>, markup: &str) -> bool {
    let end = memmem::rfind(&page.to_ascii_lowercase(), b"</body>");
    end.inspect(|&end| _ = page.splice(end..end, markup.bytes())).is_some()
}

/// After the start of the body, or else first.
pub fn add_at_start(page: &mut Vec<u8>, markup: &str) {
    let tag = memmem::find(&page.to_ascii_lowercase(), b"<body");
    let start = tag.and_then(|tag| Some(tag + memchr::memchr(b'>', &page[tag..])? + 1)).unwrap_or(0);
    page.splice(start..start, markup.bytes());
}

pub fn failure_page(app: &App, error: &Error, version: u64) -> String {
    let notice = notice(app, &format!("{} {}", error.message, error.hint), error.problems().first());
    let script = refresh_script(version);
    format!(
        "<!DOCTYPE html><html lang=\"en\"><meta charset=\"utf-8\"><title>The app did not start</title><body>{notice}{script}</body></html>"
    )
}

/// The cause, with links that open its line in an editor, and the code around it.
pub fn notice(app: &App, cause: &str, place: Option<&Problem>) -> String {
    const STYLE: &str =
        "font:15px/1.5 sans-serif;background:#fff4f4;color:#400;padding:1em;border-bottom:2px solid #c00";
    let place = place.map(|place| links(app, place) + &excerpt(app, place)).unwrap_or_default();
    let notice =
        format!(r#"<div id="wheels-lsp-error" style="{STYLE}"><strong>{}</strong>{place}</div>"#, encode_text(cause));
    // The page may be in any character set.
    notice
        .chars()
        .map(|letter| if letter.is_ascii() { letter.into() } else { format!("&#{};", letter as u32) })
        .collect()
}

fn links(app: &App, Problem { path, line, .. }: &Problem) -> String {
    let Ok(file) = url::Url::from_file_path(app.absolute(path)) else { return String::new() };
    let link = |scheme: &str, text: &str| {
        let address = format!("{scheme}://file{}:{line}", file.path());
        format!(
            r#"<a style="color:#00c" href="{}">{}</a>"#,
            encode_double_quoted_attribute(&address),
            encode_text(text)
        )
    };
    let others = EDITORS.map(|(name, scheme)| link(scheme, name)).join(" or ");
    format!("<p>{} (or open it in {others})</p>", link("vscode", &format!("{path}:{line}")))
}

fn excerpt(app: &App, Problem { path, line, .. }: &Problem) -> String {
    let Ok(file) = app.read(path) else { return String::new() };
    let masked = Secrets::of(path, file.text()).masked(0..file.text().len());
    let near = (1..).zip(masked.lines()).filter(|(number, _)| (*line as usize).abs_diff(*number) <= LINES_AROUND);
    let shown = near.map(|(number, code)| {
        let mark = if number == *line as usize { '>' } else { ' ' };
        format!("{mark} {number:4}  {}\n", &code[..code.floor_char_boundary(300)])
    });
    format!(
        r#"<pre style="overflow:auto;background:none;color:inherit">{}</pre>"#,
        encode_text(&shown.collect::<String>())
    )
}
