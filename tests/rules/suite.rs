//! The cases in the Markdown files of this folder.

use std::fs;

use rules::Finding;

use crate::case::{Case, described, folder, kind_of_fix, shown};

/// Keeps the path of a snapshot within what Windows allows.
const LONGEST_NAME: usize = 80;

pub struct Section {
    /// The file and the title, as in `views::a-partial-that-is-missing`.
    pub name: String,
    case: Case,
}

pub fn sections() -> Vec<Section> {
    let mut sections = Vec::new();
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        for text in fs::read_to_string(&path).unwrap().replace("\r\n", "\n").split("\n## ").skip(1) {
            let title = text.lines().next().unwrap().to_lowercase();
            let words: Vec<_> = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
            let mut name = format!("{}::{}", path.file_stem().unwrap().display(), words.join("-"));
            name.truncate(LONGEST_NAME);
            sections.push(Section { name, case: case_in(text) });
        }
    }
    sections.sort_by(|one, other| one.name.cmp(&other.name));
    sections
}

fn case_in(section: &str) -> Case {
    let setting = |key| section.lines().find_map(|line| line.strip_prefix(key));
    let (wheels, upgrade_to) = (
        setting("Wheels: ").map(Into::into),
        setting("Upgrade: ").map(|it| project::WheelsVersion::parse(it).unwrap()),
    );
    let mut case = Case { files: Vec::new(), wheels, upgrade_to, ..Case::default() };
    for block in section.split("```").skip(1).step_by(2) {
        let (fence, code) = block.split_once('\n').unwrap();
        case.add(fence.split_once(' ').unwrap().1, code.trim_end());
    }
    case
}

impl Section {
    /// The findings, which are those that the comments name.
    pub fn run(&self) -> Vec<Finding> {
        let findings = self.case.findings();
        let (found, wanted) = (described(&findings), self.expected());
        let missing: Vec<_> = wanted.iter().filter(|line| !found.contains(line)).collect();
        let extra: Vec<_> = found.iter().filter(|line| !wanted.contains(line)).collect();
        assert!(found == wanted, "missing {missing:#?}, extra {extra:#?} in\n{}", shown(&findings));
        for finding in &findings {
            let marked = self.marked_fix(finding);
            let is_as_marked = marked.is_none_or(|kind| kind == kind_of_fix(finding));
            assert!(is_as_marked, "the fix is not {marked:?} in\n{}", shown(std::slice::from_ref(finding)));
        }
        findings
    }

    fn expected(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (path, text) in &self.case.files {
            for (number, line) in text.lines().enumerate() {
                let words: Vec<_> = line.split([' ', ',']).collect();
                let marks = words.windows(2).filter(|pair| ["error:", "warning:", "hint:"].contains(&pair[0]));
                lines.extend(marks.map(|pair| format!("{path}:{}: {}", number + 1, pair.join(" "))));
            }
        }
        lines.sort();
        lines
    }

    fn marked_fix(&self, finding: &Finding) -> Option<&str> {
        let (_, text) = self.case.files.iter().find(|(path, _)| *path == *finding.source.path)?;
        let line = text.lines().nth(finding.source.place(finding.span).line as usize - 1)?;
        line.split_once(" fix: ")?.1.split(' ').next()
    }
}
