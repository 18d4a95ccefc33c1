//! No rule gives a faulty fix on purpose, so these make their own.

use std::fs;

use project::{App, text::TextEdit};

use super::*;

const PATH: &str = "app/controllers/Posts.cfc";

/// Puts each text in the place of a `cfabort`. Returns the lines whose fix is kept, and the others with the reason.
fn tried(texts: &[&str], line_end: &str) -> (Vec<u32>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let body = "if (isPost()) cfabort;\n".repeat(texts.len());
    let controller = format!("component extends=\"wheels.Controller\" {{ private function stop() {{ {body} }} }}");
    for (path, text) in [("config/routes.cfm", ""), (PATH, &controller.replace('\n', line_end))] {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    let mut draft = Draft::new(&App::at(folder.path()).unwrap(), None);
    let mut before = draft.findings(None).unwrap();
    for (finding, text) in before.get_mut(PATH).unwrap().iter_mut().zip(texts) {
        finding.fix.as_mut().unwrap().edits = vec![TextEdit { range: finding.span.range(), text: (*text).into() }];
    }
    let mut pass = Pass { draft: &mut draft, before: &before, skipped: Vec::new() };
    let kept = pass.choose(before[PATH].iter().collect()).unwrap();
    let line = |finding: &Finding| finding.source.place(finding.span).line;
    let skipped = pass.skipped.iter().map(|(finding, reason)| format!("{}: {reason}", line(finding)));
    (kept.into_iter().map(line).collect(), skipped.collect())
}

#[test]
fn each_faulty_fix_is_told_from_the_sound_ones_around_it() {
    let long = format!("{}abort", "\n".repeat(20));
    for line_end in ["\n", "\r\n"] {
        let (kept, skipped) = tried(&[&long, "/* */ cfabort", "abort", "abort(", "Len(1, a=2)", "abort"], line_end);
        assert_eq!(kept, [1, 3, 6]);
        let caused = format!("5: It would cause `mixed-arguments` at {PATH}:25.");
        assert_eq!(skipped, ["2: The finding would stay.", "4: The file would not parse.", &caused]);
    }
}
