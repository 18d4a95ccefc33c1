//! Makes code that is being typed parse, by putting a word at the cursor and closing what is open.
//!
//! The grammar's own recovery is no use here: one open quote can hide every function of a file.

use project::index::Source;
use syntax::{Kind, Node};

/// Stands at the cursor, so that there is a name even where nothing is typed yet.
const WORD: &str = "zz";

/// A copy of a file that has [`WORD`] at `offset`. Everything before that is where it was.
pub struct HalfTyped {
    pub source: Source,
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// `<cfscript>`, a script component or a block of statements.
    Script,
    /// A CFML tag, with the text that ends it.
    Tag(&'static str),
    Bracket(u8),
    Hash,
    Quote(u8),
}

impl HalfTyped {
    pub fn at(original: &Source, offset: usize) -> Self {
        let text = original.text();
        let offset = text.floor_char_boundary(offset);
        let marked = [&text[..offset], WORD, &text[offset..]].concat();
        let after_word = offset + WORD.len();
        let rest = &marked[after_word..];
        let line = &rest[..rest.find(['\r', '\n']).unwrap_or(rest.len())];
        let line_end = after_word + line.trim_end().trim_end_matches(';').len();

        let (at_end, at_cursor) = (closers(&marked[..line_end]), closers(&marked[..after_word]));
        let mut repairs =
            vec![(line_end, String::new()), (line_end, at_end.concat()), (after_word, at_cursor.concat())];
        for (at, closers) in [(after_word, at_cursor), (line_end, at_end)] {
            repairs.extend((1..closers.len().min(4)).map(|count| (at, closers[..count].concat())));
        }
        let damage = |source: &Source| source.errors().iter().map(|error| 1 + error.range().len()).sum::<usize>();
        let mut best = Source::new(&original.path, &marked);
        for (index, repair) in repairs.iter().enumerate() {
            if best.errors().is_empty() {
                break;
            }
            if !repair.1.is_empty() && !repairs[..index].contains(repair) {
                let (before, after) = marked.split_at(repair.0);
                let source = Source::new(&original.path, &[before, &repair.1, after].concat());
                if source.skipped().is_none() && damage(&source) < damage(&best) {
                    best = source;
                }
            }
        }
        Self { source: best, offset }
    }

    /// The innermost node that holds the word.
    pub fn node(&self) -> Node<'_> {
        self.source.node_at(self.offset + 1)
    }

    /// The nearest call whose parentheses hold the cursor, unless a closure's body stands between.
    pub fn call(&self) -> Option<syntax::Call<'_>> {
        let node = self.node();
        let around = std::iter::once(node).chain(node.ancestors()).take_while(|node| node.kind() != Kind::Block);
        around.filter_map(Node::as_call).find(|call| (call.name_span().end as usize) <= self.offset)
    }
}

/// What would end the statement that is open at the end of `text`, innermost first.
fn closers(text: &str) -> Vec<&'static str> {
    let mut closers = Vec::new();
    for open in open_at_end(text).into_iter().rev() {
        closers.push(match open {
            Open::Script => ";",
            Open::Tag(end) => end,
            Open::Bracket(b')') => ")",
            Open::Bracket(b']') => "]",
            Open::Bracket(_) => "}",
            Open::Hash => "#",
            Open::Quote(b'"') => "\"",
            Open::Quote(_) => "'",
        });
        if matches!(open, Open::Script | Open::Tag(_)) {
            break;
        }
    }
    closers
}

fn open_at_end(text: &str) -> Vec<Open> {
    let text = text.to_ascii_lowercase();
    let is_script = ["component", "interface", "abstract", "final", "import", "/*", "//"]
        .iter()
        .any(|start| text.trim_start().starts_with(start));
    let mut open = Vec::from_iter(is_script.then_some(Open::Script));
    let (mut at, mut outputs) = (0, 0_u32);
    while let Some(&byte) = text.as_bytes().get(at) {
        let rest = &text.as_bytes()[at..];
        let is = |start: &str| rest.starts_with(start.as_bytes());
        let past = |end: &str| text[at..].find(end).map_or(rest.len(), |found| found + end.len());
        let mut step = 1;
        match (open.last().copied(), byte) {
            (None | Some(Open::Quote(_)), b'#') if is("##") => step = 2,
            (Some(Open::Quote(own)), _) if own == byte => drop(open.pop()),
            (Some(Open::Quote(_)), b'#') => open.push(Open::Hash),
            (Some(Open::Quote(_)), _) => {}
            (_, b'<') if is("<!---") => step = past("--->"),
            (_, b'<') if is("</cfscript") => open.clear(),
            (None, b'<') if is("<cfscript") => open.push(Open::Script),
            (None, b'<') if is("</cfoutput") => outputs = outputs.saturating_sub(1),
            (None, b'<') if is("<cf") => {
                outputs += u32::from(is("<cfoutput"));
                let blocks = [("<cfif", "></cfif>"), ("<cfloop", "></cfloop>"), ("<cfoutput", "></cfoutput>")];
                open.push(Open::Tag(blocks.iter().find(|(start, _)| is(start)).map_or(">", |(_, end)| end)));
            }
            (None, b'#') if outputs > 0 => open.push(Open::Hash),
            (None, _) => {}
            (Some(Open::Tag(_)), b'>') | (Some(Open::Hash), b'#') | (Some(Open::Script), b'}') => drop(open.pop()),
            (Some(Open::Bracket(own)), _) if own == byte => drop(open.pop()),
            (_, b'/') if is("//") => step = past("\n"),
            (_, b'/') if is("/*") => step = past("*/"),
            (_, b'"' | b'\'') => open.push(Open::Quote(byte)),
            (_, b'#') => open.push(Open::Hash),
            (_, b'(') => open.push(Open::Bracket(b')')),
            (_, b'[') => open.push(Open::Bracket(b']')),
            (_, b'{') if text[..at].trim_end().ends_with(['=', '(', ',', ':', '[']) => open.push(Open::Bracket(b'}')),
            (_, b'{') => open.push(Open::Script),
            _ => {}
        }
        at += step;
    }
    open
}
