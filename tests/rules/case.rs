//! One change to the app in `tests/rules/app`, with what the rules find in it.

use std::{fs, path::Path};

use project::{App, WheelsVersion, text::TextFile};
use rules::{Checker, Finding};
use wheels::Index;

#[derive(Clone, Default)]
pub struct Case {
    /// Paths with their whole text.
    pub files: Vec<(String, String)>,
    pub wheels: Option<String>,
    pub upgrade_to: Option<WheelsVersion>,
    /// `lost-default` is about the whole app, and so would be found in every upgrade.
    pub checks_defaults: bool,
}

pub fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/rules"))
}

/// The app's own files with their text.
pub fn base() -> Vec<(String, String)> {
    let app = App::at(&folder().join("app")).unwrap();
    let read = |path: String| (path.clone(), app.read(&path).unwrap().text().replace("\r\n", "\n"));
    app.files_under("").into_iter().map(read).collect()
}

impl Case {
    /// Puts code in the place that a keyword names, or makes it the file at a path.
    pub fn add(&mut self, within: &str, code: &str) {
        let component = |parent: &str, body: &str| format!("component extends=\"{parent}\" {{\n{body}\n}}\n");
        let function = |name: &str| format!("function {name}() {{\n{code}\n}}");
        let (path, text) = match within {
            "action" => ("app/controllers/Examples.cfc", component("Controller", &function("run"))),
            "controller" => ("app/controllers/Examples.cfc", component("Controller", code)),
            "model" => ("app/models/Draft.cfc", component("Model", &(function("config") + "\nfunction tidy() {}"))),
            "view" => ("app/views/examples/run.cfm", format!("{code}\n<p></p>\n")),
            "migration" => (
                "app/migrator/migrations/20240202000000_Next.cfc",
                component("wheels.migrator.Migration", &function("up")),
            ),
            "routes" => {
                let (_, routes) = base().into_iter().find(|(path, _)| path == "config/routes.cfm").unwrap();
                ("config/routes.cfm", routes.replace("// more routes", code))
            }
            path => (path, format!("{code}\n")),
        };
        self.files.push((path.into(), text));
    }

    /// Runs `work` on the app, saved with these line ends.
    pub fn with_index<T>(&self, line_end: &str, work: impl FnOnce(Index) -> T) -> T {
        let root = tempfile::tempdir().unwrap();
        let manifest =
            format!(r#"{{"dependencies": {{"wheels-core": "{}"}}}}"#, self.wheels.as_deref().unwrap_or("4.0.5"));
        let mut base = base();
        if self.wheels.as_deref().is_some_and(|version| version < "4") {
            let is_older = |line: &&str| !line.contains("enum(") && !line.contains("scope(");
            base.iter_mut().for_each(|(_, text)| *text = text.split_inclusive('\n').filter(is_older).collect());
        }
        for (path, text) in base.iter().chain([&("box.json".into(), manifest)]).chain(&self.files) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.replace('\n', line_end)).unwrap();
        }
        work(Index::new(App::at(root.path()).unwrap()))
    }

    pub fn findings_in(&self, index: &Index) -> Vec<Finding> {
        let snapshot = index.snapshot();
        let checker = self.upgrade_to.map_or_else(|| Checker::new(&snapshot), |to| Checker::for_upgrade(&snapshot, to));
        let checker = checker.unwrap();
        let all = checker.files(&checker.paths()).into_iter().flat_map(|file| file.findings);
        all.filter(|finding| self.checks_defaults || finding.rule != "lost-default").collect()
    }

    /// What is found, after checking that CRLF gives the same and that each fix works.
    pub fn findings(&self) -> Vec<Finding> {
        let findings = self.with_index("\n", |index| self.findings_in(&index));
        self.with_index("\r\n", |mut index| {
            let with_crlf = self.findings_in(&index);
            assert_eq!(described(&with_crlf), described(&findings), "with CRLF");
            for finding in with_crlf.iter().filter(|finding| finding.fix.is_some()) {
                self.assert_fix_works(&mut index, finding, &with_crlf);
            }
        });
        findings
    }

    fn assert_fix_works(&self, index: &mut Index, finding: &Finding, before: &[Finding]) {
        let (fix, source) = (finding.fix.as_ref().unwrap(), finding.fixed_source());
        let utf16 =
            |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        let text = String::from_utf8(TextFile::new(source.text().into()).edited(&fix.edits)).unwrap();
        let context = format!("{}: {} gives\n{text}", finding.rule, fix.title);
        assert_eq!(TextFile::new(utf16(source.text())).edited(&fix.edits), utf16(&text), "{context}");
        assert_eq!(text.matches('\n').count(), text.matches("\r\n").count(), "{context}");
        if source.path.contains(".cf") {
            let fixed = syntax::parse(&text, syntax::Dialect::of(&source.path));
            // Only a fix of something else may leave the syntax errors that were there.
            let mends_syntax = source.errors().iter().any(|error| error.span == finding.span);
            let allowed = if mends_syntax { 0 } else { source.errors().len() };
            assert!(fixed.skipped().is_none() && fixed.errors().len() <= allowed, "{context}");
        }

        index.set_buffer(&source.path, &text);
        let after = self.findings_in(index);
        index.close_buffer(&source.path);
        let count = |findings: &[Finding]| {
            findings.iter().filter(|it| it.rule == finding.rule && it.message == finding.message).count()
        };
        assert!(count(&after) < count(before), "{context}\nand leaves {:#?}", described(&after));
    }
}

pub fn kind_of_fix(finding: &Finding) -> &'static str {
    finding.fix.as_ref().map_or("none", |fix| if fix.safe { "safe" } else { "likely" })
}

/// `path:line: severity: rule`, sorted.
pub fn described(findings: &[Finding]) -> Vec<String> {
    let describe = |it: &Finding| {
        format!("{}:{}: {}: {}", it.source.path, it.source.place(it.span).line, it.severity.name(), it.rule)
    };
    let mut lines: Vec<_> = findings.iter().map(describe).collect();
    lines.sort();
    lines
}

/// All that a user sees of the findings, for a snapshot.
pub fn shown(findings: &[Finding]) -> String {
    let mut lines = Vec::new();
    for finding in findings {
        let Finding { source, rule, message, .. } = finding;
        let line = source.place(finding.span).line;
        lines.push(format!("{}:{line}: {}: {rule}: {:?}", source.path, finding.severity.name(), finding.text()));
        lines.push(format!("  {message}"));
        if let Some((place, what)) = &finding.related {
            lines.push(format!("  related: {}:{}: {what}", place.path, place.line));
        }
        if let Some(fix) = &finding.fix {
            let edits: Vec<_> = fix.edits.iter().map(|edit| &edit.text).collect();
            lines.push(format!("  fix: {}: {rule}: {} {edits:?}", kind_of_fix(finding), fix.title));
        }
        if let Some(intent) = &finding.offer {
            lines.push(format!("  offer: {intent:?}"));
        }
    }
    if lines.is_empty() { "Nothing is found.".into() } else { lines.join("\n") }
}
