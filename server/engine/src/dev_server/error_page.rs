//! Reads an exception back out of what Wheels or Lucee shows for it.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use serde_json::Value;

use super::loose_json::{items, number, text};
use crate::{Exception, Frame, datasources::member};

const EXCERPT_BYTES: usize = 300;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

pub fn exception(page: &str, root: &Path) -> Option<Exception> {
    match serde_json::from_str::<Value>(page) {
        Ok(json) => member(&json, "tagContext").map(|_| from_json(&json, root)),
        Err(_) => from_lines(&lines(page), root),
    }
}

pub fn from_json(error: &Value, root: &Path) -> Exception {
    let part = |name| member(error, name).unwrap_or(&Value::Null);
    let (kind, message, detail) = (text(part("type")), text(part("message")), text(part("detail")));
    Exception { kind, message: without_source(&message), detail, frames: frames(part("tagContext"), root) }
}

pub fn frames(tag_context: &Value, root: &Path) -> Vec<Frame> {
    let frame =
        |it| Some(Frame { path: local(&text(member(it, "template")?), root), line: number(member(it, "line")?) });
    items(tag_context).iter().filter_map(frame).collect()
}

/// A syntax error goes on to quote its line, which may be the one that holds a password.
pub fn without_source(message: &str) -> String {
    pattern(r"(?s)(, at \[\d+:\d+\] in \[|; Failed at \[).*").replace(message, "").into()
}

fn from_lines(lines: &[String], root: &Path) -> Option<Exception> {
    let heading = pattern(r"^(?:(Wheels(?:\.\w+)*\.\w+)|Lucee \S+ Error \((.*)\))$");
    let (start, found) = lines.iter().enumerate().find_map(|(index, line)| Some((index, heading.captures(line)?)))?;
    let rest = &lines[start + 1..];
    let after = |label: &str| rest.iter().skip_while(|line| *line != label).nth(1).cloned().unwrap_or_default();
    let (kind, message, detail) = match found.get(1) {
        Some(kind) => (kind.as_str(), rest.first()?.clone(), String::new()),
        None => (&found[2], after("Message"), after("Detail")),
    };
    let place = pattern(r"^(?:called from )?(.+\.cf[cm]): line (\d+)$|^Line (\d+) in (.+\.cf[cm])");
    let frames = rest.iter().filter_map(|line| {
        let found = place.captures(line)?;
        let (path, line) = found.get(1).zip(found.get(2)).or(found.get(4).zip(found.get(3)))?;
        Some(Frame { path: local(path.as_str(), root), line: line.as_str().parse().ok()? })
    });
    Some(Exception { kind: kind.into(), message: without_source(&message), detail, frames: frames.collect() })
}

/// The app's file that a server means by `path`. One in a container has the app under another folder.
fn local(path: &str, root: &Path) -> PathBuf {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let mut endings = (0..parts.len()).map(|skipped| root.join(parts[skipped..].join("/")));
    endings.find(|file| file.is_file()).unwrap_or_else(|| path.into())
}

/// The page's visible text, one block to a line.
fn lines(page: &str) -> Vec<String> {
    let shown = pattern(r"(?is)<style.*?</style>|<script.*?</script>|<title.*?</title>").replace_all(page, "");
    let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    let broken = pattern(r"(?i)</?(div|p|h\d|t[dh]|li|br|pre|blockquote)\b[^>]*>").replace_all(&shown, "\n");
    let plain = pattern("<[^>]*>").replace_all(&broken, "");
    let decoded = plain.lines().map(|line| html_escape::decode_html_entities(line).trim().to_owned());
    decoded.filter(|line| !line.is_empty()).collect()
}

/// How a page begins.
pub fn excerpt(page: &str) -> String {
    let text = lines(page).join(" ");
    text[..text.floor_char_boundary(EXCERPT_BYTES)].to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_path_in_a_container_leads_to_the_apps_file() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let page = "<td>Lucee 6.2 Error (database)</td><td>Message</td><td>a &lt; b</td><b>/srv/src/lib.rs</b>\
                    <br><b>C:\\srv\\driver\\Job.cfc: line 7</b>";
        let found = exception(page, root).unwrap();
        assert_eq!((&*found.kind, &*found.message), ("database", "a < b"));
        assert_eq!((&found.frames[0].path, found.frames[0].line), (&root.join("driver/Job.cfc"), 7));
        assert!(exception("<h1>Not found</h1>", root).or(exception(r#"{"message": "No"}"#, root)).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_message_comes_back_as_it_was_thrown(message in "[!-~é]{1,20}( [!-~é]{1,9})?") {
            let page = format!("<h1>Wheels.Oops</h1>\n<p><b>{}</b></p>", html_escape::encode_safe(&message));
            prop_assert_eq!(exception(&page, Path::new("")).unwrap().message, message);
        }
    }
}
