//! Which files of the web root a browser may have.

use std::path::PathBuf;

use mime_guess::{Mime, mime};
use percent_encoding::percent_decode_str;
use project::{App, Layout};

use crate::stamps::is_cfml;

/// What a web server or an engine reads as its own configuration.
const CONFIGURATION: &[&str] = &["urlrewrite.xml", "web.config", "rewrite.config"];
const PAGE_PARTS: &[&str] =
    &["css", "js", "mjs", "map", "html", "htm", "txt", "pdf", "wasm", "webmanifest", "woff", "eot"];

/// `None` leaves the request to the app.
pub fn find(app: &App, url_path: &str) -> Option<(PathBuf, Mime)> {
    let path = percent_decode_str(url_path).decode_utf8().ok()?;
    // Windows takes `index.cfm.` and `index.cfm::$DATA` for `index.cfm`.
    let is_hidden = |part: &str| part.starts_with('.') || part.ends_with(['.', ' ']) || part.contains(['\\', ':']);
    if path.split('/').any(|part| is_hidden(part) || part.eq_ignore_ascii_case("WEB-INF")) {
        return None;
    }
    let web_root = project::real_path(app.web_root()).ok()?;
    let file = project::real_path(web_root.join(path.trim_start_matches('/'))).ok().filter(|file| file.is_file())?;
    // A link is judged by what it leads to as well.
    let name = file.file_name()?.to_str()?;
    let kind = mime_guess::from_path(&file).first_or_octet_stream();
    let is_page_part = project::has_extension(name, PAGE_PARTS)
        || [mime::IMAGE, mime::FONT, mime::AUDIO, mime::VIDEO].contains(&kind.type_());
    // In the old layout, the web root also holds the app's settings and its database.
    let is_public = match app.layout() {
        Layout::Nested => file.starts_with(&web_root),
        Layout::Flat => file.starts_with(web_root.join("files")),
    };
    // By such a file, a command knows the user's own dev server, which this is not.
    let is_probe = name.starts_with("wheels-lsp-");
    let is_private = is_cfml(name) || name.starts_with('.') || syntax::is_one_of(name, CONFIGURATION) || is_probe;
    (!is_private && (is_page_part || is_public)).then_some((file, kind))
}

#[test]
fn source_settings_and_what_lies_outside_stay_private() {
    for (web_root, private) in [("public/", "/../config/a.json"), ("", "/config/a.json")] {
        let folder = tempfile::tempdir().unwrap();
        let views = if web_root.is_empty() { "views/a.cfm" } else { "app/views/a.cfm" };
        let served = ["css/a b.css", "files/list.csv"];
        let others = ["index.cfm", "Application.CFC", ".env", "urlrewrite.xml"];
        let in_web_root = served.iter().chain(&others).map(|path| format!("{web_root}{path}"));
        for path in in_web_root.chain(["config/routes.cfm", "config/a.json", views].map(String::from)) {
            std::fs::create_dir_all(folder.path().join(&path).parent().unwrap()).unwrap();
            std::fs::write(folder.path().join(path), "").unwrap();
        }
        let app = App::at(folder.path()).unwrap();
        assert_eq!(find(&app, "/css/a%20b.css").unwrap().1, mime::TEXT_CSS);
        assert!(find(&app, "/files/list.csv").is_some());
        let tricks = [private, "/%2e%2e/config/a.json", "/css/..%5cindex.cfm", "/index.cfm.", "/css", "//etc/passwd"];
        for path in others.map(|path| format!("/{path}")).iter().map(String::as_str).chain(tricks) {
            assert!(find(&app, path).is_none(), "{web_root} {path}");
        }
    }
}
