//! A Markdown page, read for what it tells its reader to do and where it sends them.

use std::{fs, path::Path};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::{checkout, files_in};

const PROGRAM: &str = "wheels-lsp";

#[derive(Default)]
pub struct Page {
    /// From the top of the repository.
    pub path: String,
    pub steps: Vec<Step>,
    pub links: Vec<String>,
    /// Of its headings, as GitHub makes them.
    pub anchors: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Run(Line),
    /// A block whose fence has `title="PATH"`.
    Write {
        path: String,
        text: String,
    },
    /// The same for a `diff` block.
    Edit {
        path: String,
        old: String,
        new: String,
    },
}

#[derive(Debug, Default, PartialEq)]
pub struct Line {
    /// Without its comment.
    pub command: String,
    /// 0, unless the comment ends with the likes of "exits 1".
    pub exit_code: i32,
    /// What a `console` block shows under it.
    pub output: Vec<String>,
    /// Whether it stands in a sentence, rather than in a block.
    pub is_inline: bool,
}

impl Page {
    /// Every page that users read.
    pub fn all() -> Vec<Self> {
        let others = ["README.md", "CHANGELOG.md", "config-templates/README.md", "extension/vscode/README.md"];
        let docs = files_in(&checkout().join("docs")).into_iter().map(|path| Path::new("docs").join(path));
        let mut paths: Vec<_> = docs.map(|path| path.to_str().unwrap().replace('\\', "/")).collect();
        paths.retain(|path| path.ends_with(".md"));
        paths.sort();
        others.into_iter().chain(paths.iter().map(String::as_str)).map(Self::read).collect()
    }

    pub fn read(path: &str) -> Self {
        Self { path: path.into(), ..Self::parse(&fs::read_to_string(checkout().join(path)).unwrap()) }
    }

    fn parse(markdown: &str) -> Self {
        let mut page = Self::default();
        let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES);
        while let Some(event) = events.next() {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string())
                }
                Event::Start(Tag::Heading { level, .. }) => {
                    page.add_anchor(&text_until(&mut events, TagEnd::Heading(level)))
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))) => {
                    page.steps.extend(steps_in(&fence, &text_until(&mut events, TagEnd::CodeBlock)))
                }
                Event::Code(code) if code.starts_with(&format!("{PROGRAM} ")) => {
                    page.steps.push(Step::Run(Line { is_inline: true, ..Line::new(&code) }))
                }
                _ => {}
            }
        }
        page
    }

    fn add_anchor(&mut self, heading: &str) {
        let mut anchor = heading.to_lowercase().replace(' ', "-");
        anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        let numbered = (1..).map(|number| format!("{anchor}-{number}"));
        let free = [anchor.clone()].into_iter().chain(numbered).find(|anchor| !self.anchors.contains(anchor));
        self.anchors.extend(free);
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.steps.iter().filter_map(|step| if let Step::Run(line) = step { Some(line) } else { None })
    }
}

impl Line {
    fn new(text: &str) -> Self {
        let (command, comment) = text.split_once(" # ").unwrap_or((text, ""));
        let exit_code = comment.rsplit_once("exits ").and_then(|(_, code)| code.parse().ok());
        Self { command: command.trim().into(), exit_code: exit_code.unwrap_or(0), ..Self::default() }
    }

    /// The arguments of each `wheels-lsp` in the line.
    pub fn calls(&self) -> Vec<Vec<String>> {
        let words = shlex::split(&self.command).unwrap_or_default();
        let arguments = |call: &[String]| {
            let mut words = call.iter().skip_while(|word| word.contains('=')).cloned();
            (words.next()? == PROGRAM).then(|| words.take_while(|word| word != ">").collect())
        };
        words.split(|word| ["&&", "|"].contains(&word.as_str())).filter_map(arguments).collect()
    }

    /// The folder of a line that only changes to it.
    pub fn new_folder(&self) -> Option<&str> {
        self.command.strip_prefix("cd ")
    }
}

fn text_until(events: &mut Parser, end: TagEnd) -> String {
    let text = |event| if let Event::Text(text) | Event::Code(text) = event { Some(text.into_string()) } else { None };
    events.take_while(|event| *event != Event::End(end)).filter_map(text).collect()
}

fn steps_in(fence: &str, block: &str) -> Vec<Step> {
    let (language, title) = fence.split_once(" title=").unwrap_or((fence, ""));
    let path = title.trim_matches('"').to_owned();
    let without = |sign| {
        let kept = block.lines().filter(|line| !line.starts_with(sign));
        kept.map(|line| line.get(1..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
    };
    let lines = match language {
        "diff" if !path.is_empty() => return vec![Step::Edit { path, old: without('+'), new: without('-') }],
        _ if !path.is_empty() => return vec![Step::Write { path, text: block.into() }],
        "console" => transcript(block),
        "yaml" => block.lines().filter_map(|line| line.trim().strip_prefix("- run: ")).map(Line::new).collect(),
        _ => block.lines().map(Line::new).collect(),
    };
    lines.into_iter().filter(|line| !line.calls().is_empty() || line.new_folder().is_some()).map(Step::Run).collect()
}

fn transcript(block: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for text in block.lines() {
        match text.strip_prefix("$ ") {
            Some(command) => lines.push(Line::new(command)),
            None => lines.last_mut().expect("a console block starts with `$ `").output.push(text.into()),
        }
    }
    lines
}

#[apply(test!)]
fn a_page_gives_its_commands_wherever_they_stand() {
    let page = Page::parse(
        "# A `db` dump\n\n# A db dump\n\n| a |\n|---|\n| `wheels-lsp info` and [b](b.md#c) |\n\n\
         ```sh\nnpm ci\nA=1 wheels-lsp test && wheels-lsp eval 'a && b' > c   # exits 1\n```\n\
         ```console\n$ wheels-lsp routes\n1 route.\n```\n\
         ```diff title=\"a.cfm\"\n a\n-b\n+c\n```\n",
    );
    let calls: Vec<_> = page.lines().flat_map(Line::calls).map(|call| call.join("|")).collect();
    assert_eq!(calls, ["info", "test", "eval|a && b", "routes"]);
    let expected: Vec<_> = page.lines().map(|line| (line.exit_code, line.output.len())).collect();
    assert_eq!(expected, [(0, 0), (1, 0), (0, 1)]);
    assert_eq!(page.steps[3], Step::Edit { path: "a.cfm".into(), old: "a\nb".into(), new: "a\nc".into() });
    assert_eq!(page.anchors, ["a-db-dump", "a-db-dump-1"]);
    assert_eq!(page.links, ["b.md#c"]);
}
