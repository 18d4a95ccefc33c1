use project::Folder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use syntax::{Kind, LineIndex, Span};
use wheels::Snapshot;

use crate::{Command, Context, Effect, Output, Result, Style, Text, Verb, counted, verb};

pub const COMMAND: Command = Command::new("notes", "List TODO and FIXME comments.", &[verb::<Notes>()]);

/// List the TODO, FIXME and OPTIMIZE notes in the app's comments.
#[derive(Deserialize, JsonSchema)]
struct Notes {
    /// Look for these words instead.
    #[serde(default)]
    annotations: Vec<String>,
    /// Look for these words as well.
    #[serde(default)]
    custom: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Note {
    annotation: String,
    path: String,
    line: u32,
    text: String,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    notes: Vec<Note>,
}

impl Verb for Notes {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    type Output = Found;

    fn run(self, context: &Context) -> Result<Found> {
        let snapshot = context.snapshot()?;
        let usual = if self.annotations.is_empty() { vec!["TODO,FIXME,OPTIMIZE".into()] } else { self.annotations };
        let lists = usual.iter().chain(&self.custom).flat_map(|list| list.split(','));
        let markers: Vec<_> =
            lists.map(|marker| marker.trim().to_ascii_uppercase()).filter(|it| !it.is_empty()).collect();

        let mut notes = Vec::new();
        for source in snapshot.sources(&snapshot.files()) {
            let page = source.root().descendants().filter(|node| node.kind() == Kind::Text);
            let mut comments: Vec<_> = page.flat_map(|node| foreign_comments(source.text(), node.span())).collect();
            comments.extend(source.comments());
            comments.sort();
            notes.extend(notes_in(&source.path, source.text(), &comments, &markers));
        }
        for path in scripts_and_styles(&snapshot) {
            let text = project::text::read(&snapshot.app().absolute(&path)).unwrap_or_default();
            notes.extend(notes_in(&path, &text, &foreign_comments(&text, Span::new(0, text.len())), &markers));
        }
        notes.sort_by_key(|note| markers.iter().position(|marker| *marker == note.annotation));
        Ok(Found { notes })
    }
}

fn scripts_and_styles(snapshot: &Snapshot) -> Vec<String> {
    let app = snapshot.app();
    let files = ["app", "views", app.folder(Folder::Config), app.folder(Folder::Tests)].map(|it| app.files_under(it));
    let is_own = |path: &String| (path.ends_with(".js") || path.ends_with(".css")) && !path.contains("node_modules/");
    files.concat().into_iter().filter(is_own).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// The comments of HTML, JavaScript and CSS, which start a line or follow white space.
fn foreign_comments(text: &str, within: Span) -> Vec<Span> {
    let (part, start) = (within.of(text), within.start as usize);
    let (mut comments, mut next) = (Vec::new(), 0);
    for (at, _) in part.match_indices(['/', '<']) {
        let pairs = [("//", "\n"), ("/*", "*/"), ("<!--", "-->")];
        let stands_alone = part[..at]
            .chars()
            .next_back()
            .is_none_or(|before| before.is_whitespace() || before == '>' || before == ';');
        if let Some((_, close)) =
            pairs.iter().find(|(open, _)| at >= next && stands_alone && part[at..].starts_with(open))
        {
            next = part[at..].find(close).map_or(part.len(), |length| at + length);
            comments.push(Span::new(start + at, start + next));
        }
    }
    comments
}

fn notes_in(path: &str, text: &str, comments: &[Span], markers: &[String]) -> Vec<Note> {
    let (lines, mut notes) = (LineIndex::new(text), Vec::new());
    for comment in comments {
        let mut offset = comment.start as usize;
        for line in comment.of(text).split_inclusive(['\r', '\n']) {
            let upper = line.to_ascii_uppercase();
            let is_word = |(at, marker): &(usize, &String)| {
                !line[..*at].ends_with(char::is_alphanumeric)
                    && line[at + marker.len()..]
                        .chars()
                        .next()
                        .is_none_or(|next| next.is_whitespace() || next == ':' || next == '(')
            };
            let mut places =
                markers.iter().flat_map(|marker| upper.match_indices(marker.as_str()).map(move |(at, _)| (at, marker)));
            if let Some((at, marker)) = places.find(is_word) {
                let rest = line[at + marker.len()..].trim().trim_start_matches(':');
                let rest = rest.trim_end_matches("--->").trim_end_matches("*/").trim();
                notes.push(Note {
                    annotation: marker.clone(),
                    path: path.into(),
                    line: lines.line(offset) + 1,
                    text: rest.into(),
                });
            }
            offset += line.len();
        }
    }
    notes
}

impl Output for Found {
    const HOW_TO_NARROW: &'static str = "Pass `annotations` with one marker.";

    fn summary(&self) -> String {
        if self.notes.is_empty() {
            "No annotations found.".into()
        } else {
            format!("{}.", counted(self.notes.len(), "annotation"))
        }
    }

    fn write(&self, text: &mut Text) {
        for notes in self.notes.chunk_by(|one, other| one.annotation == other.annotation) {
            text.line(Style::Strong, format!("{} ({}):", notes[0].annotation, notes.len()));
            notes
                .iter()
                .for_each(|it| _ = text.line(Style::Plain, format!("  {}:{} -- {}", it.path, it.line, it.text)));
        }
        text.line(Style::Plain, self.summary());
    }
}
